import pytest

from tests.looks.inspecting import Inspector


@pytest.fixture
def inspector(browser, live_server, transactional_db):
    """The server is in this process and has no workers, so a page stays as it was set up."""
    context = browser.new_context()
    yield Inspector(context, live_server.url)
    context.close()
