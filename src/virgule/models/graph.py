"""Writes an encoder and its heads as ONNX, with no PyTorch.

A graph takes `embeddings` (windows, tokens, hidden) and `positions` (words, 3), which holds each
word's first token, last token and next token, counted through all the windows. It gives `scores`
(words, columns), and no window's scores depend on the others. A float32 graph takes one window,
since a GPU rounds differently for each size of batch.
"""

from pathlib import Path
from typing import Any

import numpy as np

from virgule.models.bert import Bert
from virgule.models.config import ModelConfig
from virgule.models.folder import graph_file
from virgule.models.modernbert import ModernBert
from virgule.models.nodes import FUSED, Graph
from virgule.models.weights import Floats, Weights
from virgule.tools.progress import Progress

# PyTorch has input, forget, cell, output; ONNX has input, output, forget, cell.
_ONNX_GATE_ORDER = (0, 3, 1, 2)


def can_write(architecture: dict[str, Any]) -> bool:
    """Returns whether this module supports the encoder that a `config.json` describes."""
    return Bert.supports(architecture) or ModernBert.supports(architecture)


class GraphWriter:
    """Writes an encoder's layers and heads as ONNX graphs, in int8 or float32."""

    def __init__(
        self, weights: Weights, architecture: dict[str, Any], config: ModelConfig, quantized: bool
    ) -> None:
        self._config, self._hidden = config, architecture["hidden_size"]
        self._graph = Graph(weights, self._hidden, quantized)
        kind = Bert if Bert.supports(architecture) else ModernBert
        self.encoder: Bert | ModernBert = kind(self._graph, architecture, config)

    def write(self, folder: Path, progress: Progress) -> None:
        """Writes a graph for each size, as the layer that its head reads is reached."""
        graph, states, depths = self._graph, self.encoder.embed(), self._config.depths
        for layer in range(max(depths.values())):
            states = self.encoder.layer(states, layer)
            for size in (size for size, depth in depths.items() if depth == layer + 1):
                with graph.branch():
                    features = self._features(
                        self.encoder.output(states, layer + 1), f"heads.{size}"
                    )
                    graph.float_linear(features, f"heads.{size}.outer")
                    (folder / graph_file(size)).write_bytes(graph.serialized())
            progress((layer + 1) / max(depths.values()))

    def _features(self, states: str, prefix: str) -> str:
        """Adds the nodes that compute the input of a head's last layer, a row for each word."""
        graph, width = self._graph, self._hidden
        if self._config.head == "mlp":
            tokens = graph.node("Gather", graph.rows(states, width), "positions", axis=0)
            inner = graph.float_linear(graph.rows(tokens, 3 * width), f"{prefix}.inner")
            return graph.node("Gelu", inner, domain=FUSED)
        if self._config.head == "bilstm":
            states, width = self._bilstm(states, f"{prefix}.lstm"), 2 * self._config.head_width
        last = graph.node("Gather", "positions", np.array(1, np.int64), axis=1)
        return graph.node("Gather", graph.rows(states, width), last, axis=0)

    def _bilstm(self, states: str, prefix: str) -> str:
        graph = self._graph

        def both_ways(name: str) -> Floats:
            ways = [graph.weights[f"{prefix}.{name}_l0{way}"] for way in ("", "_reverse")]
            gates = np.split(np.stack(ways), 4, axis=1)
            return np.concatenate([gates[index] for index in _ONNX_GATE_ORDER], axis=1)

        read = graph.node(
            "LSTM",
            graph.node("Transpose", states, perm=[1, 0, 2]),
            both_ways("weight_ih"),
            both_ways("weight_hh"),
            np.concatenate([both_ways("bias_ih"), both_ways("bias_hh")], axis=1),
            direction="bidirectional",
            hidden_size=self._config.head_width,
        )
        # From tokens, directions and windows to windows, tokens and directions.
        return graph.node("Transpose", read, perm=[2, 0, 1, 3])
