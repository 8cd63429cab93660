"""The layers of a ModernBERT encoder (Warner et al. 2024), as ONNX nodes."""

from typing import Any

import numpy as np

from virgule.models.config import ModelConfig
from virgule.models.nodes import FUSED, Graph

_GLOBAL, _LOCAL = "full_attention", "sliding_attention"
_MASKED = np.float32(-1e9)


class ModernBert:
    """Adds a ModernBERT encoder to a graph."""

    word_embeddings = "encoder.embeddings.tok_embeddings.weight"

    def __init__(self, graph: Graph, architecture: dict[str, Any], config: ModelConfig) -> None:
        self._graph, self._architecture, self._config = graph, architecture, config
        self._heads, self._kinds = architecture["num_attention_heads"], _layer_kinds(architecture)
        positions = np.arange(config.window)
        head_size = architecture["hidden_size"] // self._heads
        exponents = np.arange(0, head_size, 2) / head_size
        self._rotations = {}
        for kind, settings in _rotary_settings(architecture).items():
            angles = np.outer(positions, settings["rope_theta"] ** -exponents)
            self._rotations[kind] = [
                graph.constant(f(angles).astype(np.float32)) for f in (np.cos, np.sin)
            ]
        is_far = abs(positions - positions[:, None]) > architecture["local_attention"] // 2
        self._local_mask = graph.for_each_token(is_far[None, None] * _MASKED, 2, 3)

    @staticmethod
    def supports(architecture: dict[str, Any]) -> bool:
        return (
            architecture.get("model_type") == "modernbert"
            and architecture.get("hidden_activation", "gelu") == "gelu"
            and not any(architecture.get(f"{part}_bias") for part in ("attention", "mlp", "norm"))
            and not architecture.get("rope_scaling")
            and all(
                settings.get("rope_type", "default") == "default"
                for settings in _rotary_settings(architecture).values()
            )
        )

    def embed(self) -> str:
        return self._norm("embeddings", "encoder.embeddings.norm")

    def layer(self, states: str, index: int) -> str:
        graph, prefix = self._graph, f"encoder.layers.{index}"
        normed = self._norm(states, f"{prefix}.attn_norm") if index else states
        mixed = self._attention(self._linear(normed, f"{prefix}.attn.Wqkv"), self._kinds[index])
        states = graph.residual(self._linear(mixed, f"{prefix}.attn.Wo"), states)
        normed = self._norm(states, f"{prefix}.mlp_norm")
        inner, gate = graph.split(self._linear(normed, f"{prefix}.mlp.Wi"), 2)
        gated = graph.node("Mul", graph.gelu(inner), gate)
        return graph.residual(self._linear(gated, f"{prefix}.mlp.Wo", per_token=True), states)

    def output(self, states: str, depth: int) -> str:
        """Returns what a head reads of the states after `depth` layers."""
        is_normed = self._config.normed_heads or depth == len(self._kinds)
        return self._norm(states, "encoder.final_norm") if is_normed else states

    def _attention(self, projected: str, kind: str) -> str:
        graph, options = self._graph, {"domain": FUSED, "num_heads": self._heads}
        queries, keys, values = graph.split(projected, 3)
        first_position = np.zeros(1, np.int64)
        queries, keys = (
            graph.node("RotaryEmbedding", each, first_position, *self._rotations[kind], **options)
            for each in (queries, keys)
        )
        mask = ("", "", self._local_mask) if kind == _LOCAL else ()
        return graph.node("MultiHeadAttention", queries, keys, values, *mask, **options)

    def _linear(self, inputs: str, name: str, *, per_token: bool = False) -> str:
        return self._graph.linear(inputs, name, per_token=per_token, has_bias=False)

    def _norm(self, inputs: str, name: str) -> str:
        gain, epsilon = self._graph.weights[f"{name}.weight"], self._architecture["norm_eps"]
        return self._graph.node("LayerNormalization", inputs, gain, epsilon=epsilon)


# Version 5 of transformers names these settings in another way than the published files do.


def _layer_kinds(architecture: dict[str, Any]) -> list[str]:
    every = architecture.get("global_attn_every_n_layers", 3)
    layers = range(architecture["num_hidden_layers"])
    return architecture.get("layer_types") or [_LOCAL if n % every else _GLOBAL for n in layers]


def _rotary_settings(architecture: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return architecture.get("rope_parameters") or {
        _GLOBAL: {"rope_theta": architecture.get("global_rope_theta", 160_000.0)},
        _LOCAL: {"rope_theta": architecture.get("local_rope_theta", 10_000.0)},
    }
