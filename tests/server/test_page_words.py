"""Finishing a transcript on the page: words, speakers, sound and reloads."""

import json
import wave

import pytest
import srt
from browsing import (
    CUES,
    DROP,
    button,
    copied,
    downloaded,
    expect_problem,
    press,
    restore,
    shown,
    word,
)
from playwright.sync_api import expect

SAID = ["Well,", "um,", "Shawn,", "yes.", "Thanks,", "Shawn."]
WHISPERX = {
    "segments": [
        {
            "start": first,
            "end": first + count,
            "text": " ".join(SAID[first : first + count]),
            "speaker": speaker,
            "words": [
                {"word": SAID[n], "start": n, "end": n + 1, "speaker": speaker}
                for n in range(first, first + count)
            ],
        }
        for first, count, speaker in [(0, 4, "SPEAKER_00"), (4, 2, "SPEAKER_01")]
    ]
}


@pytest.fixture
def sound(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes([100, 128, 156, 128]) * 2000 * 8)
    return tmp_path / "talk.wav"


def open_talk(page, clean=False):
    page.get_by_label("Language").select_option("en")
    if clean:
        page.get_by_label("Clean up", exact=True).check()
    page.evaluate(DROP, ["talk.json", json.dumps(WHISPERX)])
    expect(page.get_by_role("status")).to_contain_text("doubtful")


def type_word(page, index, text, key="Enter"):
    word(page, index).click()
    press(page, "e")
    page.keyboard.insert_text(text)
    press(page, key)


def test_a_mended_word_and_a_rewrite_taken_back_reach_subtitles_and_the_source(page):
    open_talk(page, clean=True)
    assert "um" not in shown(page)
    expect(page.locator("#result del")).to_have_attribute("data-mark", "um")
    press(page, "Home", "ArrowRight", "e")
    page.keyboard.type("Sean")
    press(page, "Shift+Enter")
    expect(page.locator("#selection")).to_have_text("Changed in 2 places.")
    own = json.loads(downloaded(page, "The input's own format")[1])["segments"]
    assert [segment["text"] for segment in own] == ["Well, Sean, yes.", "Thanks, Sean."]
    page.locator("#result").focus()
    press(page, "n", "r")
    page.get_by_text("Name the speakers").click()
    page.get_by_label("Name for SPEAKER_00").fill("Ana")
    own = json.loads(downloaded(page)[1])["segments"]
    timed = [(w["word"], w["start"], w["speaker"]) for w in own[0]["words"]]
    assert timed == [("Well,", 0, "Ana"), ("um", 1, "Ana"), ("Sean,", 2, "Ana"), ("yes.", 3, "Ana")]
    cues = list(srt.parse(downloaded(page, "SRT")[1]))
    assert ("um Sean" in cues[0].content, cues[-1].start.seconds) == (True, 4)
    assert downloaded(page, "Article (Markdown)")[1].startswith("**Ana** (0:00): Well, um Sean")
    with page.expect_download() as download:
        button(page, "Download glossary").click()
    assert download.value.path().read_text() == "shawn => Sean\n"


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("Well, yes, no.", "Home d", "Yes, no."),
        ("Well, yes, no.", "End d", "Well, yes."),
        ("Well, yes, no.", "End d Control+z", "Well, yes, no."),
        ("Well, yes.", "Home i t h e n Enter", "Well then, yes."),
        ("Well, yes.", "Home e x Escape", "Well, yes."),
        ("Well, yes.", "Home p", "Well.\n\nYes."),
        ("Well, yes.", "Home p p", "Well. Yes."),
        ("Well, yes.", "Home p ,", "Well, yes."),
        ("Ana: So.\nBo: No.\nAna: Why.", "Home ArrowRight d", "Ana: So.\nBo: \nAna: Why."),
    ],
)
def test_words_and_paragraphs_come_and_go(page, text, keys, expected):
    # The random model would else choose the case.
    page.get_by_text("Glossary and more options").click()
    page.get_by_label("Glossary:").fill("yes")
    restore(page, text, "en")
    press(page, *keys.split())
    assert shown(page) == expected
    written = json.loads(downloaded(page, "JSON")[1])["text"]
    assert written.replace(" \n", "\n") == expected.replace(" \n", "\n")


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Yes, twenty five, no.", "Yes, twenty five, no."),
        ("en", "Yes, three million dollars.", "Yes, three million dollars."),
        ("en", "Um, yes.", "Um yes."),
        ("en", "Yes, um.", "Yes um."),
        ("zh", "好， 走。", "好， 走。"),
    ],
)
def test_one_key_takes_a_rewrite_back(page, lang, text, expected):
    page.get_by_label("Clean up", exact=True).check()
    restore(page, text, lang)
    before = shown(page)
    press(page, "n", "r")
    written = json.loads(downloaded(page, "JSON")[1])["text"]
    assert before != shown(page) == written
    assert written.lower().replace(",", "").rstrip(".") == expected.lower().replace(",", "").rstrip(
        "."
    )


