import pytest

from dom.reading import DOM
from parity import InChromium


@pytest.fixture(scope="session")
def page_reader(shared_user):
    return InChromium(shared_user.driver, "dom.in_page")


@pytest.fixture
def read(page_reader, shared_user):
    """Reads markup in a blank page."""
    if shared_user.driver.current_url != "about:blank":
        shared_user.open("about:blank")
    yield lambda markup, dom=DOM, chat_id="": page_reader.call("dom.in_page", "read", dom, markup, chat_id)
    shared_user.errors()
