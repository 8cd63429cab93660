"""Each size's speed against the baseline, and its start-up. Needs the `train` extra."""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measure import (
    bare_words,
    hardware,
    named_restorer,
    print_row,
    restore_cost,
    rows_of,
    run_command,
    seconds_of,
)

from virgule.models.config import ModelConfig
from virgule.models.encoder import encoder_file
from virgule.models.pieces import library_tokenizer
from virgule.models.sizes import DEFAULT_MODEL, DEFAULT_SIZE, MULTILINGUAL, SIZES

_NAMES = [*SIZES, MULTILINGUAL]
_ROUNDS = 3
_STARTS = 5
_SAMPLE_WORDS = 3000
_BASELINE_WINDOW = 230


def baseline() -> Callable[[list[str]], None]:
    """FullStop's set-up: XLM-R large in float32 on PyTorch. Random weights take the same time."""
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaForTokenClassification

    tokenizer = library_tokenizer(encoder_file(ModelConfig.load(DEFAULT_MODEL), "tokenizer.json"))
    config = XLMRobertaConfig(
        vocab_size=250002,
        hidden_size=1024,
        num_hidden_layers=24,
        num_attention_heads=16,
        intermediate_size=4096,
        max_position_embeddings=514,
        num_labels=6,
    )
    model = XLMRobertaForTokenClassification(config).eval()

    @torch.inference_mode()
    def run(words: list[str]) -> None:
        for window in rows_of(words, _BASELINE_WINDOW):
            model(torch.tensor([tokenizer.encode(window).ids[:512]]))

    return run


def word_rates(words: list[str], sizes: list[str]) -> dict[str, float]:
    """Words a second for the baseline and for each size."""
    engines = {"baseline": (baseline(), words[: 4 * _BASELINE_WINDOW])}
    for size in sizes:
        restore = named_restorer(size).restore
        engines[size] = (lambda some, run=restore: run(" ".join(some)), words)
    for run, sample in engines.values():
        run(sample[:_BASELINE_WINDOW])
    rates: dict[str, list[float]] = {name: [] for name in engines}
    # In turns, so that a slow spell of the machine falls on all alike.
    for _ in range(_ROUNDS):
        for name, (run, sample) in engines.items():
            rates[name].append(len(sample) / seconds_of(lambda r=run, s=sample: r(s)))
    return {name: median(found) for name, found in rates.items()}


def start_cost(words: list[str], size: str) -> tuple[float, float]:
    """The median seconds and peak megabytes of `virgule restore` on ten of the words."""
    option = "--size" if size in SIZES else "--model"
    costs = [restore_cost(words[:10], option, size) for _ in range(_STARTS)]
    seconds, peaks = zip(*costs, strict=True)
    return median(seconds), median(peaks)


def compare_sizes(words: list[str], sizes: list[str]) -> None:
    rates = word_rates(words, list(dict.fromkeys([*sizes, DEFAULT_SIZE])))
    titles = ("Words/s", "Against the baseline", "Against `base`", "Cached start", "Its memory")
    print_row("", *titles, heading=True)
    print_row("baseline", f"{rates['baseline']:,.0f}", "", "", "", "")
    for size in sizes:
        seconds, peak = start_cost(words, size)
        print_row(
            f"`{size}`",
            f"{rates[size]:,.0f}",
            f"{rates[size] / rates['baseline']:.1f}×",
            f"{rates[size] / rates[DEFAULT_SIZE]:.2f}×",
            f"{seconds:.2f} s",
            f"{peak:.0f} MB",
        )
    print(f"\n`--help` takes {median(run_command('--help')[0] for _ in range(_STARTS)):.2f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English text, as for `virgule evaluate`")
    parser.add_argument("--sizes", nargs="+", choices=_NAMES)
    options = parser.parse_args()
    words = bare_words(options.reference, _SAMPLE_WORDS)
    print(f"{hardware()}\n")
    compare_sizes(words, options.sizes or _NAMES)


if __name__ == "__main__":
    main()
