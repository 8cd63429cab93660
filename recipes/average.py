"""Averages a trained adapter with an earlier one of the same run, or with the one it started from.

Training on new text costs a little on the old, and the average wins most of that back.
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from virgule.models.config import ADAPTER_FILE, FORMAT_VERSION, LEXICON_FILE, ModelConfig
from virgule.models.folder import COMPRESSED_EMBEDDINGS_FILE
from virgule.models.weights import read_adapter


def widened(name: str, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Gives `earlier` the ranks and labels that it lacks. Its new ranks add nothing."""
    whole = np.zeros_like(later) if name.endswith(".up") else later.copy()
    whole[tuple(map(slice, earlier.shape))] = earlier
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("later", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--share", type=float, default=0.5, help="of the earlier weights")
    options = parser.parse_args()
    earlier, later = (read_adapter(f / ADAPTER_FILE) for f in (options.earlier, options.later))
    for name, tensor in later.items():
        # Integers list the channels that pruning kept.
        if tensor.dtype.kind == "f":
            start = widened(name, earlier[name], tensor)
            mean = options.share * start + (1 - options.share) * tensor
            later[name] = mean.astype(np.float16)
    options.output.mkdir(parents=True)
    save_file(later, options.output / ADAPTER_FILE, {"format_version": str(FORMAT_VERSION)})
    shutil.copy(options.later / LEXICON_FILE, options.output)
    config = ModelConfig.load(options.later)
    if config.compressed_embeddings:
        shutil.copy(options.later / COMPRESSED_EMBEDDINGS_FILE, options.output)
    last = [replace(stage, averaged=options.share) for stage in config.stages[-1:]]
    replace(config, stages=[*config.stages[:-1], *last]).save(options.output)


if __name__ == "__main__":
    main()
