import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from patterns.collections import limits
from patterns.collections.models import Collection
from patterns.models import Report, SavedPattern
from patterns.services import save_pattern, update_pattern
from tests.support.samples import GLIDER


def pattern_of(client, name, visibility="unlisted"):
    return save_pattern(GLIDER.encode(), owner=client.user, name=name, visibility=visibility)


def items(*patterns):
    return [{"slug": pattern.slug, "note": f"On {pattern.name}"} for pattern in patterns]


def collect(client, *patterns, **fields):
    """Returns its path."""
    answer = client.post("collections/", {"name": "Lesson", "patterns": items(*patterns), **fields}, format="json")
    assert answer.status_code == 201, answer.json()
    return answer["Location"]


def names(client, path):
    return "".join(each["name"] for each in client.get(path).json()["patterns"])


@pytest.fixture
def abc(bob):
    return [pattern_of(bob, name) for name in "abc"]


def test_a_collection_keeps_its_order_and_notes_until_its_owner_changes_them(ada, visitor, abc):
    a, b, c = abc
    path = collect(ada, c, a, description="Read\r\nthis")
    seen = visitor.get(path).json()
    assert [(each["slug"], each["note"]) for each in seen["patterns"]] == [(c.slug, "On c"), (a.slug, "On a")]
    assert (seen["description"], seen["visibility"], seen["count"], seen["mine"]) == (
        "Read\nthis",
        "unlisted",
        2,
        False,
    )

    changed = [{"slug": a.slug}, {"slug": b.slug}, {"slug": c.slug, "note": ""}]
    answer = ada.patch(path, {"patterns": changed}, format="json").json()
    assert [(each["name"], each["note"]) for each in answer["patterns"]] == [("a", "On a"), ("b", ""), ("c", "")]
    assert ada.patch(path, answer, format="json").json() == answer
    assert ada.patch(path, {"name": "New"}, format="json").json() == {**answer, "name": "New"}

    assert ada.delete(path).status_code == 204
    assert (ada.get(path).status_code, visitor.get(f"patterns/{a.slug}/").status_code) == (404, 200)


def test_one_pattern_is_added_moved_or_removed_and_a_repeat_changes_nothing(ada, abc):
    a, b, c = abc
    path = collect(ada, a, b)
    for method, pattern, body, expected in [
        (ada.put, c, {"note": "Last"}, "abc"),
        (ada.put, c, {"position": 0}, "cab"),
        (ada.put, a, {"position": 400}, "cba"),
        (ada.put, b, {"note": "Middle"}, "cba"),
        (ada.delete, a, {}, "cb"),
    ]:
        for _ in range(2):
            answer = method(f"{path}patterns/{pattern.slug}/", body, format="json").json()
            assert "".join(each["name"] for each in answer["patterns"]) == expected
    assert [each["note"] for each in answer["patterns"]] == ["Last", "Middle"]


def test_the_link_shows_unlisted_patterns_and_never_private_ones(ada, bob, visitor):
    theirs, secret = pattern_of(bob, "u"), pattern_of(ada, "Secret", "private")
    path = collect(ada, secret, theirs)
    assert [each["shared"] for each in ada.get(path).json()["patterns"]] == [False, True]
    for other in (bob, visitor):
        answer = other.get(path)
        assert (names(other, path), answer.json()["count"], answer.json()["unavailable"]) == ("u", 1, [])
        assert "Secret" not in answer.text
        assert secret.slug not in answer.text


def test_a_public_collection_passes_on_only_its_owners_own_unlisted_links(ada, bob, visitor, person):
    theirs = pattern_of(bob, "t")
    path = collect(ada, theirs, pattern_of(ada, "o"), pattern_of(bob, "p", "public"), visibility="public")
    assert [names(each, path) for each in (ada, bob, visitor, person("cy"))] == ["top", "top", "op", "op"]
    (listed,) = visitor.get("collections/").json()["results"]
    assert listed["count"] == 2
    ada.patch(path, {"visibility": "unlisted"}, format="json")
    assert (names(visitor, path), visitor.get("collections/").json()["results"]) == ("top", [])


