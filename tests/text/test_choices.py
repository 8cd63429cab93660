from virgule.text.choices import Chooser
from virgule.text.labels import COLUMNS, SUFFIX_COLUMNS
from virgule.text.languages import get_language
from virgule.text.lexicon import Lexicon
from virgule.text.words import split_words


def test_a_listed_name_settles_where_an_apostrophe_goes():
    turkish, row = get_language("tr"), [0.0] * COLUMNS
    row[SUFFIX_COLUMNS.start : SUFFIX_COLUMNS.start + 3] = 0.3, 0.1, 0.6

    def suffix(*names):
        chooser = Chooser(turkish, Lexicon(suffixes={"a", "na"}, names={"tr": set(names)}))
        return chooser.choose(split_words("adana", turkish)[0], None, row).suffix

    assert (suffix(), suffix("adan"), suffix("adana")) == (2, 1, 0)
