"""The rate of `virgule batch` on short rows against its rate on one long text, as a table."""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from measure import bare_words, hardware, print_row, rows_of, seconds_of

from virgule.batch.job import BatchJob
from virgule.batch.worker import Worker
from virgule.tools.threads import usable_cores

_ROW_WORDS = (40, 20, 10, 5)
_ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English text, as for `virgule evaluate`")
    parser.add_argument("--words", type=int, default=4000, help="in each file")
    parser.add_argument("--threads", type=int, default=usable_cores())
    options = parser.parse_args()
    words = bare_words(options.reference, options.words)
    files = {f"{length}.jsonl": length for length in (len(words), *_ROW_WORDS)}
    seconds: dict[int, list[float]] = {length: [] for length in files.values()}
    with tempfile.TemporaryDirectory() as folder:
        job = BatchJob(Path(folder), tuple(files), Path(folder) / "out")
        worker = Worker(job, options.threads)
        for name, length in files.items():
            rows = (json.dumps({"text": text}) + "\n" for text in rows_of(words, length))
            (job.root / name).write_text("".join(rows))

        def restore(name: str) -> None:
            for shard in job.shards(name, ()):
                worker.process(shard)

        # The lengths take turns, so that a change in the machine's load falls on all of them.
        for _ in range(_ROUNDS):
            for name, length in files.items():
                seconds[length].append(seconds_of(partial(restore, name)))
    print(f"{hardware()}; {options.threads} threads, language detected, start-up left out\n")
    print_row("Words in a row", "Words/s", "Of one long text's rate", heading=True)
    for length, times in seconds.items():
        share = median(seconds[len(words)]) / median(times)
        print_row(f"{length:,}", f"{len(words) / median(times):,.0f}", f"{share:.0%}")


if __name__ == "__main__":
    main()
