import pytest

from patterns.api.urls import router
from patterns.downloads import CONTENT_TYPES
from patterns.models import Report, SavedPattern
from tests.support.samples import GLIDER


def requests_about(slug):
    """Every method of every route that takes a slug, so that a new route is tried without being listed here."""
    routes = [route for route in router.urls if "slug" in route.pattern.regex.groupindex]
    for route in routes:
        path = route.pattern.regex.pattern.strip("^$").replace(r"(?P<slug>[\w-]+)", slug)
        yield from ((method.upper(), path) for method in list(route.callback.actions))
    yield from (("GET", f"/p/{slug}.{extension}") for extension in CONTENT_TYPES)


@pytest.mark.parametrize("closed", [{"visibility": "private"}, {"hidden": True}], ids=["private", "hidden"])
def test_to_others_it_is_as_if_it_did_not_exist(ada, bob, visitor, shelve, closed):
    slug = shelve(ada, **closed).slug
    etag = ada.get(f"/p/{slug}.rle")["ETag"]
    assert len(list(requests_about(slug))) >= 17
    for client in (bob, visitor):
        for (method, path), (_, nowhere) in zip(requests_about(slug), requests_about("nothing"), strict=True):
            answer, usual = client.generic(method, path, HTTP_IF_NONE_MATCH=etag), client.generic(method, nowhere)
            assert answer.status_code in (401, 404), (method, path)
            assert (answer.status_code, answer.content) == (usual.status_code, usual.content), (method, path)


def test_what_is_not_listed_is_in_no_list_search_or_duplicate_notice(runner, ada, bob, shelve):
    for closed in ({"visibility": "private"}, {"visibility": "unlisted"}, {"hidden": True}):
        shelve(ada, name="Secret", tags=["secret"], **closed)
    queries = ("", "q=secret", "tag=secret", "owner=ada", "apgcode=xq4_153", "visibility=private", "mine=false")
    for query in queries:
        found = bob.get(f"patterns/?{query}").json()
        assert found.pop("awaiting_analysis", 0) == 0
        assert found == {"next": None, "previous": None, "results": []}
    assert bob.send("patterns/search/", GLIDER).json()["results"] == []
    saved = bob.send("patterns/", GLIDER).json()
    assert saved["duplicates"] == bob.get(f"patterns/{saved['slug']}/duplicates/").json()["results"] == []
    assert len(ada.send("patterns/", GLIDER).json()["duplicates"]) == 3


def test_an_unlisted_pattern_opens_by_its_link(ada, visitor, shelve):
    slug = shelve(ada, visibility="unlisted").slug
    assert visitor.get(f"patterns/{slug}/").status_code == visitor.get(f"/p/{slug}.rle").status_code == 200


def test_a_public_fork_gives_away_neither_an_unlisted_link_nor_a_private_parent(ada, bob, visitor, shelve):
    parent = shelve(ada, visibility="unlisted", name="Draft")
    fork = bob.post(f"patterns/{parent.slug}/fork/", {"visibility": "public"}, format="json").json()
    credit = visitor.get(f"patterns/{fork['slug']}/").json()["parent"]
    assert (credit["name"], credit["slug"], fork["parent"]["slug"]) == ("Draft", None, parent.slug)
    ada.patch(f"patterns/{parent.slug}/", {"visibility": "private"})
    assert bob.get(f"patterns/{fork['slug']}/").json()["parent"] is None


def test_anyone_reports_and_staff_hide_it_in_the_admin(ada, bob, visitor, admin_client, shelve):
    pattern = shelve(ada, name="<b>Rude</b>")
    shelve(ada, name="Diary", visibility="private")
    for client in (visitor, bob, bob):
        assert client.post(f"patterns/{pattern.slug}/report/", {"reason": "<i>Spam"}, format="json").status_code == 204
    assert Report.objects.count() == 2
    for page in (
        "report/",
        f"report/{Report.objects.first().pk}/change/",
        "savedpattern/",
        f"savedpattern/{pattern.pk}/change/",
    ):
        html = admin_client.get(f"/admin/patterns/{page}").text
        assert "&lt;b&gt;Rude" in html
        assert not any(text in html for text in ("<b>Rude", "<i>Spam", "Diary"))

    chosen = {"action": "hide_patterns", "_selected_action": [Report.objects.first().pk]}
    admin_client.post("/admin/patterns/report/", chosen)
    assert not Report.objects.filter(resolved=False).exists()
    assert [client.get(f"/p/{pattern.slug}.rle").status_code for client in (bob, ada, admin_client)] == [404, 200, 200]
    assert ada.patch(f"patterns/{pattern.slug}/", {"hidden": False}, format="json").json()["hidden"]
    assert ada.post(f"patterns/{pattern.slug}/fork/").json()["hidden"]

    admin_client.post("/admin/patterns/savedpattern/", {"action": "show_patterns", "_selected_action": [pattern.pk]})
    assert list(SavedPattern.objects.listed()) == [pattern]
