"""The heads that turn an encoder's states into a row of scores for each word."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from virgule.models.config import ModelConfig
from virgule.text.labels import COLUMNS
from virgule.training.tasks import TASKS

# Its probability is exactly 0, so the class is never chosen and gets no gradient.
_NEVER = -1e4


class Head(nn.Module):
    """A linear layer over each word's last token."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.outer = nn.Linear(features, COLUMNS)

    def forward(self, states: Tensor, attention: Tensor, positions: Tensor) -> Tensor:
        scores: Tensor = self.outer(self.features(states, attention, positions))
        return scores

    def features(self, states: Tensor, attention: Tensor, positions: Tensor) -> Tensor:
        return states.flatten(0, 1).index_select(0, positions[:, 1])


class MlpHead(Head):
    """Two layers over a word's first token, its last token and the next token."""

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__(width)
        self.inner = nn.Linear(3 * hidden, width)

    def features(self, states: Tensor, attention: Tensor, positions: Tensor) -> Tensor:
        tokens = states.flatten(0, 1).index_select(0, positions.flatten())
        return nn.functional.gelu(self.inner(tokens.view(-1, self.inner.in_features)))


class BiLstmHead(Head):
    def __init__(self, hidden: int, width: int) -> None:
        super().__init__(2 * width)
        self.lstm = nn.LSTM(hidden, width, batch_first=True, bidirectional=True)

    def features(self, states: Tensor, attention: Tensor, positions: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):
            states = states.float()
            if attention.all():
                return super().features(self.lstm(states)[0], attention, positions)
            # The backward direction must start at the last real token, as it does in use.
            packed = pack_padded_sequence(states, attention.sum(1).cpu(), True, False)
            read, _ = pad_packed_sequence(self.lstm(packed)[0], True, total_length=states.shape[1])
            return super().features(read, attention, positions)


def new_head(config: ModelConfig, hidden: int) -> Head:
    kind = {"mlp": MlpHead, "bilstm": BiLstmHead}.get(config.head)
    head: Head = kind(hidden, config.head_width) if kind else Head(hidden)
    head.outer.bias.data[TASKS[config.task].unused_columns] = _NEVER
    return head
