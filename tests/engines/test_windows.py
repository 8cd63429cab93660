import math

from hypothesis import given
from hypothesis import strategies as st

from virgule.core.words import split_words
from virgule.engines.tokens import tokenize
from virgule.engines.windows import group_by_length, plan_windows
from virgule.languages.table import get_language


@given(st.integers(1, 3000), st.integers(8, 200))
def test_windows_fit_and_own_each_token_once(tokens, room):
    windows = plan_windows(tokens, room)
    assert [token for window in windows for token in window.owned] == list(range(tokens))
    for window in windows:
        assert len(window.seen) <= room
        assert window.seen.start <= window.owned.start <= window.owned.stop <= window.seen.stop


@given(st.lists(st.integers(1, 12)), st.integers(0, 30))
def test_groups_are_of_one_length_and_as_full_as_they_can_be(lengths, room):
    groups = list(group_by_length(range(len(lengths)), lengths.__getitem__, room))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for length in set(lengths):
        own = [group for group in groups if lengths[group[0]] == length]
        most = max(room // length, 1)
        assert all(lengths[index] == length for group in own for index in group)
        assert max(map(len, own)) <= most
        assert len(own) == math.ceil(lengths.count(length) / most)


def test_the_model_reads_past_diacritics_and_word_spaces(wild):
    def ids(text):
        return tokenize(split_words(text, get_language("ar")), wild.engine.model.tokenizer).ids

    assert ids("سَلَامٌ عـلي") == ids("سلام علي")
    assert ids("我们 是 你 的") == ids("我们是你的")
