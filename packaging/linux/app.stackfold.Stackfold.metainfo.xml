<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.stackfold.Stackfold</id>
  <name>Stackfold</name>
  <summary>See what failed in C++, CUDA and ML logs</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Stackfold finds the crashes, tracebacks and compiler errors in a log of any size, puts the likely cause first
      and points at your own code. It folds long template names, and turns Eigen expression types back into the
      formula that you wrote.
    </p>
  </description>
  <launchable type="desktop-id">stackfold.desktop</launchable>
  <provides>
    <binary>stackfold</binary>
    <mediatype>text/x-log</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
