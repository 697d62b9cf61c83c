"""Edit a mimeapps.list and leave every other line as the user wrote it, which configparser would not."""

from pathlib import Path

from viewer.desktop.files import replace_file

DEFAULTS = "[Default Applications]"
ADDED = "[Added Associations]"


class MimeApps:
    def __init__(self, path: Path) -> None:
        self.path = path
        content = path.read_bytes() if path.exists() else b""
        self._lines = content.decode(errors="surrogateescape").splitlines()

    def entries(self, section: str) -> dict[str, str]:
        """MIME types and their lists of applications, as written."""
        return {key: self._lines[row].partition("=")[2].strip() for key, row in self._rows(section).items()}

    def put(self, section: str, mime_type: str, applications: str) -> None:
        """Set an entry, or remove it if `applications` is empty, and save."""
        if self.entries(section).get(mime_type, "") == applications:
            return
        rows = self._rows(section)
        line = f"{mime_type}={applications}"
        if not applications:
            del self._lines[rows.pop(mime_type)]
            if not rows:
                del self._lines[self._heading(section)]
        elif mime_type in rows:
            self._lines[rows[mime_type]] = line
        elif section in map(str.strip, self._lines):
            self._lines.insert(max(rows.values(), default=self._heading(section)) + 1, line)
        else:
            self._lines += [section, line]
        if self._lines or self.path.is_symlink():
            replace_file(self.path, "".join(f"{line}\n" for line in self._lines).encode(errors="surrogateescape"))
        else:
            self.path.unlink()

    def _heading(self, section: str) -> int:
        return [line.strip() for line in self._lines].index(section)

    def _rows(self, section: str) -> dict[str, int]:
        rows, current = {}, ""
        for row, line in enumerate(map(str.strip, self._lines)):
            if line.startswith("["):
                current = line
            elif current == section and "=" in line and not line.startswith("#"):
                rows[line.partition("=")[0].strip()] = row
        return rows
