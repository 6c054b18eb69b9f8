import pytest


@pytest.fixture
def site(request, sites):
    site_id, layout = request.param.split("/")
    sites[site_id].layout = layout
    return sites[site_id]


@pytest.fixture
def user(user):
    """No page test may leave an error in the console: a policy violation, say, or an uncaught exception."""
    yield user
    assert user.errors() == []
