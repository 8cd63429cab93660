from itertools import pairwise

import numpy as np

from virgule.core.words import split_words
from virgule.languages.signs import Mark
from virgule.languages.table import LANGUAGES
from virgule.steps.paragraphs import paragraph_breaks

SENTENCE = "One two three four five six seven eight nine ten. "


def breaks(text, **evidence):
    words = split_words(text, LANGUAGES["en"])
    return paragraph_breaks(words, [word.mark == Mark.PERIOD for word in words], **evidence)


def at(places, high, low, count=300):
    values = np.full(count, low)
    values[places] = high
    return values


def test_a_short_text_stays_whole():
    assert breaks("") == breaks(SENTENCE) == breaks(SENTENCE * 5) == []


def test_with_no_evidence_paragraphs_have_a_sensible_length():
    found = breaks(SENTENCE * 100)
    assert all(index % 10 == 9 for index in found)
    assert all(40 <= stop - start <= 130 for start, stop in pairwise([-1, *found, 999]))


def test_breaks_follow_the_model():
    places = [39, 159, 219]
    assert breaks(SENTENCE * 30, probabilities=at(places, 0.8, 0.03)) == places


def test_breaks_follow_the_longest_pauses():
    places = [49, 149, 209]
    assert breaks(SENTENCE * 30, gaps=at(places, 2.5, 0.4)) == places


def test_a_break_needs_the_end_of_a_sentence():
    assert 44 not in breaks(SENTENCE * 30, probabilities=at([44], 0.99, 0.1))
    assert breaks("word " * 1000) == []


def test_even_an_unwilling_model_leaves_no_wall_of_text():
    found = breaks(SENTENCE * 100, probabilities=np.zeros(1000))
    assert max(stop - start for start, stop in pairwise([-1, *found, 999])) <= 300


def test_a_turn_or_a_blank_line_starts_the_count_again():
    assert breaks("\n\n".join([SENTENCE * 6] * 5)) == []
