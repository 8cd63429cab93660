"""The layers of BERT and RoBERTa encoders, as ONNX nodes."""

from typing import Any

from virgule.models.config import ModelConfig
from virgule.models.nodes import FUSED, Graph

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")


class Bert:
    """Adds a BERT-shaped encoder to a graph."""

    word_embeddings = "encoder.embeddings.word_embeddings.weight"

    def __init__(self, graph: Graph, architecture: dict[str, Any], config: ModelConfig) -> None:
        self._graph, self._architecture, self._window = graph, architecture, config.window

    @staticmethod
    def supports(architecture: dict[str, Any]) -> bool:
        return (
            architecture.get("model_type") in ("bert", *_ROBERTAS)
            and architecture.get("hidden_act", "gelu") == "gelu"
            and architecture.get("position_embedding_type", "absolute") == "absolute"
        )

    def embed(self) -> str:
        weights, prefix = self._graph.weights, "encoder.embeddings"
        is_roberta = self._architecture["model_type"] in _ROBERTAS
        first = self._architecture.get("pad_token_id", 1) + 1 if is_roberta else 0
        table = weights[f"{prefix}.position_embeddings.weight"][first : first + self._window]
        table = table + weights[f"{prefix}.token_type_embeddings.weight"][0]
        placed = self._graph.for_each_token(table[None], 1)
        return self._add_and_norm("embeddings", placed, f"{prefix}.LayerNorm")

    def layer(self, states: str, index: int) -> str:
        graph, prefix = self._graph, f"encoder.encoder.layer.{index}"
        projections = [f"{prefix}.attention.self.{role}" for role in ("query", "key", "value")]
        parts = graph.split(graph.linear(states, *projections), 3)
        head_size = self._architecture["hidden_size"] // self._architecture["num_attention_heads"]
        heads = len(graph.weights[f"{projections[0]}.bias"]) // head_size
        mixed = graph.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        mixed = graph.linear(mixed, f"{prefix}.attention.output.dense")
        states = self._add_and_norm(mixed, states, f"{prefix}.attention.output.LayerNorm")
        inner = graph.gelu(graph.linear(states, f"{prefix}.intermediate.dense"))
        # Here a few tokens dwarf the rest; a scale for each removes most of int8's error.
        outer = graph.linear(inner, f"{prefix}.output.dense", per_token=True)
        return self._add_and_norm(outer, states, f"{prefix}.output.LayerNorm")

    def output(self, states: str, depth: int) -> str:
        """Returns what a head reads of the states after `depth` layers."""
        return states

    def _add_and_norm(self, inputs: str, skip: str, name: str) -> str:
        graph, epsilon = self._graph, self._architecture.get("layer_norm_eps", 1e-12)
        gain, bias = graph.weights[f"{name}.weight"], graph.weights[f"{name}.bias"]
        total = graph.residual(inputs, skip)
        return graph.node("LayerNormalization", total, gain, bias, epsilon=epsilon)
