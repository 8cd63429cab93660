import random

import numpy as np
import pytest

from virgule.core.document import Timing
from virgule.core.words import split_words
from virgule.languages.signs import Mark
from virgule.languages.table import LANGUAGES
from virgule.steps.pauses import measured_gaps, weigh_pauses


def words_of(text):
    return split_words(text, LANGUAGES["en"])


def rows(period_probabilities):
    marks = np.zeros((len(period_probabilities), len(Mark)))
    marks[:, Mark.PERIOD] = period_probabilities
    marks[:, Mark.NONE] = 1 - marks[:, Mark.PERIOD]
    return marks


def test_a_gap_needs_measured_times_on_both_sides():
    times = [
        Timing(range(0, 1), 0.0, 0.5, True),
        Timing(range(2, 3), 1.5, 2.0, True),
        Timing(range(4, 5), 1.75, None, True),
        Timing(range(6, 7), 3.0, 3.5, True),
        Timing(range(8, 9), 9.0, 9.5, False),
        Timing(range(10, 11), 10.0, 10.5, True),
    ]
    gaps = measured_gaps(words_of("a b c d e f g"), times)
    np.testing.assert_array_equal(gaps, [1.0, 0.0, *[np.nan] * 5])


def test_there_is_no_silence_inside_a_timed_chinese_word():
    times = [Timing(range(0, 2), 0.0, 0.5, True), Timing(range(2, 3), 1.5, 2.0, True)]
    np.testing.assert_array_equal(measured_gaps(words_of("我们走"), times), [0.0, 1.0, np.nan])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("end", "start"), [(-1e308, 1e308), (np.inf, np.inf)])
def test_absurd_times_give_no_gap_and_no_warning(end, start):
    times = [Timing(range(0, 1), 0.0, end, True), Timing(range(2, 3), start, start, True)]
    np.testing.assert_array_equal(measured_gaps(words_of("a b"), times), [np.nan, np.nan])


def doubtful_recording(silence_at_ends, silence_elsewhere):
    """A model that is right about most words, and can only guess at the rest."""
    draw = random.Random(0)
    ends = np.array([draw.random() < 0.12 for _ in range(900)])
    doubts = np.array([draw.random() < (0.3 if end else 0.04) for end in ends])
    doubts[-1] = False
    marks = rows(np.where(doubts, 0.5, np.where(ends, 0.9, 0.01)))
    gaps = np.where(ends, silence_at_ends, silence_elsewhere)
    weighed = weigh_pauses(marks, words_of("so " * 900), gaps)[:, Mark.PERIOD]
    return weighed[doubts & ends], weighed[doubts & ~ends]


@pytest.mark.parametrize(("at_ends", "elsewhere"), [(0.3, 0.0), (1.5, 0.3)])
def test_each_recording_shows_what_its_own_pauses_mean(at_ends, elsewhere):
    true_ends, others = doubtful_recording(at_ends, elsewhere)
    assert true_ends.min() > 0.8
    assert others.max() < 0.2


@pytest.mark.parametrize("gap", [0.0, 1.0, np.nan])
def test_gaps_that_are_all_alike_or_unknown_change_nothing(gap):
    np.testing.assert_allclose(np.concatenate(doubtful_recording(gap, gap)), 0.5)


@pytest.mark.parametrize("probability", [0.0, 0.001, 1.0])
def test_a_very_long_silence_ends_a_sentence_in_a_short_text(probability):
    marks = rows([0.01, probability, 0.01, 0.9])
    weighed = weigh_pauses(marks, words_of("a b c d"), np.array([0.05, 5.0, 0.05, np.nan]))
    assert weighed.argmax(axis=1).tolist() == [Mark.NONE, Mark.PERIOD, Mark.NONE, Mark.PERIOD]
    np.testing.assert_allclose(weighed.sum(axis=1), 1)
