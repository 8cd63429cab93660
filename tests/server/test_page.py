"""The page in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CUE = "1\n00:00:01,000 --> 00:00:02,000\nwe left\n"
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, found), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    # Nothing but the test's own server can be looked up.
    flags = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def page(browser, server):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.url)
    yield page
    context.close()
    assert not errors
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in requests)


def restore(page, text):
    page.get_by_label("Your text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("doubtful")


def test_changes_are_highlighted_and_doubtful_ones_told_apart(page, wild):
    text = "😀 we left, at noon " + "and so on it went for a day " * 8
    restore(page, text)
    result = wild.analyze(text)
    assert page.locator("#result").text_content() == result.text
    marks = [word for word in result.words if word.added]
    capitals = [w for w in result.words for a, b in zip(w.text, w.original, strict=True) if a != b]
    doubts = [w.confidence for w in marks] + [w.case_confidence for w in capitals]
    assert page.locator("#result mark").count() == len(doubts)
    assert 0 < page.locator("#result mark.doubtful").count() == sum(d < 0.7 for d in doubts)


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)> <script>alert(2)</script>"
    restore(page, f"see {markup} now")
    assert "<img src=x onerror=alert(1)>" in page.locator("#result").text_content()
    page.evaluate(DROP, ["<img src=y>.srt", "junk"])
    expect(page.get_by_role("alert")).to_contain_text("<img src=y>.srt, line 1")
    assert page.locator("img, main script").count() == 0


def test_a_dropped_file_downloads_in_its_own_format(page, server):
    page.evaluate(DROP, ["talk.srt", CUE])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    expected = server.http.post("/v1/restore/file", files={"file": ("talk.srt", CUE)}).text
    assert download.value.suggested_filename == "talk.srt"
    assert download.value.path().read_text() == expected


def test_the_keyboard_alone_restores_and_copies(page, wild):
    # Autofocus may come after the load event, and a key pressed before it is lost.
    expect(page.get_by_label("Your text")).to_be_focused()
    page.keyboard.type("we left at noon")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copy")).to_be_enabled()
    for key in [*["Tab"] * 5, "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == wild.restore("we left at noon")


def test_arabic_runs_right_to_left_at_a_phones_width(page):
    page.set_viewport_size({"width": 320, "height": 640})
    restore(page, "ok سلام عليه و " * 3 + "ن" * 200)
    expect(page.locator("#result")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_key_is_asked_for_when_needed(page, locked_server):
    page.goto(locked_server.url)
    page.get_by_label("Your text").fill("hi")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_label("API key")).to_be_focused()
    page.keyboard.type("sesame\n")
    expect(page.get_by_role("status")).to_contain_text("1 sentence")
