"""Cuts a long run of tokens into overlapping windows of even length."""

import itertools
from dataclasses import dataclass

# Tokens of context that a word has on each side, at the least.
_CONTEXT = 10


@dataclass(frozen=True, slots=True)
class Window:
    seen: range
    """The tokens that the model reads."""
    owned: range
    """The tokens whose words take their scores from this window."""


def plan_windows(tokens: int, room: int) -> list[Window]:
    if tokens <= room:
        return [Window(range(tokens), range(tokens))]
    context = min(_CONTEXT, room // 4)
    inner = tokens - 2 * context
    count = -(-inner // (room - 2 * context))
    cuts = [0, *(context + inner * index // count for index in range(1, count)), tokens]
    return [
        Window(range(max(start - context, 0), min(stop + context, tokens)), range(start, stop))
        for start, stop in itertools.pairwise(cuts)
    ]
