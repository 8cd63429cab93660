"""How a user wants an input written, and whether the input suits that."""

from dataclasses import dataclass, field

from virgule.errors import InputError
from virgule.formats.errors import OptionError
from virgule.formats.format import Format
from virgule.formats.plain import CLAUSES, SENTENCES, TEXT
from virgule.formats.registry import output_format
from virgule.formats.source import InputFile
from virgule.formats.subtitles.layout import CueLayout
from virgule.formats.subtitles.reading import Subtitles


@dataclass(frozen=True)
class Conversion:
    """The arguments of `Transcript.render`."""

    to: str | None = None
    resegment: bool = False
    layout: CueLayout = field(default_factory=CueLayout)
    times: bool = False

    def target(self, source: InputFile) -> Format:
        return source.format if self.to is None else output_format(self.to)

    def is_in_place(self, source: InputFile) -> bool:
        """Whether the output is the input's own file, with its text edited."""
        own = source.format
        return self.to in (None, own.name) and not self.resegment and own.edits_in_place

    def check(self, source: InputFile) -> None:
        """Needs no model, so that a mistake is told before a long text is restored.

        Raises:
            InputError: If the format is unknown, or the input or an option does not suit it.
        """
        name, target = source.name, self.target(source)
        if not source.decoded.text and source.speech is None:
            return  # An empty file has no format to disagree with.
        has_limits = self.layout != CueLayout()
        if (self.resegment or has_limits) and not (target.has_cues and target.write):
            message = f"{name}: new cues need an output format such as srt, vtt or ass"
            raise OptionError(message, "to", "srt")
        keeps_cues = isinstance(source.speech, Subtitles) and not self.resegment
        if has_limits and keeps_cues:
            message = f"{name}: limits on cues apply only when they are cut anew"
            raise OptionError(message, "resegment")
        if self.times and self.to not in (TEXT.name, SENTENCES.name, CLAUSES.name):
            message = f"{name}: times go only before the lines of txt, sentences or clauses"
            raise OptionError(message, "to", "sentences")
        if target.has_cues and not self.is_in_place(source):
            _check_timed(source, keeps_cues)


def _check_timed(source: InputFile, keeps_cues: bool) -> None:
    speech = source.speech
    if not keeps_cues and not (source.decoded if speech is None else speech).text.strip():
        return
    if speech is None or not (keeps_cues or speech.timeline):
        raise InputError(f"{source.name} has no times, which subtitles need")
    if speech.recordings > 1:
        raise InputError(
            f"{source.name} holds {speech.recordings} recordings, and a subtitle file "
            "is for one: split it by recording first"
        )
