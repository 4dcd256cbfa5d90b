import os

import pytest
from hypothesis import HealthCheck, settings

from jobs.runner import Runner
from tests.support.deployment import Deployment
from tests.support.services import eventually

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`lifeserver serve` with no services."""
    with Deployment(tmp_path_factory.mktemp("embedded")) as deployment:
        yield deployment


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """`serve` and `worker` over Redis and PostgreSQL."""
    with Deployment(tmp_path_factory.mktemp("distributed"), distributed=True) as deployment:
        yield deployment


@pytest.fixture(scope="session", params=["server", "cluster"], ids=["embedded", "distributed"])
def deployment(request):
    """Each of the two in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def runner(transactional_db):
    """Jobs run in real processes, over this test's database."""
    runner = Runner()
    runner.start()
    eventually(lambda: runner.is_warm, 180, 0.005)
    yield runner
    runner.stop()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Once Playwright has started, its event loop occupies the main thread, where other tests need their own."""
    yield
    items.sort(key=lambda item: "playwright" in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where everything is meant to be installed, a skip is a failure. The corpus cannot be installed."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP") and "pattern corpus" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"Skipped although FAIL_ON_SKIP is set: {report.longrepr}"
    return report
