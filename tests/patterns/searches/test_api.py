from datetime import timedelta

import pytest
from django.utils import timezone

from engine import read_pattern
from engine.soups import Soups
from jobs.models import Job
from lifeserver import expiry
from patterns.computing.work import clean_rle
from patterns.searches import limits
from patterns.searches.models import Search
from tests.support.people import PASSWORD, account_client, guest_client
from tests.support.searching import SEED, census_of, claim, run, run_all, started


def start(client, **fields):
    return client.post("searches/", {"soups": 100, **fields}, format="json")


def refusal(response):
    return response.status_code, response.json()["code"]


def test_a_search_is_started_followed_and_read(ada, visitor):
    response = start(ada, rule="23/3", soups=130, seed=SEED, symmetry="c1")
    first, path = response.json(), response["Location"]
    assert (response.status_code, first["url"]) == (201, f"http://testserver/s/{first['id']}")
    expected = {"state": "queued", "rule": "B3/S23", "symmetry": "C1", "soups_done": 0, "census": [], "rate": None}
    assert expected.items() <= first.items()

    shard = claim(search := Search.objects.get())
    Job.objects.update(progress=0.65)
    assert {"state": "running", "soups_done": 0, "progress": 0.5}.items() <= ada.get(f"{path}progress/").json().items()
    run(shard, rate=50)
    assert ada.get(f"{path}progress/").json()["rate"] == pytest.approx(50)

    run_all(search)
    last, census = visitor.get(path).json(), census_of(range(130))
    assert (last["state"], last["soups_done"], last["progress"], last["stopped"]) == ("done", 130, 1, None)
    assert {key: last[key] for key in census} == census
    assert ada.delete(path).json()["state"] == "done"


def test_each_search_without_a_seed_gets_a_new_one(ada):
    assert start(ada).json()["seed"] != start(ada).json()["seed"]


def test_a_soup_is_given_by_its_number(ada):
    path = start(ada, rule="HighLife", seed=" é ", symmetry="D2_+1")["Location"]
    soup = read_pattern(ada.get(f"{path}soups/99/").json()["rle"])
    assert clean_rle(soup) == clean_rle(Soups.parse("B36/S23", "D2_+1", " é ").soup(99))
    assert [ada.get(f"{path}soups/{number}/").status_code for number in (100, -1, 10**30)] == [404] * 3


def test_cancelling_keeps_what_was_found_and_ends_the_jobs(ada, bob, django_capture_on_commit_callbacks):
    search = started(ada.user, 1000)
    run(claim(search))
    assert refusal(bob.delete(f"searches/{search.slug}/")) == (403, "forbidden")
    with django_capture_on_commit_callbacks(execute=True):
        last = ada.delete(f"searches/{search.slug}/").json()
    assert (last["state"], last["soups_done"], last["census"]) == ("cancelled", 100, census_of(range(100))["census"])
    assert not search.shards.exists()


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"rule": "Brian's Brain"}, "unsupported_rule", "3 states"),
        ({"rule": "WireWorld"}, "unsupported_rule", "4 states"),
        ({"rule": "B9/S23"}, "unsupported_rule", "B9/S23"),
        ({"rule": "B3" * 200}, "invalid", "200"),
        ({"symmetry": "D8"}, "invalid", "D8_1, D8_4"),
        ({"seed": "a\nb"}, "invalid", "one line"),
        ({"seed": "x" * 101}, "invalid", "100"),
        ({"soups": 0}, "invalid", "1"),
        ({"soups": 10**30}, "invalid", "10,000,000"),
        ({"processes": 2}, "invalid", "no such field"),
    ],
)
def test_what_cannot_be_searched_is_refused_with_the_cause(ada, fields, code, words):
    response = start(ada, **fields)
    assert refusal(response) == (400, code)
    assert words in response.json()["detail"]
    assert not (Search.objects.exists())
    assert not (Job.objects.exists())


def test_the_limits_on_searches(ada, bob, person, monkeypatch):
    guest = person("guest", is_guest=True)
    assert "1,000,000 soups. Sign up" in start(guest, soups=1_000_001).json()["detail"]
    paths = [start(ada, soups=10_000_000)["Location"] for _ in range(limits.UNFINISHED_PER_PERSON)]
    assert refusal(start(ada)) == (429, "too_many_jobs")
    ada.delete(paths[0])
    assert start(ada).status_code == 201

    monkeypatch.setattr(limits, "GUEST_ALLOWANCE", limits.GUEST_ALLOWANCE._replace(searches=1))
    guest.delete(start(guest)["Location"])
    Search.objects.update(created=timezone.now() - timedelta(hours=23))
    assert refusal(again := start(guest)) == (429, "throttled")
    assert 3000 < int(again["Retry-After"]) <= 3601

    monkeypatch.setattr(limits, "UNFINISHED_PER_SERVER", 2)
    assert refusal(start(bob)) == (503, "busy")


def test_lists_give_away_no_one_elses_unlisted_search(ada, bob, visitor):
    def listed(client, query=""):
        return [row["id"] for row in client.get(f"searches/?{query}").json()["results"]]

    public, unlisted = start(ada).json()["id"], start(ada, rule="B36/S23", visibility="unlisted").json()["id"]
    assert [listed(client) for client in (ada, bob, visitor)] == [[unlisted, public], [public], [public]]
    assert (listed(ada, "rule=HighLife"), listed(bob, "mine=true")) == ([unlisted], [])

    path = f"searches/{unlisted}/"
    whole = bob.get(path).json()
    assert refusal(ada.patch(path, {**whole, "soups": 5}, format="json")) == (400, "invalid")
    assert ada.patch(path, {**whole, "visibility": "private"}, format="json").json()["visibility"] == "private"
    assert refusal(bob.get(path)) == (404, "not_found")


def test_searches_expire_unless_they_are_an_accounts_and_public(ada, person):
    guest, old = person("guest", is_guest=True).user, timezone.now() - limits.KEPT_FOR - timedelta(hours=1)
    for seed, owner, visibility, state, updated in [
        ("stays", ada.user, "public", "done", old),
        ("recent", ada.user, "private", "done", timezone.now()),
        ("running", guest, "public", "running", old),
        ("unlisted", ada.user, "unlisted", "cancelled", old),
        ("guest's", guest, "public", "done", old),
    ]:
        Search.objects.create(seed=seed, owner=owner, visibility=visibility, state=state, updated=updated, soups=1)
    promised = {search.seed for search in Search.objects.all() if not search.expires or search.expires > timezone.now()}
    expiry.expire()
    assert set(Search.objects.values_list("seed", flat=True)) == promised == {"stays", "recent", "running"}


def test_a_guest_who_signs_up_keeps_their_search(db):
    client = guest_client()
    started(client.person, 100)
    client.post("/accounts/signup/", {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
    assert list(Search.objects.values_list("owner__username", "state")) == [("ada", "queued")]


def test_staff_cancel_a_search(ada):
    search, staff = started(ada.user, 100), account_client("root", is_staff=True, is_superuser=True)
    form = {"action": "cancel_searches", "_selected_action": search.pk}
    assert SEED in staff.post("/admin/searches/search/", form, follow=True).text
    assert Search.objects.get().state == "cancelled"
