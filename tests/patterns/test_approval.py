import re

import pytest
from django.test import Client

from patterns.models import SavedPattern
from tests.support.library import BLINKER
from tests.support.samples import GLIDER

QUEUE = "/admin/patterns/savedpattern/?approval=awaited"


@pytest.fixture(autouse=True)
def approval(settings):
    settings.APPROVAL = True


def look(staff):
    """The form that approves all that the admin's list of waiting patterns shows now."""
    html = staff.get(QUEUE).text
    return {
        "action": "approve_patterns",
        "index": 0,
        "shown": re.search(r'name="shown" value="(.+?)"', html)[1],
        "_selected_action": re.findall(r'name="_selected_action" value="(\d+)"', html),
    }


def approve(staff, form=None):
    return staff.post(QUEUE, form or look(staff), follow=True).text


def names(client, query=""):
    return sorted(row["name"] for row in client.get(f"patterns/?{query}").json()["results"])


def test_a_public_pattern_is_listed_nowhere_until_staff_approve_it(ada, bob, visitor, admin_client, shelve):
    pattern, _ = shelve(ada, name="Sprite", description="<b>Read me"), shelve(ada, BLINKER, name="Spinner")
    twin = shelve(bob, GLIDER, visibility="unlisted")
    pages = ["/", "/gallery", "/gallery?q=sprite", "/u/ada", f"/gallery/matches?slug={pattern.slug}"]
    assert not any("Sprite" in Client().get(page).text for page in pages)
    assert names(visitor) == names(bob, "q=sprite") == []
    assert bob.get(f"patterns/{twin.slug}/duplicates/").json()["results"] == []

    assert [row["awaits_approval"] for row in ada.get("patterns/").json()["results"]] == [True, True]
    (owner := Client()).force_login(ada.user)
    assert "Awaits approval" in owner.get("/gallery/mine").text
    assert "awaits approval" in owner.get(pattern.get_absolute_url()).text

    assert "&lt;b&gt;Read me" in admin_client.get(QUEUE).text
    assert "Approved: 2." in approve(admin_client)
    assert names(visitor) == ["Spinner", "Sprite"]
    assert all("Sprite" in Client().get(page).text for page in pages[1:])
    assert "awaits approval" not in owner.get(pattern.get_absolute_url()).text


@pytest.mark.parametrize("change", [{"name": "Spam"}, {"description": "Spam"}, {"discoverer": "Spam"}, {"tags": ["x"]}])
def test_any_change_waits_again(ada, visitor, admin_client, shelve, change):
    path = f"patterns/{shelve(ada, name='Sprite').slug}/"
    approve(admin_client)
    assert not ada.put(path, ada.get(path).json(), format="json").json()["awaits_approval"]
    assert ada.patch(path, change, format="json").json()["awaits_approval"]
    assert ada.patch(path, {"awaits_approval": False}, format="json").json()["awaits_approval"]
    assert names(visitor) == []


def test_so_does_every_other_way_into_the_gallery(ada, bob, visitor, admin_client, shelve):
    path = f"patterns/{shelve(ada, name='Sprite').slug}/"
    approve(admin_client)
    assert bob.post(f"{path}fork/", {"visibility": "public"}, format="json").json()["awaits_approval"]
    assert not ada.patch(path, {"visibility": "unlisted", "name": "Spam"}, format="json").json()["awaits_approval"]
    assert ada.patch(path, {"visibility": "public"}, format="json").json()["awaits_approval"]
    assert not bob.post(f"{path}fork/").json()["awaits_approval"]
    assert names(visitor) == []


def test_staff_approve_only_what_they_were_shown(ada, visitor, admin_client, shelve):
    changed, _ = shelve(ada, name="Sprite"), shelve(ada, BLINKER, name="Spinner")
    form = look(admin_client)
    ada.patch(f"patterns/{changed.slug}/", {"name": "Spam"}, format="json")
    assert "changed after the list was shown: 1." in approve(admin_client, form)
    assert names(visitor) == ["Spinner"]


def test_nothing_waits_if_staff_save_it_or_approval_is_off(person, ada, shelve, settings):
    shelve(person("root", is_staff=True))
    settings.APPROVAL = False
    shelve(ada)
    assert SavedPattern.objects.listed().count() == 2


def test_an_approved_fork_does_not_publish_the_name_of_a_parent_that_staff_have_not_read(
    ada, visitor, admin_client, shelve
):
    parent = shelve(ada, name="Unread", visibility="unlisted")
    fork = ada.post(f"patterns/{parent.slug}/fork/", {"name": "Read", "visibility": "public"}, format="json").json()
    approve(admin_client)
    assert names(visitor) == ["Read"]
    assert not any("Unread" in visitor.get(path).text for path in (fork["url"], f"patterns/{fork['slug']}/"))
    assert ada.get(f"patterns/{fork['slug']}/").json()["parent"]["name"] == "Unread"


def test_the_admins_first_page_leads_to_what_waits(ada, admin_client, shelve):
    def queues():
        return dict(re.findall(r'<a href="(.+?)"><strong>(.+?)</strong>', admin_client.get("/admin/").text))

    assert queues() == {}
    pattern, _ = shelve(ada), shelve(ada, BLINKER)
    ada.post("collections/", {"name": "Lesson", "visibility": "public"}, format="json")
    ada.post(f"patterns/{pattern.slug}/report/")
    assert list(queues().values()) == ["2 patterns to approve", "1 collection to approve", "1 report to read"]
    assert [admin_client.get(address).context["cl"].result_count for address in queues()] == [2, 1, 1]
