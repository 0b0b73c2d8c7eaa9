"""A recorded page, in a real browser that has no network."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import ferment
from tests.browser import chromium, tab

HOSTILE = '</script><img src=x onerror="document.title=1"> $film ${run} <!-- \u2028 &amp;'
STORY = {
    "model": "life",
    "description": HOSTILE,
    "size": "33x21",
    "seed": 1,
    "events": [{"step": 12, "set": {"rule": "B3/S012345678"}, "note": HOSTILE}],
}
SIZE = 330, 210


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "<i>$title & co.json"
    path.write_text(json.dumps(STORY))
    ferment.load(path).record(path.with_name("run.html"), steps=80, every=2, size=SIZE, look="no-glow")
    return path


def opened(page, story):
    requests = []
    page.on("request", lambda request: requests.append(request.url[:5]))
    page.goto(story.with_name("run.html").as_uri())
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    assert set(requests) <= {"file:", "data:", "blob:"}


def cells_on_screen(page):
    page.wait_for_function("() => !document.querySelector('video').seeking")
    page.add_style_tag(content="#note { visibility: hidden }")
    shot = Image.open(io.BytesIO(page.locator("video").screenshot())).convert("RGB").resize(SIZE)
    return np.asarray(shot)[5::10, 5::10, 1] > 128


def test_the_scrubber_moves_the_film_the_plot_the_note_and_the_parameters(browser, story):
    with tab(browser, offline=True) as page:
        opened(page, story)
        for generation, rule, has_note in ((10, "B3/S23", False), (66, "B3/S012345678", True), (2, "B3/S23", False)):
            world = ferment.load(story)
            world.step(generation)
            page.get_by_role("slider").fill(str(generation // 2))
            expect(page.locator("output")).to_have_text(f"Generation {generation}")
            expect(page.locator("figcaption").first).to_contain_text(f"population {world.stats()['population']}")
            expect(page.locator("dd").first).to_have_text(rule)
            expect(page.locator("#note")).to_have_js_property("hidden", not has_note)
            assert page.locator(".cursor").first.get_attribute("d").startswith(f"M{1000 * generation / 80:.1f} ")
            assert np.array_equal(cells_on_screen(page), world.cells())


def test_it_plays_to_the_end_and_an_event_or_a_plot_leads_to_its_step(browser, story):
    with tab(browser, offline=True) as page:
        opened(page, story)
        page.get_by_role("button", name="Play").click()
        expect(page.locator("output")).to_have_text("Generation 80")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        page.locator("#events button").click()
        expect(page.locator("output")).to_have_text("Generation 12")
        page.locator(".axes").first.click()  # in its middle
        expect(page.locator("output")).to_have_text("Generation 40")


def test_users_text_stays_text(browser, story):
    with tab(browser, offline=True) as page:
        opened(page, story)
        assert page.title() == page.locator("h1").text_content() == "<i>$title & co"
        assert page.locator("#notes").text_content() == HOSTILE.replace("\u2028", "\\u2028")
        assert page.locator("#events span").text_content() == " ".join(HOSTILE.split())  # a note is one line
        assert page.locator("img, h1 i").count() == 0


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_it_fits_a_phone_in_both_schemes(browser, story, scheme, is_dark):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    with tab(browser, offline=True, color_scheme=scheme, **phone) as page:
        opened(page, story)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.get_by_role("slider")).to_be_in_viewport()
        assert (Image.open(io.BytesIO(page.screenshot())).convert("L").getpixel((2, 2)) < 128) == is_dark
