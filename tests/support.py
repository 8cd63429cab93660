import dataclasses
import subprocess
import sys
import unicodedata

import numpy as np
from oracle import damage

from virgule.core.labels import (
    CASE_COLUMNS,
    COLUMN_GROUPS,
    COLUMNS,
    EARLY_MARK_COLUMNS,
    PARAGRAPH_END,
    SUFFIX_COLUMNS,
    TAKEN_BACK,
)
from virgule.engines.tagger import Tagger
from virgule.languages.signs import Case, EarlyMark, Mark

VIRGULE = [sys.executable, "-m", "virgule"]


def run_cli(*arguments, stdin=b"", **options):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [*VIRGULE, *map(str, arguments)], input=stdin, capture_output=True, timeout=240, **options
    )
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert "Traceback" not in done.err, done.err
    return done


def letters(text):
    """All but space, punctuation and case. Where the source is at hand, `damage` sees more."""
    kept = (c for c in text if not c.isspace() and not unicodedata.category(c).startswith("P"))
    return "".join(kept).replace("İ", "i").upper().casefold()


def spoken_words(text):
    """The words in small letters, without their marks."""
    return [word for word in map(letters, text.split()) if word]


def undone(result):
    """The result's text with the original words of each rewrite put back."""
    text = result.text
    for rewrite in reversed(result.rewrites):
        start, stop = rewrite.offsets
        assert text[start:stop] == rewrite.text
        text = f"{text[:start]} {rewrite.original} {text[stop:]}"
    return text


def is_edited_form(source, output):
    """Whether only marks and case changed, by the rules of any language."""
    return not damage(source, output, "any")


def assert_windows_do_not_touch(model, vocabulary=20):
    """Windows that share a call get, bit for bit, the scores that each gets alone."""
    random = np.random.default_rng(0)
    for count, length in ((2, 3), (7, 5), (3, 13), (2, 24)):
        windows = random.integers(5, vocabulary, (count, length)).tolist()
        words = np.array([[token, token, token + 1] for token in range(1, length - 1)])
        alone = np.vstack([model.run([window], words) for window in windows])
        together = model.run(windows, np.vstack([words + n * length for n in range(count)]))
        assert np.ptp(alone, axis=0).any()
        np.testing.assert_array_equal(together, alone)


class Script(Tagger):
    """Stands in for the model's scores: each named word gets its labels, and others none."""

    def __init__(self, source, labels, traits=None):
        super().__init__(source, threads=1)
        self._labels, self._traits = labels, traits or {}

    @property
    def traits(self):
        return dataclasses.replace(super().traits, **self._traits)

    def score(self, passages, progress):
        words = [passage.words[index] for passage in passages for index in passage.wanted]
        # Unless it is told otherwise, it agrees with a dot that was hidden from it.
        usual = [Mark.PERIOD if word.doubtful_dot else () for word in words]
        rows = [
            self._row(self._labels.get(w.text, own)) for w, own in zip(words, usual, strict=True)
        ]
        return np.array(rows, np.float32).reshape(-1, COLUMNS)

    @staticmethod
    def _row(labels):
        """A label is certain, unless it comes in a mapping to its probability."""
        if not isinstance(labels, dict):
            labels = labels if isinstance(labels, tuple) else (labels,)
            pairs = [(label, 1.0) for label in labels]
        else:
            pairs = labels.items()
        starts = {Mark: 0, Case: CASE_COLUMNS.start, EarlyMark: EARLY_MARK_COLUMNS.start}
        row = np.zeros(COLUMNS)
        for label, probability in pairs:
            if label in ("paragraph", "repair"):
                row[PARAGRAPH_END if label == "paragraph" else TAKEN_BACK] = probability
            else:
                row[starts.get(type(label), SUFFIX_COLUMNS.start) + label] = probability
        for columns in COLUMN_GROUPS:
            row[columns.start] += 1 - row[columns].sum()
        return row
