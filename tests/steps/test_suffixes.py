from virgule.core.decoding import Decoding
from virgule.languages.lexicon import Lexicon
from virgule.languages.table import get_language
from virgule.steps.suffixes import suffix_length


def suffix(word, scores, *names):
    lexicon = Lexicon(
        suffixes={"a", "na", "ın", "nın", "dan", "ndan", "de"}, names={"tr": set(names)}
    )
    row = [scores.get(length, 0.0) for length in range(16)]
    return suffix_length(word, row, get_language("tr"), lexicon, Decoding())


def test_a_listed_name_settles_where_an_apostrophe_goes():
    scores = {0: 0.3, 1: 0.1, 2: 0.6}
    assert [suffix("adana", scores, *names) for names in ((), ["adan"], ["adana"])] == [2, 1, 0]
