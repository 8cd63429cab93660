"""Rewrites punctuated text so that it holds what recognizers write and books seldom do."""

from random import Random
from string import ascii_uppercase

import regex
from num2words import CONVERTER_CLASSES, num2words

from virgule.languages.language import Language

_NUMBER = regex.compile(r"(?<=\s)[1-9][0-9]{0,5}(?=\s|[,?!]\s|\.\s\p{Lu})")
_ACRONYM = regex.compile(r"\b[A-Z]{2,5}(?=s?\b)")
_PLURAL = regex.compile(r"(?<=\b(?:the|these|those|many|our|their) )[a-z]{4,}[^\Wsiu](?=s\b)")
_SENTENCE_BREAK = regex.compile(r"(?<=[a-z]{3}[.?]) (?=[A-Z])")
_PLAIN_WORD = regex.compile(r"(?<= )[a-z]{4,9}(?= )")
_SPELLED = regex.compile(r"\b(?:[A-Z]{2,4}\b|(?:[A-Z]\.){2,3}(?= \p{Ll})|[ap]\.m\.(?= \p{Ll}))")
_NAME = regex.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,9}\b")
_A_YEAR = regex.compile(r"(?<=\s)(?:(?:19|20)[0-9]{2}|(?:last|this|next) year)(?=\s|[,.?!]\s)")
_YEARS = range(1500, 2100)
# Older text lacks these. `twenty twenty` looks like a repeat, so it is drawn most.
_RECENT_YEARS = (*range(2010, 2036), *[2020] * 10, *range(2021, 2027))
_DIGITS = "oh one two three four five six seven eight nine zero".split()  # noqa: SIM905
_DOMAINS = ("com", "com", "org", "net", "io", "edu", "gov", "co dot uk")
_UNITS = "ms kg mg ml km cm mm mph ppm rpm kHz GHz GB MB kW".split()  # noqa: SIM905
_RANKS = ("chief", "senior", "deputy", "executive", "assistant", "general", "managing")
_FIELDS = ("financial", "operating", "marketing", "technology", "product", "medical", "sales")
_POSTS = ("officer", "director", "manager", "vice president", "engineer")
# Sentences that carry a dictated value, inside which no mark belongs.
_TEMPLATES = (
    "You can reach us on {digits}.",
    "The reference is {digits}, if you want to write it down.",
    "Is that {digits}?",
    "Her extension is {digits}, and she is in until five.",
    "It ends in {digits}.",
    "Please ring {digits} before you set off.",
    "I was given the code {digits}, but it doesn't work.",
    "Account {digits} was closed last week.",
    "Send it to {email}.",
    "Have you tried {email}?",
    "It should come from {email}, so look out for that.",
    "Write to {email} and somebody will answer.",
    "There is more at {site}.",
    "Go to {site} and sign in.",
    "We moved everything to {site}, which is easier to remember.",
    "It came to about {measure}.",
    "We saw {measure} at first, and {measure} later on.",
    "Is {measure} enough for that?",
    "It is {email}.",
    "Her address is {email}, if you need it.",
    "We start at {hour}.",
    "Can you be there by {hour}, or is that too early?",
    "That was in {quarter}, before the change.",
    "The first half of {year} was slower than {year}.",
    "What do you expect for fiscal {year}?",
    "She is our {title}.",
    "With me today is the {title}, who will take your questions.",
    "He joined as {title} last spring.",
)


def as_spoken(text: str, language: Language, random: Random) -> str:
    """Spells out numbers and acronyms. In English it may also add a dictated value or a title."""
    if language.code == "en" and random.random() < 0.7:
        text = _A_YEAR.sub(lambda _: _recent_year(random), text)
    if language.spaced and language.code in CONVERTER_CLASSES:
        text = _NUMBER.sub(lambda match: _in_words(int(match[0]), language), text)
    if language.script == "Latin" and random.random() < 0.5:
        text = _SPELLED.sub(lambda match: " ".join(match[0].replace(".", "")), text)
    if language.code != "en":
        return text
    if random.random() < 0.3:
        text = _ACRONYM.sub(lambda _: _acronym(random), text)
        text = _PLURAL.sub(lambda _: _acronym(random), text, count=1)
    breaks = [match.start() for match in _SENTENCE_BREAK.finditer(text)]
    if breaks and random.random() < 0.6:
        place, names = random.choice(breaks), [name.lower() for name in _NAME.findall(text)]
        words = names if names and random.random() < 0.5 else _PLAIN_WORD.findall(text)
        text = f"{text[:place]} {_dictation(words, random)}{text[place:]}"
    return text


def _in_words(number: int, language: Language) -> str:
    kind = "year" if language.code == "en" and number in _YEARS else "cardinal"
    try:
        return str(num2words(number, lang=language.code, to=kind)).replace(",", "").lower()
    except (ArithmeticError, LookupError, TypeError, ValueError):
        # Some of the library's languages fail on some numbers.
        return str(number)


def _recent_year(random: Random) -> str:
    """Returns a year in one of the ways that English speakers say it."""
    opening = random.choices(("twenty", "two thousand", "two thousand and"), (6, 2, 1))[0]
    return f"{opening} {num2words(random.choice(_RECENT_YEARS) % 100)}"


def _acronym(random: Random) -> str:
    letters = [c for c in ascii_uppercase if c not in "AEIOUY" or random.random() < 0.3]
    return "".join(random.choices(letters, k=random.choice((2, 3, 3, 3, 4))))


def _dictation(words: list[str], random: Random) -> str:
    def name(joint: str) -> str:
        return joint.join(random.choices(words or ["home"], k=random.choice((1, 1, 2))))

    host = f"{name(' ')} dot {random.choice(_DOMAINS)}"
    title = " ".join(map(random.choice, (_RANKS, _FIELDS, _POSTS)))
    values = {
        "title": lambda: title.title() if random.random() < 0.8 else title,
        "hour": lambda: f"{random.choice(_DIGITS[1:-1])} {random.choice('ap')} m",
        "quarter": lambda: f"Q {random.choice(_DIGITS[1:5])}",
        "year": lambda: _recent_year(random),
        "digits": lambda: " ".join(random.choices(_DIGITS, k=random.randint(3, 11))),
        "email": lambda: f"{name(random.choice((' dot ', ' underscore ')))} at {host}",
        "site": lambda: random.choice((host, f"www dot {host}", f"{host} slash {name(' ')}")),
        "measure": lambda: f"{random.randint(2, 500)} {random.choice(_UNITS)}",
    }
    return regex.sub(r"\{(\w+)\}", lambda match: values[match[1]](), random.choice(_TEMPLATES))
