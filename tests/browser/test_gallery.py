import re

import pytest
from playwright.sync_api import expect

from engine import read_pattern
from tests.support.browsing import picture_of, room_made_by, sign_up
from tests.support.clients import Person
from tests.support.people import MARKUP

PATTERN = re.compile(r"/p/\w{12}$")
GLIDER_TURNED = "3o$o$bo!"


def upload(page, source, **fields):
    page.goto("/gallery/upload")
    page.get_by_label("Paste a pattern").fill(source)
    for label, value in fields.items():
        page.get_by_label(label.capitalize()).fill(value)
    page.get_by_role("button", name="Save pattern").click()
    page.wait_for_url(PATTERN)


def test_searching_and_filtering_on_a_phone_lead_to_a_pattern(new_page):
    page = new_page("/gallery", phone=True)
    page.get_by_role("link", name="Oscillators").click()
    page.wait_for_url(re.compile("kind=oscillator"))
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Period from").fill("3")
    page.get_by_label("Period up to").fill("3")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url(re.compile("period=3"))
    page.get_by_role("link", name="Most liked").click()
    page.wait_for_url(re.compile("likes"))
    assert set(page.locator(".caption > :nth-child(2)").all_inner_texts()) == {"Oscillator · period 3"}
    page.get_by_role("searchbox").fill("puls")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q=puls.*kind=oscillator"))
    page.locator(".card").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Pulsar")


def test_a_card_moves_while_it_is_pointed_at(new_page):
    page = new_page("/gallery?q=pulsar")
    picture = page.locator(".card img").first
    picture.hover()
    expect(picture).to_have_attribute("src", re.compile(r"\.gif$"), timeout=30_000)
    page.mouse.move(0, 0)
    expect(picture).to_have_attribute("src", re.compile(r"\.png$"))


