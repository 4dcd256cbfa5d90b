from patterns import versions
from patterns.models import SavedPattern
from patterns.services import save_pattern, update_pattern
from tests.support.library import BLINKER
from tests.support.samples import GLIDER


def line(client, *visibilities, parent=None):
    """Each a version of the one before, and named by its place."""
    return [
        parent := save_pattern(GLIDER.encode(), owner=client.user, name=str(place), visibility=each, parent=parent)
        for place, each in enumerate(visibilities)
    ]


def seen(client, pattern):
    """The names of its earlier and later versions, on which the API and the page agree."""
    answer = client.get(f"patterns/{pattern.slug}/versions/").json()
    found = [[each["name"] for each in answer[side]] for side in ("earlier", "later")]
    if hasattr(client, "user"):
        client.force_login(client.user)
    page = client.get(pattern.get_absolute_url())
    assert [[each.name for each in side] for side in page.context["versions"]] == found
    linked = {pattern.slug, *(each["slug"] for side in answer.values() for each in side)}
    assert {each.slug for each in SavedPattern.objects.filter(is_preset=False) if each.slug in page.text} == linked
    return tuple(map("".join, found))


def test_changed_cells_name_their_parent_if_it_is_open_to_them(ada, bob, visitor, monkeypatch):
    monkeypatch.setattr("patterns.api.library.QUEUE_SECONDS", 0)
    unlisted, private = line(ada, "unlisted", "private")
    child = bob.post("patterns/", {"source": BLINKER, "parent": unlisted.slug}, format="json").json()
    assert (child["parent"]["slug"], child["population"], child["name"]) == (unlisted.slug, 3, unlisted.name)
    assert f'changed from <a href="/p/{unlisted.slug}">' in ada.get(child["url"]).text
    bob.patch(f"patterns/{child['slug']}/", {"visibility": "public"}, format="json")
    assert visitor.get(f"patterns/{child['slug']}/").json()["parent"] is None
    assert bob.post("patterns/", {"source": BLINKER, "parent": None}, format="json").json()["parent"] is None
    for slug in (private.slug, "nothing"):
        refusal = bob.send(f"patterns/?parent={slug}", BLINKER)
        assert (refusal.status_code, list(refusal.json()["fields"])) == (400, ["parent"])
    assert bob.user.patterns.count() == 2


def test_a_line_of_versions_ends_at_one_that_the_viewer_may_not_see(ada, visitor):
    patterns = line(ada, "public", "unlisted", "public", "public", "public", "public", "private", "public")
    assert (seen(ada, patterns[3]), seen(visitor, patterns[3])) == (("012", "4567"), ("2", "45"))
    assert (seen(visitor, patterns[0]), seen(visitor, patterns[7])) == (("", ""), ("", ""))
    assert seen(visitor, patterns[1]) == ("0", "2345")
    update_pattern(patterns[4], hidden=True)
    assert (seen(visitor, patterns[3]), seen(visitor, patterns[5])) == (("2", ""), ("", ""))


def test_an_owner_does_not_see_what_others_have_quietly_made_of_a_pattern(ada, bob):
    (first,) = line(ada, "public")
    for visibility in ("unlisted", "private"):
        line(bob, visibility, parent=first)
    assert (seen(ada, first), seen(bob, first)) == (("", ""), ("", "00"))


def test_the_nearest_versions_are_shown(ada, monkeypatch):
    monkeypatch.setattr(versions, "MOST_VERSIONS", 2)
    assert seen(ada, line(ada, *["private"] * 7)[3]) == ("12", "45")
