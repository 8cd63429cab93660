import gc
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import damage

import virgule
from virgule.languages.signs import MARK_OF_GLYPH, Mark

PIECES = [
    "so ",
    "we ",
    "Ran, ",
    "2.5 ",
    "a.m. ",
    "你",
    "好",
    "吗？",
    "[big laugh] ",
    "end\n\n",
    "☕ ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def run(stream, chunks):
    return [*map(stream.feed, chunks), stream.flush()]


@given(texts, st.integers(1, 7), st.integers(1, 12), st.sampled_from([None, "en", "zh"]))
def test_pieces_add_up_whatever_the_chunks(wild, text, step, lookahead, lang):
    def pieces(chunks):
        return run(wild.stream(lang, lookahead=lookahead, partial_words=True), chunks)

    small = pieces([text[start : start + step] for start in range(0, len(text), step)])
    assert damage(text, "".join(small), lang) == []
    assert "".join(small) == "".join(pieces([text]))
    assert not any(piece[:1] in MARK_OF_GLYPH for piece in small)


@given(st.lists(st.text(max_size=12), max_size=12), st.booleans())
def test_any_text_survives(wild, chunks, final_flush_twice):
    stream = wild.stream("en", lookahead=2, partial_words=True)
    output = "".join(run(stream, chunks)) + (stream.flush() if final_flush_twice else "")
    assert damage("".join(chunks), output, "en") == []


@pytest.mark.parametrize("lookahead", [1, 4, 8, 20])
def test_no_more_than_the_lookahead_is_held_back(scripted, lookahead):
    stream, given_out = scripted().stream("en", lookahead=lookahead), ""
    for count in range(1, 60):
        given_out += stream.feed("word")
        assert 0 < count - len(given_out.split()) <= lookahead


def test_a_chunk_end_is_no_sentence_end_and_flush_is_one(scripted):
    stream = scripted().stream("en", lookahead=1)
    assert (
        "".join(run(stream, ["we took the", "bus", ", then ran"])) == "We took the bus, then ran."
    )
    assert "".join(run(stream, ["later"])) == " Later."


def test_chinese_chunks_get_no_space(scripted):
    stream = scripted(吗=Mark.QUESTION).stream("zh", lookahead=1)
    assert "".join(run(stream, ["你来吗", "我等你"])) == "你来吗？我等你。"


def test_capitals_are_redone_in_a_stream(scripted):
    assert "".join(run(scripted().stream(), ["WE WENT HOME"] * 5)) == (
        "We went home" + " we went home" * 4 + "."
    )


def test_memory_is_flat(wild):
    stream = wild.stream("zh")

    def used_after(chunks):
        for _ in range(chunks):
            stream.feed("天雨你好吗")
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        warm = used_after(100)
        # Keeping the 2,000 words would take five times this; caches take a third of it.
        assert used_after(400) - warm < 100_000
    finally:
        tracemalloc.stop()


def test_lookahead_is_checked(wild):
    with pytest.raises(virgule.InputError, match="lookahead"):
        wild.stream("en", lookahead=0)


def test_a_likely_mark_waits_for_the_whole_lookahead_and_plain_words_do_not(scripted):
    stream = scripted(home=Mark.PERIOD).stream("en")
    pieces = [stream.feed(word) for word in ["we", "went", "home", *["on"] * 8]]
    assert pieces[8:] == ["We went ", "", "home. On on on on on "]


def test_a_close_call_goes_to_the_stop_in_a_chinese_stream_alone(scripted):
    close_call = {Mark.COMMA: 0.6, Mark.PERIOD: 0.4}
    restorer = scripted(了=close_call, home=close_call)
    chinese = "下雨了" + "天" * 30
    assert "了，" in restorer.restore(chinese, "zh")
    assert "了。" in "".join(run(restorer.stream("zh"), [chinese]))
    assert "home," in "".join(run(restorer.stream("en"), ["we went home" + " on" * 30]))


def test_a_preview_shows_the_held_words_and_a_partial_result(scripted):
    stream = scripted(home=Mark.PERIOD).stream("en", glossary=["eSIM"])
    assert stream.preview() == ""
    assert stream.feed("we went home") == ""
    assert stream.preview() == "We went home"
    assert stream.preview("the east") == "We went home. The east"
    assert stream.preview("the esim") == "We went home. The eSIM"
    assert stream.flush() == "We went home."


@settings(max_examples=50)
@given(st.lists(texts, max_size=4), texts, st.sampled_from([None, "en", "zh"]), st.booleans())
def test_a_preview_continues_the_settled_text_and_changes_nothing(
    wild, chunks, partial, lang, redo
):
    options = {"lookahead": 3, "partial_words": True, "replace": redo}
    watched, fed, settled = wild.stream(lang, **options), "", ""
    for chunk in chunks:
        fed, settled = fed + chunk, settled + watched.feed(chunk)
        assert damage(fed + partial, settled + watched.preview(partial), lang, redo) == []
    assert settled + watched.flush() == "".join(run(wild.stream(lang, **options), chunks))
