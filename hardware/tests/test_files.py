"""Reading the message, and replacing the outputs."""

import io
import os

import pytest

from qtesla_hw.commands.simulate_files import read_message
from qtesla_hw.flow.tools import write_whole


@pytest.mark.parametrize(("secret", "mode"), [(False, 0o640), (True, 0o600)])
def test_a_link_is_followed_and_only_a_secret_changes_the_permissions(tmp_path, secret, mode):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    write_whole(link, b"first")
    target.chmod(0o640)
    write_whole(link, b"second", secret)
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"second", mode)


def test_a_message_that_changes_while_it_is_read_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "message"
    path.write_bytes(b"old")

    class Overtaken(io.FileIO):
        def read(self, size=-1):
            opened = os.fstat(self.fileno()).st_ctime_ns
            while path.stat().st_ctime_ns == opened:
                path.write_bytes(b"new")
            return super().read(size)

    with Overtaken(path) as source:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(source))
        with pytest.raises(OSError, match="changed while it was read"):
            read_message("-", [])
