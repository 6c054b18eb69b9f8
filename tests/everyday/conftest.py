import pytest


@pytest.fixture
def downloads(user, tmp_path):
    folder = tmp_path / "downloads"
    folder.mkdir()
    user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    yield folder
    user.cdp("Browser.setDownloadBehavior", behavior="default")
