"""The time that a large glossary and language detection add to restoring a text."""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

from measure import bare_words, hardware, print_row

import virgule
from virgule.core.words import split_words
from virgule.languages.detect import find_stretches
from virgule.languages.table import get_language
from virgule.steps.glossary import Glossary


def processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def invented_terms(words: list[str], count: int) -> list[str]:
    """Names of one to three words, built from the text's own words so that many nearly match."""
    draw, vocabulary = random.Random(0), sorted(set(words))
    phrases = (" ".join(draw.choices(vocabulary, k=draw.randint(1, 3))) for _ in range(count))
    return [phrase.title() + draw.choice(["", "X", "Net", "Pro"]) for phrase in phrases]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English JSONL, as for `virgule evaluate`")
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--terms", type=int, default=10_000)
    options = parser.parse_args()
    bare = bare_words(options.reference, options.words)
    text, terms = " ".join(bare), invented_terms(bare, options.terms)
    restorer = virgule.Restorer(threads=1)
    restorer.restore(text[:500])
    words = split_words(text, get_language("en"))
    # Each step is timed alone, since the difference of two whole runs would drown in their noise.
    whole = processor_seconds(lambda: restorer.restore(text, "en"))
    steps = {
        f"Indexing and finding {len(terms):,} terms": lambda: Glossary(terms).find(words),
        "Detecting the language": lambda: find_stretches(text),
    }
    print(f"{hardware()}; {len(bare):,} words take {whole:.1f} s on one thread\n")
    print_row("Step", "Added time", heading=True)
    for name, step in steps.items():
        print_row(name, f"{processor_seconds(step) / whole:.1%}")


if __name__ == "__main__":
    main()
