"""The wheel's size, and what the first run of `small` costs in an empty home. For Linux."""

import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import hardware, print_row, restore_cost

_ROOT = Path(__file__).parents[1]
_TEXT = "the kettle is on do you want some tea"


def wheel_megabytes(folder: Path) -> tuple[float, float]:
    """The wheel's size, and that of its largest file when unpacked."""
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", folder, _ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        return wheel.stat().st_size / 1e6, max(f.file_size for f in archive.infolist()) / 1e6


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        wheel, largest = wheel_megabytes(Path(home, "wheel"))
        caches = dict.fromkeys(("HOME", "VIRGULE_CACHE", "HF_HOME", "HF_HUB_CACHE"), home)
        os.environ |= caches | {"HF_HUB_OFFLINE": "1"}
        before = children_seconds()
        _, peak = restore_cost(_TEXT.split(), "--size", "small")
        seconds = children_seconds() - before
    print(f"{hardware()}\n")
    print_row("With no download", "Cost", heading=True)
    print_row("The wheel", f"{wheel:.1f} MB")
    print_row("Its largest file, unpacked", f"{largest:.1f} MB")
    print_row("The first run of `small`, processor time", f"{seconds:.1f} s")
    print_row("The first run of `small`, memory", f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
