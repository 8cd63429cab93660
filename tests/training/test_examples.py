import json
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import virgule
from virgule import InputError
from virgule.evaluation.bare import Stripping
from virgule.languages.signs import EarlyMark, Mark
from virgule.languages.table import get_language
from virgule.training.corpus import Corpus, Sample, load_corpora, trained_languages
from virgule.training.examples import Example, Sampler, Target, add_recognition_errors
from virgule.training.labelling import IS_REPAIR, NOT_REPAIR, LabelMasks, label_sample
from virgule.training.recipe import Augment, Data, DataSource, Examples, read_recipe
from virgule.training.repairs import as_fluent, with_repairs
from virgule.training.spoken import as_spoken
from virgule.training.tags import tagged_repairs
from virgule.training.tasks import TASKS


def test_examples_are_mixed_by_weight_and_in_kind(wild):
    model = wild.engine.model
    corpora = [
        Corpus(["So, we ran. " * 200], get_language("en"), 3),
        Corpus(["你好，我们是。" * 200], get_language("zh"), 1),
    ]
    sampler = Sampler(
        corpora, model.tokenizer, model.config.special, Examples(window=48), Augment()
    )
    examples = [example for step in range(60) for example in sampler.batch(0, step, 8)]
    languages = Counter(example.language for example in examples)
    assert languages["en"] / len(examples) == pytest.approx(0.75, abs=0.06)
    assert max(len(example.ids) for example in examples) == 48
    short = sum(len(example.ids) <= 24 for example in examples)
    marks = {model.tokenizer.token_to_id(mark) for mark in ".。"}
    punctuated = sum(bool(marks & set(example.ids)) for example in examples)
    assert 0 < short < len(examples) / 2
    assert len(examples) / 10 < punctuated < len(examples) / 3


def test_recognition_errors_come_at_their_rates_and_labels_follow_their_tokens(wild):
    special = wild.engine.model.config.special
    ids = [special.start, *range(100, 10_100), special.end]
    targets = [Target(index, index, LabelMasks(ids[index])) for index in range(1, 10_001)]
    noisy = add_recognition_errors(Example(ids, targets, "en"), Augment(), special, Random(0))
    assert all(noisy.ids[t.last] in (t.label_masks.marks, special.unknown) for t in noisy.targets)
    substituted = sum(noisy.ids[t.last] == special.unknown for t in noisy.targets)
    inserted = noisy.ids.count(special.unknown) - substituted
    counts = [substituted, len(targets) - len(noisy.targets), inserted]
    assert counts == pytest.approx([600, 600, 300], rel=0.15)


def test_terms_filter_sources_and_dev_text_is_held_out(text_folder):
    sources = [
        DataSource(train="a.txt", terms="open"),
        DataSource(train="gone.txt", terms="research"),
    ]
    [train], [dev] = load_corpora(Data(root=str(text_folder), sources=sources, terms=["open"]))
    assert not set(train.documents) & set(dev.documents)
    assert train.characters + dev.characters == len((text_folder / "a.txt").read_text())
    with pytest.raises(InputError, match=r"gone\.txt"):
        load_corpora(Data(root=str(text_folder), sources=sources))


def test_text_without_marks_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("no marks at all " * 100)
    with pytest.raises(InputError, match="no punctuated text"):
        load_corpora(Data(sources=[DataSource(train=str(tmp_path))]))


def test_the_default_recipe_reads_no_test_text():
    recipe = read_recipe(Path(__file__).parents[2] / "recipes" / "sources.toml")
    for source in recipe.data.sources:
        assert "train." in Path(source.train).name
        assert source.dev is None or "dev." in Path(source.dev).name


def test_some_examples_are_typed_without_their_special_letters(wild):
    model = wild.engine.model
    corpora = [Corpus(["Şu, çok. " * 200], get_language("tr"), 1)]
    settings = Examples(window=48, casual_letters=0.25, partly_punctuated=0, correct=0)
    sampler = Sampler(corpora, model.tokenizer, model.config.special, settings, Augment(share=0))
    examples = [example for step in range(30) for example in sampler.batch(0, step, 8)]
    casual = [example for example in examples if model.tokenizer.token_to_id("s") in example.ids]
    assert len(casual) / len(examples) == pytest.approx(0.25, abs=0.08)
    assert all(example.targets for example in casual)


