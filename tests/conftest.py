import os
import shutil
from urllib.parse import quote

import pytest
from django.db import connection
from hypothesis import settings

from jobs.models import ACTIVE, Job, State
from jobs.waiting import complete
from tests import factories
from tests.browsing import Visitors
from tests.reference import REFERENCE_DATA
from tests.serving import Server, until

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI provides everything that tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Once `site` has started, its workers would take the jobs of tests that expect none."""
    items.sort(key=lambda item: "site" in item.fixturenames)


@pytest.fixture(scope="session")
def reference():
    if not REFERENCE_DATA.is_dir():
        pytest.skip("the reference data is missing; set DEMEANOR_REFERENCE_DATA to its folder")
    return REFERENCE_DATA


@pytest.fixture
def project(db):
    return factories.make_project()


@pytest.fixture
def admin(project):
    return factories.make_member(project, "admin")


@pytest.fixture
def coordinator(project):
    return factories.make_member(project, "coordinator")


@pytest.fixture
def annotator(project):
    return factories.make_member(project, "annotator")


@pytest.fixture
def media(tmp_path_factory):
    """Real renditions of a one-second video, for `make_clips`."""
    folder = tmp_path_factory.mktemp("media")
    return factories.stored_media(folder, factories.make_video(folder / "source.mp4"))


@pytest.fixture
def run_jobs(db):
    """Call it to finish every waiting job in this process."""
    return lambda: complete(Job.objects.all())


@pytest.fixture(scope="session")
def site_environment(django_db_setup):
    """For a command or a server that is to use the test's own database and files."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        address = f"sqlite:///{quote(str(database['NAME']))}"
    else:
        address = f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{database['NAME']}"
    return dict(os.environ, DATABASE_URL=address)


@pytest.fixture(scope="session")
def _server(site_environment):
    with Server(site_environment) as server:
        yield server


def no_job_runs():
    Job.objects.filter(state=State.QUEUED).update(state=State.CANCELLED)
    return not Job.objects.filter(state__in=ACTIVE).exists()


@pytest.fixture
def site(transactional_db, _server):
    """A running `serve` on the test's own database, so the test can set data up directly."""
    seen = len(_server.log)
    yield _server
    # A job whose rows are flushed from under it would fail in the next test's part of the log.
    until(no_job_runs)
    assert "traceback" not in _server.log[seen:].lower(), _server.log[seen:]


@pytest.fixture(scope="session")
def browser():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not executable:
        pytest.skip("Chromium is missing; install it, or set CHROMIUM to its path")
    with Visitors.browser(executable) as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(url, member)` opens a page in a browser profile of its own, signed in if asked."""
    with Visitors(browser) as visitors:
        yield visitors.visit
    assert visitors.errors == []
