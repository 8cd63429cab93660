"""The text files of Kaldi and NIST: `text`, TRN, STM and CTM. Only their words are speech."""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from virgule.core.lines import Line, split_lines
from virgule.formats.errors import FormatError
from virgule.formats.format import Content, Format
from virgule.formats.recognizers.pieces import Piece
from virgule.formats.speech.excerpt import Excerpt
from virgule.formats.speech.speech import Speech

_SECONDS = r"[0-9]{0,9}[.,][0-9]{1,20}(?:[eE]-[0-9]{1,2})?|[0-9]{1,9}"
_CTM_ROW = regex.compile(
    rf"\s*(?P<recording>\S+)\s+(?P<channel>\S+)\s+(?P<start>{_SECONDS})\s+(?P<length>{_SECONDS})"
    r"\s+(?P<text>\S+)(?:\s+\S+){0,2}?(?:(?<=(?:\S+\s+){6}\S+)\s+(?P<speaker>\S+))?\s*"
)
_STM_ROW = regex.compile(
    r"\s*(?P<recording>\S+)\s+(?P<channel>\S+)\s+(?![0-9]*[.,][0-9]+\s)(?P<speaker>\S+)"
    rf"\s+(?P<start>{_SECONDS})\s+(?P<end>{_SECONDS})"
    r"(?:\s++<(?:[^<>\s]*,[^<>\s]*|NA|[Oo])>)?(?P<text>\s.*|)"
)
_TEXT_ROW = regex.compile(r"\s*(?P<id>\S+)(?P<text>.*)")
_TRN_ROW = regex.compile(r"(?P<text>.*)(?<!\S)\((?P<id>[^\s()]+)\)\s*")
_AUDIO_FILE = regex.compile(r"(?i)\S+\.(?:wav|flac|mp3|m4a|ogg|opus|sph)")
_UTTERANCE_ID = regex.compile(
    r"(?=.*\d)(?=.*[A-Za-z_]|.*-.*-|\d{6})\w[\w.\-/]{2,200}(?<=\w)", regex.A
)
_SURE_ID = regex.compile(r"(?!\d{4}-\d\d-\d\d)(?=.*\d{4})(?:.*_.*|.*-.*-.*|utt.*)|utt\D?\d+")
_DIGITS = regex.compile(r"\d+")
_SILENCE = regex.compile(
    r"(?i)!sil|<(?:eps|sil|/?s)>|\[sil(?:ence)?\]|ignore_time_segment_in_scoring"
)
_NOBODY = {None, "NA", "<NA>", "unknown"}
_SAMPLE_ROWS = 20


def _rows(text: str) -> Iterator[Line]:
    lines = split_lines(text)
    return (line for line in lines if not line.blank and not line.text.lstrip().startswith(";;"))


def _first_rows(content: Content) -> list[str]:
    return [line.text for line in islice(_rows(content.head), _SAMPLE_ROWS)]


def _is_ctm(content: Content) -> bool:
    row = _CTM_ROW.fullmatch(next(iter(_first_rows(content)), ""))
    # Whole numbers alone could be a line of prose.
    return row is not None and not (row["start"] + row["length"]).isdigit()


def _is_stm(content: Content) -> bool:
    rows = [_STM_ROW.fullmatch(text) for text in _first_rows(content)[:3]]
    timed = [row for row in rows if row and _seconds(row["start"]) <= _seconds(row["end"])]
    fractions = any(not (row["start"] + row["end"]).isdigit() for row in timed)
    # One line of prose may hold two numbers; a recording's name or a label shows more.
    named = len(timed) > 1 or any(len(row["channel"]) == 1 for row in timed)
    return len(timed) == len(rows) and fractions and named


def _is_text(content: Content) -> bool:
    return _are_ids([text.split()[0] for text in _first_rows(content) if text.split()])


def _is_trn(content: Content) -> bool:
    rows = [_TRN_ROW.fullmatch(text) for text in _first_rows(content)]
    return all(rows) and _are_ids([row["id"] for row in rows if row])


