"""Following starts and ends by somebody's choice, never by a reload or a lost connection."""

from playwright.sync_api import expect

from tests.browser.presence_page import PresencePage
from tests.support.deployment import Deployment


def follow(follower, name):
    follower.open("people")
    follower.control(f"Follow {name}").click()
    follower.press("Escape")


def test_following_outlasts_a_reload_of_either_page(ada, ben):
    follow(ben, "Ada")
    ben.looks_at(32, 32)
    ada.page.goto("/guide")
    expect(ben.following).to_contain_text("Waiting for Ada to come back")
    ada.enter(ben.url).look_at(10, 12)
    ben.looks_at(10, 12)
    ben.page.reload()
    ada.look_at(40, 42)
    ben.ready().looks_at(40, 42)


def test_a_summons_outlasts_the_owners_reload_and_pulls_each_person_once(ada, ben):
    ada.press("Shift+F")
    ben.looks_at(32, 32)
    ada.page.reload()
    expect(ada.ready().following).to_contain_text("Everyone is asked to follow you")
    ada.look_at(10, 12)
    ben.looks_at(10, 12)

    ben.look_at(50, 50)
    with ada.asleep():
        expect(ben.following).to_be_hidden()
    expect(ben.following).to_contain_text("Ada is presenting")
    with ben.asleep():
        ada.counts(1)
    ada.counts(2)
    expect(ben.following).to_contain_text("Ada is presenting")
    ben.looks_at(50, 50)

    ada.control("Stop").click()
    expect(ben.following).to_be_hidden()
    ada.press("Shift+F")
    ben.looks_at(10, 12)


def test_a_restart_keeps_followers_following_and_pulls_back_nobody_who_had_stopped(new_page, tmp_path):
    with Deployment(tmp_path) as server:
        ada = PresencePage.create(new_page(base_url=server.url), width=64, height=64).named("Ada")
        ben, cleo = (PresencePage(new_page(base_url=server.url)).enter(ada.url) for _ in range(2))
        ada.press("Shift+F")
        expect(ben.following).to_contain_text("Following Ada")
        ben.look_at(50, 50)
        server.webs[0].stop()
        server.webs[0].start()
        ben.ready(), cleo.ready(), ada.ready().look_at(10, 12)
        cleo.looks_at(10, 12)
        expect(ben.following).to_contain_text("Ada is presenting")
        ben.looks_at(50, 50)


def test_following_goes_along_a_chain_and_of_a_ring_the_last_choice_holds(ada, ben, new_page):
    cleo = PresencePage(new_page()).enter(ada.url).named("Cleo")
    follow(ben, "Ada")
    follow(cleo, "Ben")
    ada.look_at(10, 12)
    ben.looks_at(10, 12), cleo.looks_at(10, 12)

    follow(ada, "Ben")
    expect(ben.toasts).to_contain_text("Ada follows you now")
    expect(ben.following).to_be_hidden()
    ben.look_at(40, 42)
    ada.looks_at(40, 42), cleo.looks_at(40, 42)
