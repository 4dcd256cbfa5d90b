import pytest
from knox.models import AuthToken
from rest_framework.test import APIClient

from jobs.work import unwatched
from patterns import services
from patterns.computing import work
from patterns.processing import keep_study
from tests.support.samples import GLIDER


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
        keep_study(pattern, work.study(pattern.source, unwatched))
        return pattern

    return save
