import json
import sys

import pytest


@pytest.fixture
def write(tmp_path):
    def write_file(name, text="int main() {}\n"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write_file


@pytest.fixture
def recorder(tmp_path, qtbot):
    """Makes programs that only note their arguments; `recorder.arguments()` waits for one to run."""

    class Recorder:
        record = tmp_path / "arguments.json"

        def program(self, name):
            path = tmp_path / "bin" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(
                f"#!{sys.executable} -IS\nimport json, sys\nopen({str(self.record)!r}, 'w').write(json.dumps(sys.argv[1:]))"
            )
            path.chmod(0o755)
            return path

        def arguments(self):
            qtbot.waitUntil(lambda: self.record.exists() and self.record.stat().st_size > 0, timeout=30_000)
            arguments = json.loads(self.record.read_text())
            self.record.unlink()
            return arguments

    return Recorder()
