"""Judges whether an output keeps the first promise. It imports nothing from the product.

A text is cut into atoms (letters, digits, symbols, quotes) and the gaps between them, which hold
only spaces and marks. Atoms may change their case alone, and each gap is judged by itself.
"""

import re
import unicodedata

WIDE_MARKS = "，。？！：；、"
JOINS = "-'"
IN_ARMENIAN_WORDS = "՞՜"
NEW_MARKS = set(",.?!:;،؟؛۔।։՝።፣፤፥፦፧\u037e¿¡․" + WIDE_MARKS + JOINS + IN_ARMENIAN_WORDS)
# Marks that people type and a restorer never adds.
_MARKS = NEW_MARKS | set("…⋯．｡､﹐﹑﹔﹕﹖﹗⁇⁈‽‼⁉॥")
_SPACES = " \u00a0\u202f\u2009\u3000"
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "IDEOGRAPHIC", "HANGZHOU")
_TURKIC = ("tr", "az")
_CONTRACTING = ("en", "fr", "it", "ca")


def damage(source, output, lang=None, replace=False):
    """What the output did to the source beyond marks and case, in words; empty if nothing.

    With no `lang`, Turkish rules pass only in a source with Turkish letters, and the rules of
    any other language pass.
    """
    if lang is None and re.search("[çğıöşüİÇĞÖŞÜ]", unicodedata.normalize("NFC", source)):
        lang = "any"
    (old_atoms, old_gaps), (new_atoms, new_gaps) = _cut(source), _cut(output)
    for old, new in zip(old_atoms, new_atoms, strict=False):
        if not _same_letter(old, new, lang):
            return [f"{old!r} became {new!r}"]
    if len(old_atoms) != len(new_atoms):
        return [f"{len(old_atoms)} characters became {len(new_atoms)}"]
    places = zip(["", *old_atoms], old_gaps, new_gaps, [*old_atoms, ""], strict=True)
    return [
        f"{fault}: {left + old + right!r} became {left + new + right!r}"
        for left, old, new, right in places
        if old != new and (fault := _gap_fault(left, old, new, right, lang, replace))
    ]


def _cut(text):
    atoms, gaps = [], [""]
    for at, character in enumerate(text):
        is_emoji = text[at + 1 : at + 2] == "\ufe0f" and character in "‼⁉"
        if character.isspace() or (character in _MARKS and not is_emoji):
            gaps[-1] += character
        elif unicodedata.combining(character) and atoms and not gaps[-1] and atoms[-1].isalpha():
            atoms[-1] += character
        else:
            atoms.append(character)
            gaps.append("")
    return [unicodedata.normalize("NFC", atom) for atom in atoms], gaps


def _same_letter(old, new, lang):
    if old == new or (old, new) in {("İ", "i"), ("i\u0307", "İ"), ("ẞ", "ß")}:
        return True
    if (old, new) in {("i", "İ"), ("ı", "I"), ("I", "ı")}:
        return lang in (*_TURKIC, "any")
    if old == "İ":
        return False
    if {old[0], new[0]} == {"Σ", "ς"} and old[1:] == new[1:]:
        return True
    if unicodedata.name(new[0], "").startswith("GEORGIAN MTAVRULI"):
        return False
    old, new = (unicodedata.normalize("NFD", atom) for atom in (old, new))
    small, capital = (old, new) if old == old.lower() else (new, old)
    return len(old) == len(new) and capital.lower() == small and capital in _capitals(small)


def _capitals(small):
    return small.upper(), small.title()


def _gap_fault(left, old, new, right, lang, replace):
    old_marks, new_marks = ([c for c in gap if not c.isspace()] for gap in (old, new))
    if not replace and not _is_within(old_marks, new_marks):
        return "a mark was lost"
    if not set(new_marks) - set(old_marks) <= NEW_MARKS:
        return "an unknown mark was added"
    if _line_breaks(old) != _line_breaks(new):
        return "a line break or a tab changed"
    if _is_spaced_letter(left) and _is_spaced_letter(right):
        if not old and new not in _inside_words(lang):
            return "a word was split"
        stands_for_space = new in JOINS or any(mark in new for mark in WIDE_MARKS)
        if old and not (new and (stands_for_space or _spaces(new) or not _spaces(old))):
            return "two words were glued"
    if replace and old_marks:
        return None
    gained = _spaces(new) - _spaces(old)
    if gained > (lang in ("fr", "any", None) and re.search(rf"[{_SPACES}][?!:;]", new) is not None):
        return "a space was added"
    if -gained > len(new_marks) - len(old_marks):
        return "a space was lost"
    return None


def _inside_words(lang):
    apostrophe = ("'",) if lang in (*_TURKIC, *_CONTRACTING, "any", None) else ()
    return apostrophe + (tuple(IN_ARMENIAN_WORDS) if lang in ("hy", "any", None) else ())


def _is_within(few, many):
    rest = iter(many)
    return all(item in rest for item in few)


def _spaces(gap):
    return sum(character.isspace() for character in gap)


def _line_breaks(gap):
    return [character for character in gap if character.isspace() and character not in _SPACES]


def _is_spaced_letter(atom):
    return atom[:1].isalnum() and not unicodedata.name(atom[0], "CJK").startswith(_UNSPACED)