def test_pasting_a_pattern_finds_it_in_another_orientation(new_page):
    page = new_page("/gallery", permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", GLIDER_TURNED)
    page.get_by_role("searchbox").press("Control+v")
    page.wait_for_url(re.compile("matches"))
    expect(page.locator(".card strong").last).to_have_text("Glider")

    page.get_by_role("button", name="Find another").click()
    page.get_by_label("Paste a pattern").fill("x = 3, y = 3, rule = B9\n3o!")
    page.get_by_role("button", name="Find", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("B9")


def test_a_pattern_plays_in_a_worker_steps_and_zooms_beside_its_facts(new_page):
    page = new_page("/p/gosper-glider-gun")
    expect(page.locator(".generation")).to_have_text(re.compile("^[1-9]"))
    assert len(page.workers) == 1
    for button in ("Pause", "Restart", *["Step"] * 3):
        page.get_by_role("button", name=button).click()
    expect(page.locator(".counters")).to_have_text(re.compile(r"Generation 3\s*Cells 48"))
    canvas = page.locator(".screen canvas")
    before = picture_of(canvas)
    page.get_by_role("button", name="Zoom in").click()
    picture_of(canvas, unlike=before)
    expect(page.locator("#facts")).to_contain_text(re.compile(r"Period\s*30"))
    expect(page.get_by_role("img", name="Between 36 and")).to_be_visible(timeout=30_000)


def test_the_player_follows_the_patterns_rule_and_grid(new_page):
    page = new_page(reduced_motion="reduce")
    upload(page, "x = 2, y = 1, rule = B2/S:P4,3\n2o!")
    for _ in range(2):
        page.get_by_role("button", name="Step").click()
    expect(page.locator(".counters")).to_have_text(re.compile(r"Generation 2\s*Cells 2$"))  # 6 on the open plane


def test_the_facts_appear_without_a_reload_when_analysis_ends(new_page):
    def before_analysis(route):
        pending = '<section id="facts" data-pending>Being analysed</section>'
        response = route.fetch()
        body, count = re.subn(r'<section [^>]*id="facts".*?</section>', pending, response.text(), flags=re.S)
        assert count == 1
        route.fulfill(response=response, body=body)

    page = new_page()
    page.route("**/p/pulsar", before_analysis, times=1)
    page.goto("/p/pulsar")
    expect(page.locator("#facts")).to_contain_text("Pulsar, period 3")


def test_a_spaceship_stays_in_sight(new_page):
    page = new_page("/p/glider/embed")
    page.get_by_label("Generations a second").select_option("300")
    expect(page.locator(".generation")).to_have_text(re.compile(r"\d{3}"), timeout=15_000)
    page.get_by_role("button", name="Pause").click()
    expect(page.locator(".population")).to_have_text("5")
    darkest = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.reduce((least, value) => Math.min(least, value));
    }"""
    assert page.locator("canvas").evaluate(darkest) < 50  # the light theme's cells; its ground is nearly white


def test_a_pattern_too_large_to_play_says_so(new_page):
    page = new_page()
    upload(page, "x = 9002, y = 2\n2o8998b2o$2o8998b2o!")
    expect(page.locator(".screen")).to_contain_text("too large to play here")
    room = room_made_by(page, "Open in a room")
    assert (room["topology"], room["population"]) == ("infinite", 8)


def test_a_visitor_likes_copies_downloads_reports_and_forks(new_page):
    page = new_page("/p/blinker", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Report").click()
    page.get_by_label("What is wrong").fill("It blinks")
    page.get_by_role("button", name="Send report").click()
    expect(page.locator(".toast")).to_contain_text("Thank you")

    like = page.get_by_role("button", name="Like")
    like.click()
    expect(like).to_have_text("Like1")
    page.reload()
    like.click()
    expect(like).to_have_text("Like")

    page.get_by_role("button", name="Copy RLE").click()
    expect(page.locator(".toast")).to_contain_text("clipboard")
    assert read_pattern(page.evaluate("navigator.clipboard.readText()")).population == 3
    with page.expect_download() as download:
        page.get_by_role("link", name=".cells").click()
    assert read_pattern(download.value.path().read_bytes()).population == 3
    page.get_by_role("button", name="Population as CSV").click()
    page.get_by_label("Step between rows").fill("500")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text() == "generation,population\n0,3\n500,3\n1000,3\n"
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Fork").click()
    page.wait_for_url(PATTERN)
    expect(page.locator(".heading").first).to_contain_text("forked from Blinker")


def test_an_upload_is_previewed_and_a_bad_one_loses_nothing(new_page):
    page = new_page("/gallery/upload")
    page.get_by_label("Name").fill("Kept")
    page.get_by_label("Paste a pattern").fill("x = 3, y = 3, rule = B9\n3o!")
    page.get_by_role("button", name="Save pattern").click()
    expect(page.get_by_role("alert")).to_contain_text("B9")

    file = {"name": "mine.rle", "mimeType": "text/plain", "buffer": f"#O Someone\r\n{GLIDER_TURNED}\r\n".encode()}
    page.get_by_label("Or choose a file").set_input_files(file)
    expect(page.locator("#preview")).to_contain_text(re.compile("5 cells.*already here.*Glider", re.S), timeout=30_000)
    page.get_by_role("button", name="Save pattern").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Kept", timeout=30_000)
    expect(page.locator("#facts")).to_contain_text(re.compile("c/4 diagonal.*Someone", re.S))
    expect(page.locator("#duplicates").get_by_role("link").first).to_have_text("Glider")


def test_a_guest_saves_then_signs_up_lists_renames_and_deletes(new_page):
    page = new_page()
    upload(page, "7o$o5bo!", name=MARKUP, description=f"one\n{MARKUP}\0", tags="Odd, <i>")
    address = page.url
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert page.locator(".description").inner_text() == f"one\n{MARKUP}"
    page.get_by_role("button", name="Edit details").click()
    expect(page.get_by_label("Everyone, in the gallery")).to_be_disabled()

    username = sign_up(page)
    page.goto(address)
    page.get_by_role("button", name="Edit details").click()
    page.get_by_role("textbox", name="Name").fill("Staple")
    page.get_by_label("Everyone, in the gallery").check()
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Staple")
    visitor = new_page(address)
    visitor.get_by_role("link", name="<i>").click()
    expect(visitor.locator(".card")).to_contain_text(re.compile(f"Staple.*{username}", re.S))

    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Delete for good").click()
    page.wait_for_url("/gallery/mine")
    assert visitor.goto(address).status == 404


@pytest.mark.parametrize("is_on_disk", [False, True])
def test_the_snippet_plays_on_another_site_or_in_a_page_on_disk(new_page, other_site, tmp_path, is_on_disk):
    page = new_page("/p/glider")
    page.get_by_role("button", name="Share").click()
    (tmp_path / "index.html").write_text(page.get_by_label("Embed in a page").input_value())
    page.goto((tmp_path / "index.html").as_uri() if is_on_disk else other_site)
    expect(page.frame_locator("iframe").locator(".generation")).to_have_text(re.compile("^[1-9]"))


def test_a_private_patterns_embed_says_why_it_is_not_shown(new_page, server, other_site, tmp_path):
    slug = Person(server.url).http.post("patterns/", json={"source": "3o!", "visibility": "private"}).json()["slug"]
    (tmp_path / "index.html").write_text(f'<iframe src="{server.url}/p/{slug}/embed"></iframe>')
    expect(new_page(other_site).frame_locator("iframe").locator("main")).to_contain_text("It is private")


@pytest.mark.parametrize("typed", ["x = 3, y = 3, rule = B3/S23 b2o$2o$bo!", "b2o$2o$bo"])
def test_a_pattern_in_the_search_box_is_searched_as_one(new_page, typed):
    page = new_page("/gallery")
    page.get_by_role("searchbox").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator(".card strong").first).to_have_text("R-pentomino", timeout=30_000)


def test_what_was_not_found_can_be_uploaded_without_entering_it_again(new_page):
    page, cells = new_page(), "x = 5, y = 1, rule = B36/S125\n2ob2o!"
    file = {"name": "odd one.rle", "mimeType": "text/plain", "buffer": cells.encode()}
    for enter in (
        lambda: page.get_by_label("Paste a pattern").fill(cells),
        lambda: page.get_by_label("Or choose a file").set_input_files(file),
    ):
        page.goto("/gallery")
        page.get_by_role("button", name="Find by pattern").click()
        enter()
        page.get_by_role("button", name="Find", exact=True).click()
        page.get_by_role("link", name="Upload it").click()
        expect(page.locator("#preview")).to_contain_text("4 cells in 5 \u00d7 1, rule B36/S125")
    expect(page.get_by_label("Name")).to_have_attribute("placeholder", "odd one")


def test_a_category_is_shown_outlasts_a_search_and_can_be_cleared(new_page):
    page = new_page("/p/gosper-glider-gun")
    page.get_by_role("link", name="guns").click()
    page.get_by_role("searchbox").fill("gosper")
    page.keyboard.press("Enter")
    expect(page.locator(".card strong")).to_have_text(["Gosper glider gun", "New gun 1"])
    page.get_by_role("link", name="Clear Category: Guns").click()
    expect(page.locator(".card", has_text="Puffer 1")).to_be_visible()


def test_a_file_with_no_live_cells_is_not_saved(new_page):
    page = new_page("/gallery/upload")
    page.get_by_label("Paste a pattern").fill("x = 0, y = 0\n!")
    page.get_by_role("button", name="Save pattern").click()
    expect(page.get_by_role("alert")).to_contain_text("no live cells")
    assert page.request.get("/api/v1/patterns/?mine=true").json()["results"] == []


def test_a_download_that_is_too_large_says_so(new_page):
    page = new_page()
    upload(page, "x = 90002, y = 90002\n2o$2o90000$90000b2o$90000b2o!")
    page.get_by_role("link", name=".cells").click()
    expect(page.locator(".toast")).to_contain_text(re.compile("plaintext", re.I), timeout=30_000)


def test_a_cancelled_dialog_forgets_what_was_typed_and_what_went_wrong(new_page):
    page = new_page()
    upload(page, "3o!", name="Kept")
    page.get_by_role("button", name="Edit details").click()
    page.get_by_role("textbox", name="Name").fill("Dropped")
    page.get_by_label("Tags").fill("x" * 50)
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_role("alert")).to_contain_text("40 characters")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Edit details").click()
    expect(page.get_by_role("textbox", name="Name")).to_have_value("Kept")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_back_shows_things_as_they_are_now(new_page):
    page = new_page()
    upload(page, "3o!", name="Before")
    page.goto("/gallery/mine")
    page.get_by_role("searchbox").fill("bef")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q=bef"))
    page.locator(".card").click()
    page.wait_for_url(PATTERN)
    page.get_by_role("button", name="Like").click()
    expect(page.get_by_role("button", name="Like")).to_have_text("Like1")
    page.go_back()
    expect(page.locator(".likes")).to_contain_text("1")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_forward(), page.go_forward()
    expect(page.get_by_role("button", name="Like")).to_have_text("Like1")


def test_a_pattern_that_is_being_uploaded_outlasts_a_look_at_its_duplicate(new_page):
    page = new_page("/gallery/upload")
    page.get_by_label("Paste a pattern").fill(GLIDER_TURNED)
    page.locator("#preview").get_by_role("link").first.click()
    page.wait_for_url("/p/glider")
    page.go_back()
    expect(page.locator("#preview")).to_contain_text("5 cells")
