from pathlib import Path

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole


def test_a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    file = tmp_path / "plan.yaml"
    write_whole(file, "old ☃")
    write_bytes = Path.write_bytes

    def disk_full(path, content):
        write_bytes(path, content[:1])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", disk_full)
    with pytest.raises(RtsaiError, match="cannot write it: No space left"):
        write_whole(file, "new")
    assert [(f.name, f.read_text("utf-8")) for f in tmp_path.iterdir()] == [("plan.yaml", "old ☃")]