def sampled(model, text, task="all", **settings):
    corpora = [Corpus([text * 200], get_language("en"), 1)]
    sampler = Sampler(
        corpora,
        model.tokenizer,
        model.config.special,
        Examples(window=120, short=0, **settings),
        Augment(share=0),
        TASKS[task],
    )
    return [example for step in range(20) for example in sampler.batch(0, step, 4)]


def test_a_streams_windows_have_every_length_and_end_after_a_whole_word(wild):
    model = wild.engine.model
    examples = sampled(
        model, "Well, they stood. ", open_edge=1, correct=0, partly_punctuated=0, spoken=0
    )
    assert len({len(example.ids) for example in examples}) > 10
    # A few claim that the text ends there, so that a forced last stop is doubted.
    cut = [example for example in examples if example.ids[-2] == model.config.special.cut]
    assert 0.7 < len(cut) / len(examples) < 1
    last_words = {model.tokenizer.decode(e.ids[:-2]).replace(" ##", "").split()[-1] for e in cut}
    assert last_words == {"well", "they", "stood"}


def test_correct_text_teaches_to_add_nothing_except_in_a_papers_task(wild):
    def taught_marks(task):
        examples = sampled(wild.engine.model, "So, we ran. ", task, correct=1, partly_punctuated=0)
        return {target.label_masks.marks for example in examples for target in example.targets} - {
            0
        }

    assert taught_marks("all") == {1 << Mark.NONE}
    assert taught_marks("three-marks") == {1 << Mark.NONE, 1 << Mark.COMMA, 1 << Mark.PERIOD}


def answers_for(text, code, **source):
    corpus = Corpus([text], get_language(code), 1, **source)
    labelled = label_sample(Sample(text), corpus, lambda _: Stripping(), TASKS["all"])
    return {
        w.text: label_masks
        for w, label_masks in zip(labelled.words, labelled.label_masks, strict=True)
    }


def test_paragraph_ends_are_taught_at_sentence_ends_of_sources_that_have_them():
    text = "We ran. They sat.\nYou won."
    label_masks = answers_for(text, "en", paragraphs=True)
    assert [label_masks[word].paragraphs for word in ("we", "ran", "sat")] == [0, 0b01, 0b10]
    assert not any(each.paragraphs for each in answers_for(text, "en").values())


def test_a_question_is_taught_at_the_word_that_carries_its_sign():
    spanish = answers_for("Ana, ¿vienes hoy?", "es")
    assert [word for word, a in spanish.items() if a.early_marks == 1 << EarlyMark.QUESTION] == [
        "vienes"
    ]
    assert answers_for("Ինչո՞ւ եկար։", "hy")["ինչու"].early_marks == 1 << EarlyMark.QUESTION


def test_the_dot_of_an_unknown_abbreviation_is_not_taught_as_a_full_stop():
    label_masks = answers_for("Es gilt lt. dem Gesetz. Gut.", "de")
    assert (label_masks["lt"].marks, label_masks["gesetz"].marks) == (0, 1 << Mark.PERIOD)


def test_numbers_and_addresses_come_as_they_are_spoken():
    assert as_spoken("Es sind 21 Tage.", get_language("de"), Random(0)) == (
        "Es sind einundzwanzig Tage."
    )
    text = "They counted 1200 of them there. Nobody minded that. We left."
    spoken = [as_spoken(text, get_language("en"), Random(seed)) for seed in range(200)]
    assert all("one thousand two hundred of" in each for each in spoken)
    assert any(re.search(r" at \w+ dot com", each) for each in spoken)
    assert not any(re.search(r"[,.] dot|dot[,.]|[{}]", each) for each in spoken)