def _are_ids(ids: list[str]) -> bool:
    """Whether they name audio files, or each is an id of its own and they are built alike."""
    if len(ids) > 1 and all(map(_AUDIO_FILE.fullmatch, ids)):
        return True
    if not ids or len(set(ids)) < len(ids) or not all(map(_UTTERANCE_ID.fullmatch, ids)):
        return False
    patterns = {_DIGITS.sub("0", each) for each in ids}
    numbered_alike = len(patterns) < len(ids) or (len(ids) > 2 and len(set(map(len, ids))) == 1)
    return numbered_alike or all(map(_SURE_ID.fullmatch, ids))


def _read_text(content: Content) -> Speech:
    return _say_utterances(content, _TEXT_ROW, "an utterance's id, then its words")


def _read_trn(content: Content) -> Speech:
    return _say_utterances(content, _TRN_ROW, "an utterance's words, then its id in parentheses")


def _say_utterances(content: Content, pattern: "regex.Pattern[str]", expected: str) -> Speech:
    speech = Speech(content.text)
    rows = list(_matches(content, pattern, expected))
    speech.recordings = len(rows)
    for _, text in rows:
        speech.new_record()
        speech.say(text)
    return speech


def _read_stm(content: Content) -> Speech:
    expected = "recording, channel, speaker, start, end and words, with the times in seconds"
    rows = _matches(content, _STM_ROW, expected)
    return _say_tracks(
        Speech(content.text),
        ((row, Piece(text, _seconds(row["start"]), _seconds(row["end"]))) for row, text in rows),
    )


def _read_ctm(content: Content) -> Speech:
    expected = "recording, channel, start, duration and word, with the times in seconds"
    words = []
    for row, text in _matches(content, _CTM_ROW, expected):
        start = _seconds(row["start"])
        words.append((row, Piece(text, start, start + _seconds(row["length"]), is_word=True)))
    # The space that French puts before some marks would begin another column.
    return _say_tracks(Speech(content.text, lambda new, _: "".join(new.split())), words)


def _matches(
    content: Content, pattern: "regex.Pattern[str]", expected: str
) -> Iterator[tuple["regex.Match[str]", Excerpt]]:
    for line in _rows(content.text):
        row = pattern.fullmatch(line.text.rstrip("\x1a"))
        if row is None:
            raise FormatError(line.offset, f"expected {expected}")
        yield row, Excerpt.literal(row["text"], line.offset + row.start("text"))


def _say_tracks(speech: Speech, rows: Iterable[tuple["regex.Match[str]", Piece]]) -> Speech:
    tracks: dict[tuple[str, str], list[tuple[Piece, str | None]]] = {}
    for row, piece in rows:
        if not _SILENCE.fullmatch(piece.excerpt.text.strip()):
            speaker = None if row["speaker"] in _NOBODY else row["speaker"]
            tracks.setdefault((row["recording"], row["channel"]), []).append((piece, speaker))
    speech.recordings = len({recording for recording, _ in tracks}) or 1
    speech.channels = len({channel for _, channel in tracks}) or 1
    # Each channel is read whole, so that a word from the other side breaks no sentence.
    for (_, channel), pieces in tracks.items():
        speech.new_record(channel if len(tracks) > speech.recordings else None)
        for piece, speaker in sorted(pieces, key=lambda pair: pair[0].start or 0.0):
            speech.set_speaker(speaker)
            say = speech.say_word if piece.is_word else speech.say_timed
            say(piece.excerpt, piece.start, piece.end)
    return speech


def _seconds(field: str) -> float:
    return float(field.replace(",", "."))


STM = Format(name="stm", suffixes=(".stm",), recognizes=_is_stm, read=_read_stm)
CTM = Format(name="ctm", suffixes=(".ctm",), recognizes=_is_ctm, read=_read_ctm)
TRN = Format(name="trn", suffixes=(".trn",), recognizes=_is_trn, read=_read_trn)
TEXT = Format(name="kaldi", suffixes=(".txt",), recognizes=_is_text, read=_read_text)
