"""What the benchmark scripts share."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import virgule
from virgule.evaluation.references import read_references
from virgule.models.sizes import SIZES
from virgule.tools.threads import usable_cores

VIRGULE = [sys.executable, "-m", "virgule"]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {usable_cores()} cores"


def named_restorer(name: str, model: str | None = None) -> virgule.Restorer:
    """Loads the size `name` of `model`, or else the shipped model of that name."""
    return virgule.Restorer(model, name) if name in SIZES else virgule.Restorer(name)


def bare_words(reference: Path, count: int) -> list[str]:
    """That many words of a punctuated reference, stripped, going round if it is short."""
    words = [word for document in read_references(reference) for word in document.bare.split()]
    return list(islice(cycle(words), count))


def rows_of(words: list[str], length: int) -> list[str]:
    return [" ".join(words[start : start + length]) for start in range(0, len(words), length)]


def print_row(*cells: object, heading: bool = False) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if heading:
        print("|---" * len(cells) + "|")


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run_command(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak resident megabytes of one `virgule` command, on Linux."""
    # An installed package has its bytecode, so a checkout may keep its own.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    process = subprocess.Popen([*VIRGULE, *arguments], stdout=subprocess.DEVNULL, env=environment)
    status = Path(f"/proc/{process.pid}/status")
    peak = 0.0
    # The kernel's own figure for a child starts from this process's peak, so it is polled.
    while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = int(line.split()[1]) * 1024 / 1e6
        time.sleep(0.01)
    if process.wait():
        raise SystemExit(f"virgule {arguments[0]} failed")
    return time.perf_counter() - started, peak


def restore_cost(words: list[str], *options: str) -> tuple[float, float]:
    """Seconds and peak megabytes of `virgule restore` on these words, as one paragraph."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text(" ".join(words), encoding="utf-8")
        return run_command("restore", path, *options)