def test_years_come_in_each_spoken_form_with_no_mark_inside():
    text, english = "It opened in 1987, with 1987.5 seats.", get_language("en")
    spoken = [as_spoken(text, english, Random(seed)) for seed in range(200)]
    years = {re.fullmatch(r"It opened in ([a-z -]+), with 1987\.5 seats\.", s)[1] for s in spoken}
    recent = {
        "twenty twenty",
        "twenty twenty-one",
        "two thousand twenty",
        "two thousand and twenty",
    }
    assert years >= {"nineteen eighty-seven", *recent}


def test_a_short_text_holds_out_more_of_itself_and_a_long_one_a_twentieth(tmp_path):
    def held_share(sentences):
        (tmp_path / "a.txt").write_text("We stood there, and then we left.\n" * sentences)
        [train], [dev] = load_corpora(Data(sources=[DataSource(train=str(tmp_path), lang="en")]))
        return dev.characters / (train.characters + dev.characters)

    assert held_share(500) == pytest.approx(0.2, abs=0.04)
    assert held_share(40_000) == pytest.approx(0.05, abs=0.01)


def test_one_stray_document_does_not_make_a_language_trained():
    english = Corpus(["We ran. " * 1000], get_language("en"), 1, detected=True)
    stray = Corpus(["Ja, prima."], get_language("nl"), 1, detected=True)
    named = Corpus(["Ja, gut."], get_language("de"), 1)
    assert trained_languages([english, stray, named]) == {"en", "de"}


def test_tagged_words_teach_repairs_and_nothing_else():
    row = {"words": [["We,", "repair", "A"], ["uh,", "filler", "A"], ["they", "keep", "A"]]}
    row["words"] += [["left.", "keep", "A"]]
    [(text, tags)] = tagged_repairs(json.dumps(row), Path("a"))
    corpus = Corpus([text], get_language("en"), 1, repairs=True)
    labelled = label_sample(Sample(text, tags), corpus, lambda _: Stripping(), TASKS["all"])
    assert [each.repairs for each in labelled.label_masks] == [IS_REPAIR, 0, NOT_REPAIR, NOT_REPAIR]
    assert not any(each.marks for each in labelled.label_masks)
    with pytest.raises(InputError, match="a, line 1: a source of repairs"):
        tagged_repairs('{"text": "we left"}', Path("a"))


def test_made_up_repairs_leave_the_fluent_text_when_they_are_dropped():
    text = "So we sold the boat in 2019, and then they bought a house. " * 40
    corpus = Corpus([text], get_language("en"), 1)
    fluent = as_fluent(label_sample(Sample(text), corpus, lambda _: Stripping(), TASKS["all"]))
    made = with_repairs(fluent, Random(0))
    pairs = [
        (word.text, each.repairs) for word, each in zip(made.words, made.label_masks, strict=True)
    ]
    assert [text for text, label in pairs if label == NOT_REPAIR] == [w.text for w in fluent.words]
    taken_back = [text for text, label in pairs if label == IS_REPAIR]
    assert len(taken_back) > 10
    assert "2019" not in taken_back


def test_a_language_s_weight_multiplies_those_of_its_sources(text_folder):
    sources = [{"train": str(text_folder), "lang": code, "weight": 2} for code in ("en", "de")]
    data = Data.model_validate({"sources": sources, "language_weights": {"de": 3}})
    assert [corpus.weight for corpus in load_corpora(data)[0]] == [2, 6]
    with pytest.raises(virgule.InputError, match="german"):
        load_corpora(data.model_copy(update={"language_weights": {"germanic": 3}}))


def test_a_batch_depends_on_the_seed_and_the_step_alone(wild):
    model = wild.engine.model
    corpora = [Corpus(["So, we ran. Did you? " * 200], get_language("en"), 1)]
    settings = Examples(window=48, repairs=0.5, lookalikes=0.5)
    first, second = (
        Sampler(corpora, model.tokenizer, model.config.special, settings, Augment()) for _ in "ab"
    )
    batches = [first.batch(7, step, 8) for step in range(3)]
    assert second.batch(7, 2, 8) == batches[2] != batches[1]
    assert second.batch(8, 2, 8) != batches[2]
