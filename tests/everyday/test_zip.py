import base64
import io
import zipfile

import pytest

from parity import InChromium


@pytest.mark.parametrize("count", [3, pytest.param(65_600, marks=pytest.mark.opt_in)])
def test_python_reads_every_entry_also_past_the_classic_limit(user, count):
    user.open("about:blank")
    encoded = InChromium(user.driver, "everyday.zipping").call("everyday.zipping", "many_entries", count)
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(encoded))) as archive:
        assert archive.namelist() == [f"文件 {number}" for number in range(count)]
        assert archive.read(f"文件 {count - 1}").decode() == "héllo"
