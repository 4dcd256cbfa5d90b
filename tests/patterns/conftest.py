import pytest
from knox.models import AuthToken
from rest_framework.test import APIClient

from patterns import services
from patterns.computing import work
from patterns.jobs.results import keep_study
from patterns.jobs.runner import Runner
from tests.support.samples import GLIDER
from tests.support.services import eventually


class Api(APIClient):
    """A client whose short paths are under /api/v1/."""

    def generic(self, method, path, *args, **options):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **options)

    def send(self, path, source):
        return self.post(path, source, content_type="text/plain")


@pytest.fixture
def person(db, django_user_model):
    """Makes a client with a token, whose `.user` is a new account or guest."""

    def make(username, **fields):
        client = Api()
        client.user = django_user_model.objects.create_user(username, **fields)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {AuthToken.objects.create(client.user)[1]}")
        return client

    return make


@pytest.fixture
def ada(person):
    return person("ada")


@pytest.fixture
def bob(person):
    return person("bob")


@pytest.fixture
def visitor(db):
    return Api()


@pytest.fixture
def shelve(db):
    """Saves a pattern and classifies it at once, with no job."""

    def save(client, source=GLIDER, visibility="public", **fields):
        pattern = services.save_pattern(source.encode(), owner=client.user, visibility=visibility, **fields)
        pattern.jobs.all().delete()
        keep_study(pattern, work.study(pattern.source, work.unwatched))
        return pattern

    return save


@pytest.fixture
def runner(transactional_db):
    """Jobs run in real processes, over this test's database."""
    runner = Runner()
    runner.start()
    eventually(lambda: runner.is_warm, 180, 0.005)
    yield runner
    runner.stop()
