"""How readable new cues are, on recorded speech with its true punctuation."""

import argparse
import gzip
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import srt
from measure import print_row

import virgule

_FAST, _BRIEF = 20, 1.0
_COLUMNS = (
    "Source",
    "Cues",
    f"Over {_FAST} a second, speed ignored",
    f"Over {_FAST} a second",
    f"Under {_BRIEF:g} s",
    "Shortest, s",
    "End at a mark",
)


def recordings(path: Path, budget: int) -> Iterator[list[tuple[object, ...]]]:
    """A stretch from the middle of each recording, about `budget` words in all."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line)["words"] for line in lines]
    share = max(budget // len(rows), 500)
    for words in rows:
        start = max(len(words) - share, 0) // 2
        stretch = words[start : start + share]
        if budget > 0 and any(word[1] is not None for word in stretch):
            yield [tuple(word) for word in stretch]
            budget -= len(stretch)


def seconds(cue: srt.Subtitle) -> float:
    return (cue.end - cue.start).total_seconds()


def share_too_fast(cues: list[srt.Subtitle]) -> float:
    return mean(len(cue.content) > _FAST * seconds(cue) + 1e-6 for cue in cues)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds LANG-SOURCE.SPLIT.jsonl.gz")
    parser.add_argument("--split", default="test")
    parser.add_argument("--words", type=int, default=3000, help="of each source")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    restorer = virgule.Restorer(threads=options.threads)
    print_row(*_COLUMNS, heading=True)
    for path in sorted(options.folder.glob(f"*.{options.split}.jsonl.gz")):
        lang = path.name.partition("-")[0].replace("pcm", "en")
        cues, unpaced = [], []
        for words in recordings(path, options.words):
            transcript = virgule.restore_words(words, lang, restorer=restorer)
            cues += srt.parse(transcript.render("srt"))
            layout = virgule.CueLayout(reading_speed=1000)
            unpaced += srt.parse(transcript.render("srt", layout=layout))
        print_row(
            path.name.partition(".")[0],
            len(cues),
            f"{share_too_fast(unpaced):.0%}",
            f"{share_too_fast(cues):.0%}",
            f"{mean(seconds(cue) < _BRIEF for cue in cues):.0%}",
            f"{min(map(seconds, cues)):.2f}",
            f"{mean(not cue.content[-1].isalnum() for cue in cues):.0%}",
        )


if __name__ == "__main__":
    main()
