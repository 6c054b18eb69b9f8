import pytest

from ctxport.desktop.extension import build_extension
from ctxport.toolchain.problems import BuildError


@pytest.mark.parametrize("name", ["", "thesis.txt"])
def test_a_build_never_replaces_the_users_own_files(tmp_path, name):
    (tmp_path / "thesis.txt").write_bytes(b"years of work")
    with pytest.raises(BuildError, match="other than a build of CtxPort"):
        build_extension(tmp_path / name)
    assert (tmp_path / "thesis.txt").read_bytes() == b"years of work"
