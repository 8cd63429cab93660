import json
import unicodedata

import pytest
from support import run_cli

from virgule import InputError
from virgule.evaluation.outputs import compare_outputs, compare_restorer
from virgule.evaluation.scoring import Tally
from virgule.languages.signs import Mark
from virgule.languages.table import LANGUAGES


def score_outputs(references, outputs):
    return Tally.of(compare_outputs(references, outputs))


def score_restorer(references, restorer):
    return Tally.of(compare_restorer(references, restorer))


def test_scores_match_a_count_made_on_paper(references):
    truth = references("Well, Ana left. Did she? Yes, by NATO bus!")
    output = references("Well, ana left, did she? Yes by, NATO bus.")
    report = score_outputs(truth, [output[0].truth]).to_dict()
    three = report["three_class"]
    assert three["comma"] == {"precision": 33.33, "recall": 50.0, "f1": 40.0, "support": 2}
    assert (three["period"]["f1"], three["question"]["f1"]) == (66.67, 100.0)
    assert (three["micro"]["f1"], three["macro"]["f1"]) == (60.0, 68.89)
    assert report["marks"]["exclamation"]["recall"] == 0
    assert report["case"]["first"] == {"precision": 100, "recall": 50, "f1": 66.67, "support": 4}
    assert report["sentences"]["end"]["f1"] == 80.0
    assert report["changed_letters"] == 0


def test_the_pdts_papers_measure_lets_extra_marks_go_free(compared):
    tables = Tally.of(compared("a, b c: d e, f g.", "a, b, c. d, e f, g.")).tables(lenient=True)
    paper = tables["pdts_paper"]["marks"]
    assert (paper.precision, paper.recall, paper.f1) == pytest.approx([200 / 3] * 3)
    assert tables["marks"]["micro"].f1 == 40


def test_a_tool_that_changes_words_is_still_lined_up(references):
    truth = references('{"text": "We met at nine, then left."}\n{"text": "It rained."}', "r.jsonl")
    output = references("We met at <unk> oh nine, then left. It rained.")
    report = score_outputs(truth, [output[0].truth]).to_dict()
    assert (report["three_class"]["micro"]["f1"], report["changed_letters"]) == (100, 2)


@pytest.mark.parametrize("code", [code for code, row in LANGUAGES.items() if row.takes_marks])
def test_every_languages_own_marks_are_scored(compared, code):
    language = LANGUAGES[code]
    space = " " * language.spaced
    words = ["Aa", "bb", "cc", "Dd"] if language.spaced else list("山川田木")

    def written(*marks):
        return space.join(
            w + (language.written(m) if m else "") for w, m in zip(words, marks, strict=True)
        )

    truth = written(Mark.COMMA, None, Mark.PERIOD, Mark.PERIOD)
    output = written(None, Mark.COMMA, Mark.PERIOD, Mark.PERIOD)
    (comparison,) = compared(truth, output, lang=code)
    assert comparison.reference.bare == space.join(words).lower()
    three = Tally.of([comparison]).to_dict()["three_class"]
    assert (three["comma"]["f1"], three["period"]["f1"], three["micro"]["f1"]) == (0, 100, 66.67)


@pytest.mark.parametrize(
    ("lang", "truth", "output", "question", "signs"),
    [
        ("es", "Ana, ¿vienes? ¿Hoy?", "¿Ana, vienes? ¿Hoy?", 100, 50),
        ("hy", "Ո՞վ է։ Ինչպե՞ս ես։", "Ով է՞։ Ինչպե՞ս ես։", 100, 50),
        ("hy", "Ո՞վ է։", "Ով է։", 0, 0),
        ("el", "Ποιος είναι; Εγώ.", "Ποιος είναι\u037e Εγώ.", 100, None),
    ],
)
def test_questions_are_scored_as_each_language_writes_them(
    compared, lang, truth, output, question, signs
):
    scores = Tally.of(compared(truth, output, lang=lang)).to_dict()
    assert scores["three_class"]["question"]["f1"] == question
    assert (scores["signs"]["question"]["f1"] if "signs" in scores else None) == signs


def test_vowel_signs_are_letters_and_accents_may_be_decomposed(compared):
    assert Tally.of(compared("मैं कल आई।", "में कल आई।", lang="hi")).changed_letters == 1
    text = "Été, déjà."
    assert Tally.of(compared(text, unicodedata.normalize("NFD", text))).changed_letters == 0


def test_token_files_are_put_back_together(references, scripted):
    english = references("it\tO\n's\tO\nlate\tCOMMA\ndo\tO\nn't\tO\ngo\tPERIOD\n")
    assert english[0].bare == "it's late don't go"
    report = score_restorer(english, scripted(late=Mark.COLON)).to_dict()
    assert report["three_class"]["micro"]["f1"] == 100
    assert "case" not in report
    chinese = references("他\tO\n说\tO\n：\tO\nO\tO\nK\t，\n好\t。\n")
    assert chinese[0].bare == "他说：OK好"
    three = score_restorer(chinese, scripted()).to_dict()["three_class"]
    assert (three["comma"]["support"], three["micro"]["precision"]) == (1, 100)


def test_turkish_apostrophes_are_scored_unless_kept(references, scripted):
    dropped = score_restorer(references("Van'da çok kar var."), scripted(vanda=2)).to_dict()
    assert dropped["marks"]["apostrophe"]["f1"] == 100
    kept = score_restorer(references("Van'da çok kar var.", apostrophes="keep"), scripted())
    assert "apostrophe" not in kept.to_dict()["marks"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.jsonl", '{"text": "Hi."}\n{"body": "Hi."}', "line 2: no text in a field named 'text'"),
        ("r.jsonl", '{"text": "Hi."', "line 1: not valid JSON"),
        ("r.tsv", "a\tO\nb\tO\nc\tSTOP", "line 3: 'STOP' is no label"),
    ],
)
def test_a_broken_reference_names_its_line(references, name, content, cause):
    with pytest.raises(InputError, match=cause):
        references(content, name)


def test_the_command(tmp_path, tiny_model):
    path = tmp_path / "reference.txt"
    path.write_text("Hello, Ana. Are you in?")
    assert run_cli("evaluate", path, "--bare").out == "hello ana are you in\n"
    report = json.loads(run_cli("evaluate", path, "--hypothesis", path, "--json").out)
    assert report["three_class"]["micro"]["f1"] == 100
    assert run_cli("evaluate", path, "--model", tiny_model, "--threads=1").out.startswith(
        "5 words, 0 letters"
    )
