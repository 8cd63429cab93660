"""Teaches fluent text as fluent, and makes up the repeats and restarts that speakers make."""

from dataclasses import replace
from random import Random

from virgule.core.words import TextWord
from virgule.languages.signs import Mark
from virgule.training.answers import IS_TAKEN_BACK, STAYS, Answers, Lesson

# As in Switchboard, most repairs are one or two words at the start of a clause.
_LENGTHS, _LENGTH_WEIGHTS = (1, 2, 3, 4), (50, 30, 13, 7)
_AT_CLAUSE_START, _ELSEWHERE = 0.2, 0.012
_RESTARTS, _CUT_OFF = 0.2, 0.1
_EMPHASIS = 0.3
_SHORTEST_CUT_WORD = 5


def as_fluent(lesson: Lesson) -> Lesson:
    """The lesson with the answer that every word stays."""
    return replace(lesson, answers=[each._replace(repairs=STAYS) for each in lesson.answers])


def without_fillers(lesson: Lesson) -> Lesson:
    """A tagged transcript as a recognizer that leaves out `um` would write it."""
    kept = [index for index, answers in enumerate(lesson.answers) if answers.repairs]
    columns = (lesson.words, lesson.marks, lesson.answers)
    return Lesson(*([column[index] for index in kept] for column in columns))  # type: ignore[arg-type]


def with_repairs(lesson: Lesson, random: Random) -> Lesson:
    """Fluent text with words that are said twice, by a slip or for emphasis."""
    words: list[TextWord] = []
    marks: list[Mark] = []
    answers: list[Answers] = []
    for index, word in enumerate(lesson.words):
        opens = index == 0 or lesson.marks[index - 1] != Mark.NONE
        extra: list[TextWord] = []
        answer = Answers(repairs=IS_TAKEN_BACK)
        if word.text in word.language.emphatic:
            extra = [word] if random.random() < _EMPHASIS else []
            answer = lesson.answers[index]._replace(marks=1 << Mark.COMMA, paragraphs=0)
        elif random.random() < (_AT_CLAUSE_START if opens else _ELSEWHERE):
            extra = _false_start(lesson, index, random)
        words += [*(replace(w, gap=" " * (not w.han), mark=Mark.NONE) for w in extra), word]
        marks += [*[Mark.NONE] * len(extra), lesson.marks[index]]
        answers += [*[answer] * len(extra), lesson.answers[index]]
    return Lesson(words, marks, answers)


def _false_start(lesson: Lesson, start: int, random: Random) -> list[TextWord]:
    """What the speaker says, and takes back, before the word at `start`."""
    stop = start + random.choices(_LENGTHS, _LENGTH_WEIGHTS)[0]
    said = lesson.words[start:stop]
    # A number may well be said twice, and so may a whole phrase such as `thank you`.
    if any(lesson.marks[start:stop]) or any(w.verbatim or w.text[0].isdigit() for w in said):
        return []
    last, roll = said[-1], random.random()
    if len(said) > 1 and roll < _RESTARTS:
        other = random.choice(lesson.words)
        return [*said[:-1], other] if other.han == last.han and other.text.isalpha() else said
    if roll > 1 - _CUT_OFF and len(last.text) >= _SHORTEST_CUT_WORD:
        return [*said[:-1], replace(last, text=last.text[: random.randint(1, 3)])]
    return [] if len(said) == 1 and last.text in last.language.doubled else said