def test_a_typed_tab_adds_no_cell(page):
    page.get_by_label("Language").select_option("en")
    page.evaluate(DROP, ["calls.tsv", "start\tend\ttext\n0\t1000\tYes, no.\n"])
    expect(page.get_by_role("status")).to_contain_text("doubtful")
    type_word(page, 0, "Oh\tyes")
    assert downloaded(page)[1] == "start\tend\ttext\n0\t1000\tOh yes, no.\n"


def test_a_name_keeps_its_capital_when_a_stop_becomes_a_comma(page):
    page.get_by_text("Glossary and more options").click()
    page.get_by_label("Glossary:").fill("London")
    restore(page, "Paris. london, yes.", "en")
    press(page, "Home", ",")
    assert shown(page) == "Paris, London, yes."


def test_spanish_signs_stay_in_pairs(page):
    restore(page, "¿Vienes, Ana?", "es")
    for key, expected in [(".", "Vienes. ¿Ana?"), ("?", "¿Vienes? ¿Ana?"), (",", "¿Vienes, Ana?")]:
        press(page, "Home", key)
        assert shown(page) == expected


def test_a_click_from_the_spelling_field_counts(page):
    restore(page, "Yes, no.", "en")
    word(page, 0).click()
    page.get_by_label("Spelling", exact=True).fill("Yesterday afternoon")
    button(page, "semicolon").click()
    page.get_by_label("Spelling", exact=True).fill("Yesterday")
    word(page, 1).click()
    press(page, "!")
    assert shown(page) == "Yesterday; no!"


def test_undo_after_copy_leaves_the_input_alone(page):
    restore(page, "Yes, no.", "en")
    press(page, "End", "!")
    copied(page)
    press(page, "Control+z")
    assert (shown(page), page.get_by_label("Your text").input_value()) == ("Yes, no.",) * 2


def test_work_survives_a_reload_and_can_be_cleared(page):
    open_talk(page)
    type_word(page, 2, "Sean")
    page.get_by_text("Name the speakers").click()
    page.get_by_label("Name for SPEAKER_01").fill("Bo")
    corrected, warnings = shown(page), []
    copied(page)
    page.on("dialog", lambda dialog: warnings.append(dialog.type) or dialog.accept())
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("doubtful")
    assert (shown(page), warnings) == (corrected, ["beforeunload"])
    own = json.loads(downloaded(page)[1])["segments"]
    assert (own[0]["words"][2]["word"], own[1]["speaker"]) == ("Sean,", "Bo")
    button(page, "Clear corrections").click()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("doubtful")
    assert "Sean" not in shown(page)


def test_a_file_can_be_chosen_again_after_a_declined_discard(page, tmp_path):
    (tmp_path / "a.srt").write_text(CUES)
    restore(page, "Yes. No.", "en")
    press(page, "Home", "!")
    for answer in ("dismiss", "accept"):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.locator("#file").set_input_files(tmp_path / "a.srt")
    expect(page.locator("#result")).to_contain_text("Anna")


def test_a_result_says_when_its_input_has_changed(page):
    restore(page, "Yes. No.", "en")
    stale = page.get_by_text("Press Restore for a new result")
    page.get_by_label("Redo marks").check()
    expect(stale).to_be_visible()
    page.get_by_label("Redo marks").uncheck()
    expect(stale).to_be_hidden()
    page.get_by_label("Your text").fill("Maybe.")
    expect(stale).to_be_visible()


def test_what_is_no_transcript_is_named(page, sound):
    page.screenshot(path=sound.with_name("a.png"))
    sound.with_name("a.txt").touch()
    for name, cause in [("talk.wav", "a recording"), ("a.png", "a picture"), ("a.txt", "empty")]:
        page.locator("#file").set_input_files(sound.with_name(name))
        expect_problem(page, f"{name} is {cause}")


def test_a_key_plays_the_sentence_at_a_phones_width(page, sound):
    page.set_viewport_size({"width": 320, "height": 640})
    open_talk(page)
    uploads = []
    page.on("request", lambda request: request.method == "POST" and uploads.append(request))
    page.locator("#recording").set_input_files(sound)
    expect(page.get_by_role("status")).to_contain_text("press Space")
    word(page, 5).tap()
    press(page, "Space")
    page.wait_for_selector(".spoken:text('Thanks'), .spoken:text('Shawn')")
    expect(page.locator("#audio")).to_have_js_property("paused", True)
    assert 6 <= page.locator("#audio").evaluate("audio => audio.currentTime") < 7.5
    assert (uploads, page.evaluate("document.documentElement.scrollWidth")) == ([], 320)
