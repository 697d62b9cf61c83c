import time

import pytest

from viewer.document.log import LogDocument
from viewer.logfile.log_file import open_log


@pytest.fixture
def path(tmp_path):
    return tmp_path / "job.log"


@pytest.fixture
def opened(path):
    """Writes the bytes to `path` and gives a document, which is closed after the test."""
    documents = []

    def open_document(data=None, *, load=True, **options):
        if data is not None:
            path.write_bytes(data)
        documents.append(document := LogDocument(open_log(str(path), **options)))
        if load:
            document.load()
        return document

    yield open_document
    for document in documents:
        document.close()


@pytest.fixture
def append(path):
    def write(data):
        with path.open("ab") as file:
            file.write(data)

    return write


@pytest.fixture
def eventually(monkeypatch):
    monkeypatch.setattr("viewer.document.log.FOLLOW_SECONDS", 0.002)
    monkeypatch.setattr("viewer.document.log.STREAM_SECONDS", 0.002)

    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.002)

    return wait
