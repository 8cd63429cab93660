"""The shipped model, end to end, on the kinds of fault that users report in other tools."""

import json
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import letters, run_cli

import virgule
from virgule.restorer import default_restorer

pytestmark = pytest.mark.real


@pytest.mark.parametrize(
    ("text", "lang", "ends"),
    [
        ("the bus was late again did you have to wait long", "en", ".?"),
        ("我已经把报告发给你了你收到了吗", "zh", "？"),
        ("toplantı yarın sabah başlıyor sen de gelecek misin", "tr", ".?"),
        ("هل تريد أن تذهب معنا إلى السوق", "ar", "؟"),
    ],
)
def test_each_language_gets_its_own_marks(text, lang, ends):
    result = default_restorer().analyze(text)
    assert result.language == lang
    assert "".join(sentence.text[-1] for sentence in result.sentences).endswith(ends)
    assert letters(result.text) == letters(text)
    assert lang != "en" or result.text.isascii()


def test_names_acronyms_and_brands():
    output = virgule.restore("last monday i watched a youtube video about the fbi in london")
    assert {"Monday", "I", "YouTube", "FBI", "London"} <= {
        word.strip(",.") for word in output.split()
    }


def test_turkish_capitals_and_apostrophes_in_any_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    output = run_cli("restore", stdin="ilk kez geçen yıl istanbulda ışıkları gördüm").out
    assert output.startswith("İlk")
    assert "İstanbul'da ışıkları" in output


def test_rare_characters_numbers_and_mixed_scripts_survive():
    assert "half-baked 🥐 for £3" in virgule.restore("she sold a half-baked 🥐 for £3 in kraków")
    output = virgule.restore("这条路长3.75公里比去年多了12%我们用 open street map 查的见a.org/map")
    assert all(
        part in output.lower() for part in ("3.75公里", "12%", "open street map", "a.org/map")
    )
    assert output.count(" ") <= 4


def test_only_the_bare_stretch_gains_marks():
    written = "The train left early, so we walked. "
    output = virgule.restore(written + "it was getting dark we were tired Did it matter? No!")
    assert output.startswith(written + "It was getting dark")
    assert output.endswith("tired. Did it matter? No!")


def test_long_rare_words_are_not_clipped():
    words = ["archaeopterygiformes", "vzdrzhqx", "otorhinolaryngological"] * 200
    assert [letters(word) for word in virgule.restore(" ".join(words), "en").split()] == words


def test_context_crosses_cues_and_chunks(tmp_path):
    path = tmp_path / "pieces.json"
    halves = ["she put the keys on the", "table next to the door"]
    path.write_text(
        json.dumps([{"text": t, "start": i, "duration": 2} for i, t in enumerate(halves)])
    )
    pieces = [piece["text"] for piece in json.loads(virgule.restore_file(path).render())]
    assert pieces == ["She put the keys on the", "table next to the door."]
    stream = default_restorer().stream("en", lookahead=2)
    assert "".join(map(stream.feed, halves)) + stream.flush() == " ".join(pieces)


def test_threads_share_a_model_and_memory_levels_off():
    texts = ["明天可能会下雪出门多穿点" * (1 + count % 6) for count in range(48)]
    expected = list(map(virgule.sentences, texts))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(virgule.sentences, texts)) == expected
        before = psutil.Process().memory_info().rss
        assert list(pool.map(virgule.sentences, texts * 4)) == expected * 4
    assert psutil.Process().memory_info().rss - before < 40e6
