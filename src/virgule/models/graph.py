"""Writes a BERT-family encoder and its heads as ONNX, with no PyTorch.

A graph takes `embeddings` (windows, tokens, hidden) and `positions` (words, 3), which holds each
word's first token, last token and next token, counted through all the windows. It gives `scores`
(words, columns), and no window's scores depend on the others. A float32 graph takes one window,
since a GPU rounds differently for each size of batch.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

from virgule.models.config import ModelConfig
from virgule.models.folder import graph_file
from virgule.models.quantize import quantize_smoothed
from virgule.models.weights import Floats, Weights
from virgule.tools.progress import Progress

_FUSED = "com.microsoft"
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
# PyTorch has input, forget, cell, output; ONNX has input, output, forget, cell.
_ONNX_GATE_ORDER = (0, 3, 1, 2)


def can_write(architecture: dict[str, Any]) -> bool:
    """Returns whether this module supports the encoder that a `config.json` describes."""
    return (
        architecture.get("model_type") in ("bert", *_ROBERTAS)
        and architecture.get("hidden_act", "gelu") == "gelu"
        and architecture.get("position_embedding_type", "absolute") == "absolute"
    )


def _empty_model(hidden: int, windows: int | str) -> ModelProto:
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [windows, "tokens", hidden]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["words", 3]),
    ]
    output = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["words", "labels"])
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    graph = helper.make_graph([], "virgule", inputs, [output])
    return helper.make_model(graph, opset_imports=operators, ir_version=8)


class GraphWriter:
    """Writes an encoder's layers and heads as ONNX graphs, in int8 or float32."""

    def __init__(
        self, weights: Weights, architecture: dict[str, Any], config: ModelConfig, quantized: bool
    ) -> None:
        self._weights, self._architecture = weights, architecture
        self._config, self._quantized = config, quantized
        self._epsilon = architecture.get("layer_norm_eps", 1e-12)
        # Filled in place: ONNX's helpers would copy all weights into a graph, then into a model.
        self._model = _empty_model(architecture["hidden_size"], "windows" if quantized else 1)
        self._nodes, self._constants = self._model.graph.node, self._model.graph.initializer

    def write(self, folder: Path, progress: Progress) -> None:
        """Writes a graph for each size, as the layer that its head reads is reached."""
        states, depths = self._embed(), self._config.depths
        for layer in range(max(depths.values())):
            states = self._layer(states, f"encoder.encoder.layer.{layer}")
            for size in (size for size, depth in depths.items() if depth == layer + 1):
                (folder / graph_file(size)).write_bytes(self._with_head(states, f"heads.{size}"))
            progress((layer + 1) / max(depths.values()))

    def _embed(self) -> str:
        weights, prefix = self._weights, "encoder.embeddings"
        is_roberta = self._architecture["model_type"] in _ROBERTAS
        first = self._architecture.get("pad_token_id", 1) + 1 if is_roberta else 0
        table = weights[f"{prefix}.position_embeddings.weight"][first : first + self._config.window]
        table = table + weights[f"{prefix}.token_type_embeddings.weight"][0]
        length = self._node("Shape", "embeddings", start=1, end=2)
        zero, one = np.array([0], np.int64), np.array([1], np.int64)
        placed = self._node("Slice", table[None], zero, length, one)
        return self._add_and_norm("embeddings", placed, f"{prefix}.LayerNorm")

    def _layer(self, states: str, prefix: str) -> str:
        attention = f"{prefix}.attention"
        projections = [f"{attention}.self.{role}" for role in ("query", "key", "value")]
        packed = self._linear(states, *projections)
        parts = [f"{packed}.{index}" for index in range(3)]
        self._nodes.append(helper.make_node("Split", [packed], parts, axis=2))
        head_size = self._architecture["hidden_size"] // self._architecture["num_attention_heads"]
        heads = len(self._weights[f"{projections[0]}.bias"]) // head_size
        mixed = self._node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        mixed = self._linear(mixed, f"{attention}.output.dense")
        states = self._add_and_norm(mixed, states, f"{attention}.output.LayerNorm")
        inner = self._linear(states, f"{prefix}.intermediate.dense")
        # The error of the faster form, by tanh, is far below int8's.
        inner = self._node("FastGelu" if self._quantized else "Gelu", inner, domain=_FUSED)
        # Here a few tokens dwarf the rest; a scale for each removes most of int8's error.
        outer = self._linear(inner, f"{prefix}.output.dense", per_token=True)
        return self._add_and_norm(outer, states, f"{prefix}.output.LayerNorm")

    def _linear(self, inputs: str, *names: str, per_token: bool = False) -> str:
        """Adds the named linear layers, which share their input, as one matrix product."""
        layers = [self._weights.linear(name) for name in names]
        weight = np.concatenate([matrix for matrix, _ in layers], axis=1)
        bias = np.concatenate([bias for _, bias in layers])
        if not self._quantized:
            return self._float_linear(inputs, weight, bias)
        integers, scales, factors = quantize_smoothed(
            weight, self._weights[f"{names[0]}.input_range"]
        )
        smoothed = self._node("Mul", inputs, factors)
        if not per_token:
            return self._product_by_window(smoothed, integers, scales, bias)
        return self._node("Add", self._product_by_token(smoothed, integers, scales), bias)

    def _product_by_window(
        self, inputs: str, integers: NDArray[np.int8], scales: Floats, bias: Floats
    ) -> str:
        """Adds an int8 matrix product in which each window has its own scale.

        The windows take turns at one matrix, which is thus fetched from memory once for them all.
        """
        window, product = (
            helper.make_tensor_value_info(f"{name}_{len(self._nodes)}", TensorProto.FLOAT, None)
            for name in ("window", "product")
        )
        weight = self._constant(integers), self._constant(scales)
        names = [window.name, *weight, "", self._constant(bias)]
        node = helper.make_node("DynamicQuantizeMatMul", names, [product.name], domain=_FUSED)
        body = helper.make_graph([node], "one window", [window], [product])
        return self._node("Scan", inputs, body=body, num_scan_inputs=1)

    def _product_by_token(self, inputs: str, integers: NDArray[np.int8], scales: Floats) -> str:
        """Adds an int8 matrix product in which each token has its own scale."""
        highest = self._node("ReduceMax", inputs, axes=[2])
        lowest = self._node("ReduceMin", inputs, axes=[2])
        peaks = self._node("Max", highest, self._node("Neg", lowest), np.array(1e-6, np.float32))
        token_scales = self._node("Div", peaks, np.array(127, np.float32))
        flat_scales = self._node("Reshape", token_scales, np.array([-1], np.int64))
        zero = np.array(128, np.uint8)
        zeros = self._node("Expand", zero, self._node("Shape", flat_scales))
        rows = self._rows(inputs, len(integers))
        rounded = self._node("QuantizeLinear", rows, flat_scales, zeros, axis=0)
        rounded = self._node("Reshape", rounded, self._node("Shape", inputs))
        one = np.array(1, np.float32)
        product = self._node(
            "MatMulIntegerToFloat", rounded, integers, one, scales, zero, domain=_FUSED
        )
        return self._node("Mul", product, token_scales)

    def _float_linear(self, inputs: str, weight: Floats, bias: Floats) -> str:
        return self._node("Add", self._node("MatMul", inputs, weight), bias)

    def _add_and_norm(self, inputs: str, skip: str, name: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        # An Add would be fused into SkipLayerNormalization, whose kernel is five times slower.
        total = self._node("Sum", inputs, skip)
        return self._node("LayerNormalization", total, gain, bias, epsilon=self._epsilon)

    def _with_head(self, states: str, prefix: str) -> bytes:
        trunk_nodes, trunk_constants = len(self._nodes), len(self._constants)
        hidden = self._architecture["hidden_size"]
        features = self._features(states, prefix, hidden)
        self._float_linear(features, *self._weights.linear(f"{prefix}.outer"))
        self._nodes[-1].output[0] = "scores"
        content = bytes(self._model.SerializeToString())
        del self._nodes[trunk_nodes:], self._constants[trunk_constants:]
        return content

    def _features(self, states: str, prefix: str, width: int) -> str:
        """Adds the nodes that compute the input of a head's last layer, a row for each word."""
        if self._config.head == "mlp":
            tokens = self._node("Gather", self._rows(states, width), "positions", axis=0)
            tokens = self._rows(tokens, 3 * width)
            inner = self._float_linear(tokens, *self._weights.linear(f"{prefix}.inner"))
            return self._node("Gelu", inner, domain=_FUSED)
        if self._config.head == "bilstm":
            states, width = self._bilstm(states, f"{prefix}.lstm"), 2 * self._config.head_width
        last = self._node("Gather", "positions", np.array(1, np.int64), axis=1)
        return self._node("Gather", self._rows(states, width), last, axis=0)

    def _rows(self, values: str, width: int) -> str:
        return self._node("Reshape", values, np.array([-1, width], np.int64))

    def _bilstm(self, states: str, prefix: str) -> str:
        def both_ways(name: str) -> Floats:
            ways = [self._weights[f"{prefix}.{name}_l0{way}"] for way in ("", "_reverse")]
            gates = np.split(np.stack(ways), 4, axis=1)
            return np.concatenate([gates[index] for index in _ONNX_GATE_ORDER], axis=1)

        read = self._node(
            "LSTM",
            self._node("Transpose", states, perm=[1, 0, 2]),
            both_ways("weight_ih"),
            both_ways("weight_hh"),
            np.concatenate([both_ways("bias_ih"), both_ways("bias_hh")], axis=1),
            direction="bidirectional",
            hidden_size=self._config.head_width,
        )
        # From tokens, directions and windows to windows, tokens and directions.
        return self._node("Transpose", read, perm=[2, 0, 1, 3])

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name