def test_lists_show_the_public_collections_and_ones_own(ada, bob):
    for visibility in ("public", "unlisted", "private"):
        collect(ada, name=visibility, visibility=visibility)
    collect(bob, name="bob's")

    def listed(query):
        return [each["name"] for each in bob.get(f"collections/{query}").json()["results"]]

    assert (listed(""), listed("?mine=true")) == (["bob's", "public"], ["bob's"])


@pytest.mark.parametrize("closing", [{"visibility": "private"}, {"hidden": True}])
def test_an_entry_whose_pattern_closes_is_kept_unseen_and_comes_back(ada, visitor, abc, closing):
    a, b, c = abc
    path = collect(ada, *abc)
    read_while_open = ada.get(path).json()
    update_pattern(b, name="Secret", **closing)
    for answer in (ada.get(path), ada.patch(path, read_while_open, format="json"), visitor.get(path)):
        assert [each["name"] for each in answer.json()["patterns"]] == ["a", "c"]
        assert "Secret" not in answer.text
        assert b.slug not in answer.text
    assert "On b" not in visitor.get(path).text

    read_while_closed = ada.patch(path, {"patterns": items(c, a)}, format="json").json()
    assert [each["note"] for each in read_while_closed["unavailable"]] == ["On b"]
    update_pattern(b, name="b", visibility="unlisted", hidden=False)
    assert names(visitor, path) == "cba"
    ada.patch(path, read_while_closed, format="json")
    assert names(visitor, path) == "cba"


def test_notes_outlive_their_patterns_until_the_owner_removes_them(ada, bob, abc):
    path = collect(ada, *abc, pattern_of(ada, "d"))
    theirs = collect(bob, *abc)
    bob.user.delete()
    assert ada.get(theirs).status_code == 404
    first, second, third = ada.patch(path, {"name": "Still"}, format="json").json()["unavailable"]
    assert [each["note"] for each in (first, second, third)] == ["On a", "On b", "On c"]
    assert ada.patch(path, {"unavailable": [second]}, format="json").json()["unavailable"] == [second]
    assert names(ada, path) == "d"


def test_bad_input_is_refused_with_its_cause_and_changes_nothing(ada, bob, abc, monkeypatch):
    a, b, c = abc
    path, private = collect(ada, a), pattern_of(bob, "Secret", "private")
    before = ada.get(path).json()
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 2.5 * len(GLIDER) / 2**20)
    for body, cause in [
        ({"name": "\u202e"}, "cannot be empty"),
        ({"patterns": items(private)}, f"no pattern '{private.slug}', or it is private"),
        ({"patterns": [{"slug": "nothing"}]}, "no pattern 'nothing', or it is private"),
        ({"patterns": items(b, b)}, "twice"),
        ({"patterns": items(a, b, c)}, "MB in all"),
        ({"patterns": [{"note": "Which?"}]}, "must be given"),
        ({"patterns": [{"slug": b.slug, "notes": "Misspelt"}]}, "no such field"),
        ({"patterns": [{"slug": b.slug, "note": "x" * 1001}]}, "1000"),
        ({"patterns": [{"slug": b.slug}] * 501}, "500"),
        ({"patterns": [b.slug]}, "must be an object"),
    ]:
        for answer in (
            ada.patch(path, {"name": "Changed", **body}, format="json"),
            ada.post("collections/", {"name": "Another", **body}, format="json"),
        ):
            assert (answer.status_code, answer.json()["code"]) == (400, "invalid")
            assert cause in answer.json()["detail"]
    assert (ada.get(path).json(), Collection.objects.count()) == (before, 1)
    monkeypatch.setattr(limits, "MAX_PATTERNS", 1)
    assert "up to 1 patterns" in ada.put(f"{path}patterns/{b.slug}/").json()["detail"]


