"""The formats' names and suffixes. Light to import, for the command line's help."""

from typing import Literal

InputFormat = Literal[
    "txt", "srt", "vtt", "youtube", "whisper", "whisper.cpp", "vosk", "nemo", "ctm"
]
OutputFormat = Literal["txt", "sentences", "clauses", "json", "srt", "vtt"]

OUTPUT_SUFFIXES = {
    "txt": ".txt",
    "sentences": ".txt",
    "clauses": ".txt",
    "json": ".json",
    "srt": ".srt",
    "vtt": ".vtt",
}
INPUT_SUFFIXES = (".txt", ".text", ".srt", ".vtt", ".json", ".jsonl", ".ctm")
