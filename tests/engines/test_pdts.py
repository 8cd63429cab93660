import pytest
import tiny
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from support import is_edited_form, run_cli

import virgule
from virgule.core.words import split_words
from virgule.engines.pdts.engine import gap_after, window_around
from virgule.engines.pdts.masked import Gap
from virgule.engines.pdts.selection import Candidate, select
from virgule.engines.pdts.wordclasses import WordClass, classify
from virgule.engines.tokens import tokenize
from virgule.languages.signs import Mark
from virgule.languages.table import get_language

OTHER, NOUN, VERB = WordClass
ARABIC = "كتب الطالب الدرس وقرأ المعلم الكتاب"


@pytest.fixture(scope="module")
def masked(tmp_path_factory, tiny_encoder):
    """A random model that leans toward a comma, and next toward a period."""
    folder = tmp_path_factory.mktemp("masked")
    torch.manual_seed(0)
    config = transformers.BertConfig.from_pretrained(tiny_encoder, initializer_range=0.1)
    model = transformers.BertForMaskedLM(config)
    for mark, lean in ((",", 9), (".", 6)):
        model.cls.predictions.bias.data[tiny.VOCABULARY.index(mark)] = lean
    model.save_pretrained(folder)
    tiny.write_tokenizer(folder)
    return folder


@pytest.fixture(scope="module")
def eager(masked):
    return virgule.Restorer(masked, engine=virgule.PDTS(alpha=6, marks=",.", rules=False))


def test_windows_slide_inward_at_the_ends():
    assert [window_around(at, 10, 4) for at in (0, 4, 9)] == [range(4), range(3, 7), range(6, 10)]
    assert window_around(1, 3, 40) == range(3)
    assert window_around(5, 10, 1) == range(5, 6)


def test_batches_give_what_the_fill_mask_pipeline_does(masked, eager):
    words = [f"{'abc'[: 1 + n % 3]}{n}" for n in range(20)]
    model, pipeline = eager.engine.model, transformers.pipeline("fill-mask", str(masked))
    tokens = tokenize(split_words(" ".join(words), get_language("en")), model.tokenizer)
    gaps = [gap_after(index, tokens, 6) for index in range(20)]
    for index, guesses in enumerate(model.guesses(gaps, 2)):
        window = (words[n] + " [MASK]" * (n == index) for n in window_around(index, 20, 6))
        expected = pipeline(" ".join(window), top_k=2)
        assert guesses == [(e["token_str"], pytest.approx(e["score"], abs=1e-4)) for e in expected]


def test_a_window_too_long_keeps_what_is_near_the_mask(eager):
    ids, place = eager.engine.model._window(Gap((5,) * 200 + (6,), (7,) + (8,) * 300))
    assert (len(ids), place, ids[place - 1 : place + 2]) == (tiny.POSITIONS, 64, [6, 4, 7])


def test_the_likeliest_mark_comes_first_and_bounds_the_rest():
    classes = [VERB, NOUN, NOUN, OTHER, NOUN, NOUN]

    def accepted(*candidates, marked=()):
        return [
            found.word for found in select([Candidate(*c) for c in candidates], classes, marked)
        ]

    assert accepted((1, Mark.COMMA, 0.5), (2, Mark.COMMA, 0.9)) == [2]
    assert accepted((1, Mark.COMMA, 0.9), (2, Mark.COMMA, 0.5)) == [1]
    assert accepted((2, Mark.COMMA, 0.9), marked=[1]) == []
    assert accepted((0, Mark.COMMA, 0.9), (4, Mark.COMMA, 0.9)) == []
    assert accepted((5, Mark.PERIOD, 0.9)) == [5]
    assert accepted((5, Mark.COMMA, 0.9)) == []


def test_nouns_and_verbs_are_found_under_clitics_and_diacritics():
    plain = ["وقالت", "الوزيرة", "إنها", "ستزورهم", "في", "مدارسهم"]
    assert classify(plain) == [VERB, NOUN, OTHER, VERB, OTHER, NOUN]
    assert classify(["وَقَالَتْ", "الوَزِيرَةُ", "انها", *plain[3:]]) == classify(plain)


def test_options_choose_the_candidates(masked):
    def restored(**options):
        engine = virgule.PDTS(rules=False, **options)
        return virgule.Restorer(masked, engine=engine).restore("we ran; Ana sat")

    assert restored(marks=",.") == "we, ran; Ana, sat,"
    assert restored(marks=",.", theta=1) == restored(marks=".", theta=0) == "we ran; Ana sat"
    assert restored(marks=".", theta=0, top_k=2) == "we. ran; Ana. sat."


def test_rules_leave_only_valid_clauses(masked):
    result = virgule.Restorer(masked, engine=virgule.PDTS(marks=",")).analyze(ARABIC)
    assert len(result.clauses) > 1
    assert all(len(clause.text.split()) >= 2 for clause in result.clauses)
    assert " ".join(clause.text for clause in result.clauses).replace("،", "") == ARABIC


@settings(max_examples=60)
@given(st.text("aB1 \n.,?-'<>[]好سلَ🙂", max_size=30) | st.text(max_size=10))
def test_words_never_change(eager, text):
    assert is_edited_form(text, eager.restore(text))


def test_bad_uses_name_their_cause(masked, eager, tiny_encoder):
    for options in ({"alpha": 0}, {"theta": 2}, {"marks": "x"}, {"top_k": 0}):
        with pytest.raises(virgule.InputError, match=next(iter(options))):
            virgule.PDTS(**options)
    with pytest.raises(virgule.InputError, match="only Arabic"):
        virgule.Restorer(masked, engine="pdts").restore("the cat sat on the mat")
    with pytest.raises(virgule.InputError, match="cannot stream"):
        eager.stream()
    with pytest.raises(virgule.InputError, match="unknown engine"):
        virgule.Restorer(engine="bert")
    with pytest.raises(virgule.ModelError, match="fills masks"):
        virgule.Restorer(tiny_encoder, engine="pdts")


def test_the_command(masked):
    options = "--model", masked, "--marks", ",", "--no-rules", "--to", "clauses"
    assert run_cli("restore", "--engine", "pdts", *options, stdin="a b").out == "a,\nb,\n"
    assert "add --engine pdts" in run_cli("restore", "--top-k", 2, stdin="a").err