def test_a_guest_has_a_few_collections_and_no_public_one(person, monkeypatch):
    monkeypatch.setattr(limits, "GUEST_COLLECTIONS", 1)
    guest = person("guest", is_guest=True)
    path = collect(guest)
    assert guest.patch(path, {"visibility": "public"}, format="json").json()["code"] == "account_needed"
    answer = guest.post("collections/", {"name": "More"}, format="json")
    assert (answer.status_code, answer.json()["code"]) == (403, "too_many_collections")


def test_staff_approve_and_hide_collections_and_see_no_private_ones(ada, visitor, admin_client, settings):
    settings.APPROVAL = True
    path = collect(ada, pattern_of(ada, "u"), pattern_of(ada, "w", "public"), visibility="public")
    chosen = Collection.objects.get()
    collect(ada, name="Secret", visibility="private")

    def act(action):
        form = {"action": action, "_selected_action": [chosen.pk], "shown": timezone.now().isoformat()}
        assert "Secret" not in admin_client.post("/admin/collections/collection/", form, follow=True).text

    def is_listed():
        return bool(visitor.get("collections/").json()["results"])

    assert not is_listed()
    act("approve_patterns")
    assert (is_listed(), names(visitor, path)) == (True, "")  # since staff have approved neither pattern
    same = ada.get(path).json()
    for nothing_new in ({}, same, {"patterns": same["patterns"][::-1]}, {"patterns": same["patterns"][:1]}):
        assert not ada.patch(path, nothing_new, format="json").json()["awaits_approval"]
    for change in ({"name": "Unread"}, {"description": "Unread"}, {"patterns": same["patterns"]}):
        assert ada.patch(path, change, format="json").json()["awaits_approval"]
        act("approve_patterns")
    ada.put(f"{path}patterns/{chosen.entries.first().pattern.slug}/", {"note": "Unread"}, format="json")
    assert not is_listed()
    assert "Unread" in admin_client.get("/admin/collections/collection/?approval=awaited").text
    act("hide_patterns")
    assert (visitor.get(path).status_code, ada.get(path).json()["hidden"]) == (404, True)
    assert admin_client.get(f"/admin/collections/collection/{chosen.pk}/change/").status_code == 200


def test_a_report_on_a_collection_is_in_the_one_list_and_staff_hide_it_from_there(ada, bob, visitor, admin_client):
    pattern = pattern_of(ada, "Innocent")
    path, withdrawn = collect(ada, pattern, name="<b>Rude"), collect(ada, name="Secret")
    for client, reported in ((bob, path), (bob, path), (visitor, path), (bob, withdrawn)):
        assert client.post(f"{reported}report/", {"reason": "Spam"}, format="json").status_code == 204
    bob.post(f"patterns/{pattern.slug}/report/")
    ada.patch(withdrawn, {"visibility": "private"}, format="json")
    listed = admin_client.get("/admin/patterns/report/").text
    assert [listed.count(name) for name in (">&lt;b&gt;Rude</a>", ">Innocent</a>", "Secret")] == [2, 1, 0]

    chosen = {"action": "hide_patterns", "_selected_action": [Report.objects.earliest("pk").pk]}
    admin_client.post("/admin/patterns/report/", chosen)
    assert [visitor.get(each).status_code for each in (path, f"patterns/{pattern.slug}/")] == [404, 200]
    assert {report.subject.name for report in Report.objects.filter(resolved=False)} == {"Secret", "Innocent"}


def test_the_number_of_queries_does_not_grow_with_collections(ada, bob):
    patterns = [pattern_of(bob, "x") for _ in range(12)]

    def queries(count):
        with CaptureQueriesContext(connection) as captured:
            path = collect(ada, *patterns[:count])
            SavedPattern.objects.filter(pk=patterns[0].pk).update(hidden=True)
            ada.patch(path, {"patterns": items(*patterns[1:count])[::-1]}, format="json")
            ada.put(f"{path}patterns/{patterns[1].slug}/", {"position": 0}, format="json")
            SavedPattern.objects.filter(pk=patterns[0].pk).update(hidden=False)
            for address in (path, "collections/"):
                assert ada.get(address).status_code == 200
        return len(captured)

    assert queries(3) == queries(12)
