<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Without a type of its own, output that has colour codes is taken for binary data. -->
  <mime-type type="text/x-job-output">
    <comment>Job output</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="text-x-generic"/>
    <glob pattern="*.out"/>
    <glob pattern="*.err"/>
  </mime-type>
  <!-- When several types claim a name the content decides, so a compiler's a.out stays a program. -->
  <mime-type type="application/x-executable">
    <glob pattern="*.out" weight="50"/>
  </mime-type>
  <mime-type type="application/x-sharedlib">
    <glob pattern="*.out" weight="50"/>
  </mime-type>
</mime-info>
