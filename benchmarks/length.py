"""Time and memory of `virgule restore` on one very long paragraph, and on a tenth of it."""

import argparse
from pathlib import Path

from measure import bare_words, hardware, print_row, restore_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="Punctuated text to take the words from.")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--size", default="small")
    parser.add_argument("--model", help="A model folder. Default: Virgule's own.")
    arguments = parser.parse_args()
    model = ["--size", arguments.size, *(["--model", arguments.model] if arguments.model else [])]

    def measure(count: int) -> tuple[float, float]:
        return restore_cost(bare_words(arguments.reference, count), *model)

    measure(10)  # Builds the model, if it is not in the cache.
    start_seconds, start_megabytes = measure(10)
    print(f"Size `{arguments.size}` on {hardware()}\n")
    titles = ("Words", "Seconds", "Words a second, after the start", "Peak MB", "Bytes a word")
    print_row(*titles, heading=True)
    for count in (arguments.words // 10, arguments.words):
        seconds, megabytes = measure(count)
        rate, size = count / (seconds - start_seconds), 1e6 * (megabytes - start_megabytes) / count
        print_row(*(f"{value:,.0f}" for value in (count, seconds, rate, megabytes, size)))


if __name__ == "__main__":
    main()
