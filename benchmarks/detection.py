"""How well the language is told from bare text: in short rows, long texts and mixed texts."""

import argparse
import random
import time
from pathlib import Path
from statistics import mean

import regex
from measure import print_row

from virgule.evaluation.corpora import read_documents
from virgule.languages.detect import Stretch, find_stretches

# A word, or two characters where a language has no spaces.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{1,2}|[\p{L}\p{M}\p{N}'’]+")
_UNSPACED = ("zh", "ja")
_TWINS = {"bs": "hr", "sr": "hr", "ms": "id"}


class Sampler:
    """Draws runs of bare words from a folder of `LANG/SOURCE.SPLIT.jsonl.gz` files."""

    def __init__(self, corpus: Path, split: str) -> None:
        self.random = random.Random(0)
        self.sources: dict[str, list[list[str]]] = {}
        for path in sorted(corpus.glob(f"??/*.{split}.jsonl.gz")):
            text = " ".join(read_documents(path))[:60_000]
            if path.parent.name in ("tr", "az"):
                text = text.replace("I", "ı")
            words = _WORD.findall(text.replace("İ", "i").lower())
            self.sources.setdefault(path.parent.name, []).append(words)

    def draw(self, code: str, count: int) -> str:
        words = self.random.choice(self.sources[code])
        start = self.random.randrange(max(len(words) - count, 1))
        return ("" if code in _UNSPACED else " ").join(words[start : start + count])


def is_in(stretch: Stretch, code: str) -> bool:
    return _TWINS.get(stretch.language.code, stretch.language.code) == _TWINS.get(code, code)


def single_language_row(sampler: Sampler, length: int, samples: int) -> list[str]:
    found = [
        (code, find_stretches(sampler.draw(code, length)))
        for code in sampler.sources
        for _ in range(samples * (10 if code in ("en", "tr") else 1))
    ]
    right = {code: [] for code in sampler.sources}
    for code, stretches in found:
        right[code].append(all(is_in(stretch, code) for stretch in stretches))
    shares = [
        mean(map(mean, right.values())),
        mean(right["en"]),
        mean(right["tr"]),
        mean(not all(s.sure for s in stretches) for _, stretches in found),
        mean(any(s.sure and not is_in(s, code) for s in stretches) for code, stretches in found),
        mean(all(is_in(s, "en") for s in stretches) for code, stretches in found if code != "en"),
        mean(
            any(s.language.dotted_i for s in stretches)
            for code, stretches in found
            if code not in ("tr", "az")
        ),
    ]
    return [str(length), *(f"{share:.1%}" for share in shares)]


def mixed_share(sampler: Sampler, length: int, separator: str, samples: int) -> float:
    """The share of characters in the right language, where English stands on both sides."""
    shares = []
    for code in [code for code in sampler.sources if code != "en"] * samples:
        parts = [(part, sampler.draw(part, length) + separator) for part in ("en", code, "en")]
        truth = [part for part, text in parts for _ in text]
        stretches = find_stretches("".join(text for _, text in parts))
        stops = [*(stretch.start for stretch in stretches[1:]), len(truth)]
        pairs = zip(stretches, stops, strict=True)
        right = sum(is_in(s, part) for s, stop in pairs for part in truth[s.start : stop])
        shares.append(right / len(truth))
    return mean(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of LANG/SOURCE.SPLIT.jsonl.gz")
    parser.add_argument("--split", default="test")
    parser.add_argument("--samples", type=int, default=40, help="of each language and length")
    options = parser.parse_args()
    sampler = Sampler(options.corpus, options.split)
    right = (f"Right, mean of {len(sampler.sources)} languages", "English", "Turkish")
    wrong = ("Called unsure", "Wrong and sure", "Another language read as English")
    print_row("Words", *right, *wrong, "Turkish letter rules on another language", heading=True)
    for length in (1, 2, 3, 6, 12):
        print_row(*single_language_row(sampler, length, options.samples))
    print_row(*single_language_row(sampler, 500, max(options.samples // 10, 1)))
    print()
    print_row(
        "Words in each part", "Right, in paragraphs", "In lines", "Run together", heading=True
    )
    for length in (10, 25, 60):
        shares = (mixed_share(sampler, length, gap, 2) for gap in ("\n\n", "\n", " "))
        print_row(length, *(f"{share:.1%}" for share in shares))
    for length, count in ((10, 2000), (20_000, 1)):
        texts = [sampler.draw("en", length) for _ in range(count)]
        started = time.process_time()
        for text in texts:
            find_stretches(text)
        rate = sum(len(text.split()) for text in texts) / (time.process_time() - started)
        print(f"\nTexts of up to {length:,} words: {rate:,.0f} words/s")


if __name__ == "__main__":
    main()
