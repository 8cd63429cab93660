"""The stage before scoring: it finds the rewrites that were asked for, in a fixed order."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from virgule.cleanup.dictation import Scorer, changes_of, dictated, find_commands
from virgule.cleanup.editing import dropping, passed_capital, replacing
from virgule.cleanup.fillers import find_fillers
from virgule.cleanup.letters import find_acronyms, find_addresses, find_numbered_letters
from virgule.cleanup.numbers import find_numbers, is_number
from virgule.cleanup.phrases import Found, Phrase, key_of, phrases_of
from virgule.cleanup.repairs import find_repairs
from virgule.cleanup.spacing import find_spacing
from virgule.cleanup.terms import Terms
from virgule.core.decoding import Decoding
from virgule.core.draft import Scores, runs
from virgule.core.edits import Edit
from virgule.core.rewrites import Change
from virgule.core.spans import merged, overlaps
from virgule.core.words import TextWord
from virgule.languages.language import Language
from virgule.languages.lexicon import Lexicon

STEPS = ("fillers", "repairs", "numbers", "letters", "spacing")
_BETWEEN_DROPPED = " \u3000,，،、-…."

Finder = Callable[[Phrase], Iterable[Found]]


class Cleaner:
    """What one restoration asks of clean-up."""

    def __init__(
        self,
        steps: Collection[str],
        dictation: bool,
        glossary: tuple[str, ...],
        lexicon: Lexicon,
        decoding: Decoding,
    ) -> None:
        self.steps, self._dictation = steps, dictation
        self._lexicon, self._decoding = lexicon, decoding
        self._terms = Terms.of(glossary, bool(steps))
        finders: list[tuple[str, Finder]] = [
            ("letters", find_addresses),
            ("letters", find_numbered_letters),
            ("numbers", find_numbers),
            ("letters", partial(find_acronyms, lexicon=lexicon)),
        ]
        self._finders: list[tuple[str, Finder]] = [("glossary", self._terms.find)] * bool(
            self._terms
        )
        self._finders += [(kind, finder) for kind, finder in finders if kind in steps]

    def __bool__(self) -> bool:
        return bool(self.steps or self._dictation or self._terms)

    def changes(
        self, text: str, words: Sequence[TextWord], scores: Scores | None, score: Scorer
    ) -> list[Change]:
        """The rewrites of a text, in order.

        Args:
            scores: The model's for these words, if repairs are to be found.
            score: Gives the model's scores for any words.
        """
        keys = [key_of(word) for word in words]
        kinds = self._dropped(words, keys, scores)
        changes: list[Change] = []
        free = [index for index, key in enumerate(keys) if key]
        phrases = phrases_of(words, keys, free)
        for kind, finder in self._finders:
            if found := [each for phrase in phrases for each in finder(phrase)]:
                changes += (self._replacement(kind, text, words, each) for each in found)
                taken = {
                    index for each in found for index in range(each.words[0], each.words[-1] + 1)
                }
                kinds = {index: kind for index, kind in kinds.items() if index not in taken}
                free = [index for index in free if index not in taken]
                phrases = phrases_of(words, keys, free)
        if self._dictation:
            commands = [command for phrase in phrases for command in find_commands(phrase)]
            commands = [c for c in commands if len(c.words) == c.words[-1] - c.words[0] + 1]
            line_end = "\r\n" if "\r\n" in text else "\n"
            for before, run in dictated(words, commands, set(kinds), score):
                changes += changes_of(before, run, words, line_end)
        changes = _beside(text, changes, _drops(text, words, kinds))
        if "spacing" in self.steps:
            spacing = ([Change("spacing", range(*e[:2]), [e])] for e in find_spacing(words))
            changes = _beside(text, changes, spacing)
        return sorted(changes, key=lambda change: (change.span.start, change.span.stop))

    def may_go_on(self, word: TextWord) -> bool:
        """Whether a rewrite that later words complete could have this word in it."""
        key, spoken = key_of(word), word.language.spoken
        is_piece = (len(key) == 1 and key.isascii()) or key in spoken.address_signs
        return is_piece or is_number(key, word.language) or self._terms.begins_with(key)

    def notices(self, languages: Iterable[Language]) -> Iterator[str]:
        """What was asked for, and is not known in these languages."""
        for language in dict.fromkeys(languages):
            spoken = language.spoken
            known = {"fillers": spoken.fillers, "numbers": spoken.numbers}
            lacks = [step for step, forms in known.items() if step in self.steps and not forms]
            lacks += ["dictated marks"] * (self._dictation and not spoken.commands)
            if lacks:
                listed = " or ".join(lacks)
                yield f"clean-up does not know the {listed} of {language.name}, so they stay"

    def _dropped(
        self, words: Sequence[TextWord], keys: list[str], scores: Scores | None
    ) -> dict[int, str]:
        """The kind of each word that goes, whose key it empties."""
        kinds: dict[int, str] = {}
        if "fillers" in self.steps:
            phrases = phrases_of(words, keys, range(len(words)))
            kinds = {
                i: "fillers" for phrase in phrases for f in find_fillers(phrase) for i in f.words
            }
            # A turn that is only `hmm` is an answer.
            for turn in runs(range(len(words)), lambda index: words[index].closes):
                if all(index in kinds for index in turn):
                    for index in turn:
                        del kinds[index]
        for index in kinds:
            keys[index] = ""
        if scores is not None:
            for found in list(find_repairs(words, keys, scores, self._decoding)):
                for index in found.words:
                    kinds[index], keys[index] = "repairs", ""
        return kinds

    def _replacement(self, kind: str, text: str, words: Sequence[TextWord], found: Found) -> Change:
        first, new = found.words[0], found.text
        if kind == "numbers" and new.isdigit() and first and words[first - 1].gap == " ":
            # The lexicon knows names that end in a number, such as `COVID-19`.
            before = words[first - 1]
            name = self._lexicon.spelling(f"{key_of(before)}-{new}", before.language)
            if name and not before.interrupted and not before.closes and len(before.text) > 2:
                first, new = first - 1, name
        old = [range(word.start, word.end) for word in words[first : found.words[-1] + 1]]
        return Change(kind, range(old[0].start, old[-1].stop), list(replacing(text, old, new)))


def _drops(text: str, words: Sequence[TextWord], kinds: dict[int, str]) -> Iterator[list[Change]]:
    """For each run of dropped words, its changes, which share out the run's edit."""
    indexes = sorted(kinds)

    def ends(place: int) -> bool:
        word = words[indexes[place]]
        is_last = indexes[place] + 1 not in kinds or word.closes or word.interrupted
        return is_last or bool(word.gap.strip(_BETWEEN_DROPPED))

    for places in runs(range(len(indexes)), ends):
        run = range(indexes[places.start], indexes[places.stop - 1] + 1)
        edit = dropping(text, words, run)
        parts = [(kind, list(own)) for kind, own in groupby(run, key=kinds.__getitem__)]
        cuts = [edit.start, *(words[own[0]].start for _, own in parts[1:]), edit.end]
        capital = [] if run.stop in kinds else passed_capital(words, run)
        yield [
            Change(
                kind,
                range(words[own[0]].start, words[own[-1]].end),
                [Edit(cuts[n], cuts[n + 1], "")],
                capital if n == len(parts) - 1 else (),
            )
            for n, (kind, own) in enumerate(parts)
        ]


def _beside(text: str, changes: list[Change], later: Iterable[list[Change]]) -> list[Change]:
    """Adds changes, with their edits cut back so that they touch no earlier one's."""
    taken = merged(range(e.start, e.end) for c in changes for e in (*c.edits, *c.tidying))
    added, reached = [], 0
    for change in (change for group in later for change in group):
        [edit] = change.edits
        start, stop = max(edit.start, reached), edit.end
        if overlaps(range(start, change.span.start), taken) and start < change.span.start:
            start = change.span.start
        if overlaps(range(change.span.stop, stop), taken) and stop > change.span.stop:
            stop = change.span.stop
            # The space after it is another change's, so it takes the one before.
            while (
                start > reached
                and text[start - 1] in " ,，،、"
                and not overlaps(range(start - 1, start), taken)
            ):
                start -= 1
        if not overlaps(range(start, stop), taken):
            tidying = [e for e in change.tidying if not overlaps(range(e.start, e.end), taken)]
            added.append(Change(change.kind, change.span, [Edit(start, stop, edit.text)], tidying))
            reached = stop
    return [*changes, *added]
