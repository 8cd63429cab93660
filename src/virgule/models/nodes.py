"""An ONNX graph that is being written, with an encoder's operations in int8 or float32."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

from virgule.models.quantize import quantize_smoothed
from virgule.models.weights import Floats, Weights

FUSED = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


def _empty_model(hidden: int, windows: int | str) -> ModelProto:
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [windows, "tokens", hidden]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["words", 3]),
    ]
    output = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["words", "labels"])
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    graph = helper.make_graph([], "virgule", inputs, [output])
    return helper.make_model(graph, opset_imports=operators, ir_version=8)


class Graph:
    """Collects ONNX nodes. A method that adds some returns the name of their output."""

    def __init__(self, weights: Weights, hidden: int, quantized: bool) -> None:
        self.weights, self._quantized = weights, quantized
        # Filled in place: ONNX's helpers would copy all weights into a graph, then into a model.
        self._model = _empty_model(hidden, "windows" if quantized else 1)
        self._nodes, self._constants = self._model.graph.node, self._model.graph.initializer

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Removes, at the end of the block, all that was added inside it."""
        nodes, constants = len(self._nodes), len(self._constants)
        yield
        del self._nodes[nodes:], self._constants[constants:]

    def serialized(self) -> bytes:
        """Returns the ONNX file, in which the last node gives the scores."""
        self._nodes[-1].output[0] = "scores"
        return bytes(self._model.SerializeToString())

    def rows(self, values: str, width: int) -> str:
        return self.node("Reshape", values, np.array([-1, width], np.int64))

    def split(self, values: str, count: int) -> list[str]:
        """Splits the channels into equal parts."""
        parts = [f"{values}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node("Split", [values], parts, axis=2))
        return parts

    def for_each_token(self, table: Floats, *axes: int) -> str:
        """Cuts a table with an entry for each position to the window's length, along `axes`."""
        length = self.node("Shape", "embeddings", start=1, end=2)
        ends = self.node("Concat", *[length] * len(axes), axis=0)
        return self.node(
            "Slice", table, np.zeros(len(axes), np.int64), ends, np.array(axes, np.int64)
        )

    def residual(self, outputs: str, inputs: str) -> str:
        # An Add would be fused into SkipLayerNormalization, whose kernel is five times slower.
        return self.node("Sum", outputs, inputs)

    def gelu(self, inputs: str) -> str:
        # The error of the faster form, by tanh, is far below int8's.
        return self.node("FastGelu" if self._quantized else "Gelu", inputs, domain=FUSED)

    def float_linear(self, inputs: str, name: str) -> str:
        product = self.node("MatMul", inputs, self.weights.matrix(name))
        return self.node("Add", product, self.weights[f"{name}.bias"])

    def linear(
        self, inputs: str, *names: str, per_token: bool = False, has_bias: bool = True
    ) -> str:
        """Adds the named linear layers, which share their input, as one matrix product.

        In int8, each window has its own scale, or with `per_token` each token.
        """
        weight = np.concatenate([self.weights.matrix(name) for name in names], axis=1)
        biases = [self.weights[f"{name}.bias"] for name in names if has_bias]
        bias = self.constant(np.concatenate(biases)) if has_bias else ""
        if self._quantized:
            input_range = self.weights[f"{names[0]}.input_range"]
            integers, scales, factors = quantize_smoothed(weight, input_range)
            smoothed = self.node("Mul", inputs, factors)
            if not per_token:
                return self._product_by_window(smoothed, integers, scales, bias)
            product = self._product_by_token(smoothed, integers, scales)
        else:
            product = self.node("MatMul", inputs, weight)
        return self.node("Add", product, bias) if has_bias else product

    def _product_by_window(
        self, inputs: str, integers: NDArray[np.int8], scales: Floats, bias: str
    ) -> str:
        """Adds an int8 matrix product in which each window has its own scale.

        The windows take turns at one matrix, which is thus fetched from memory once for them all.
        """
        window, product = (
            helper.make_tensor_value_info(f"{name}_{len(self._nodes)}", TensorProto.FLOAT, None)
            for name in ("window", "product")
        )
        names = [window.name, self.constant(integers), self.constant(scales), "", bias]
        node = helper.make_node("DynamicQuantizeMatMul", names, [product.name], domain=FUSED)
        body = helper.make_graph([node], "one window", [window], [product])
        return self.node("Scan", inputs, body=body, num_scan_inputs=1)

    def _product_by_token(self, inputs: str, integers: NDArray[np.int8], scales: Floats) -> str:
        """Adds an int8 matrix product in which each token has its own scale."""
        highest = self.node("ReduceMax", inputs, axes=[2])
        lowest = self.node("ReduceMin", inputs, axes=[2])
        peaks = self.node("Max", highest, self.node("Neg", lowest), np.array(1e-6, np.float32))
        token_scales = self.node("Div", peaks, np.array(127, np.float32))
        flat_scales = self.node("Reshape", token_scales, np.array([-1], np.int64))
        zero = np.array(128, np.uint8)
        zeros = self.node("Expand", zero, self.node("Shape", flat_scales))
        rows = self.rows(inputs, len(integers))
        rounded = self.node("QuantizeLinear", rows, flat_scales, zeros, axis=0)
        rounded = self.node("Reshape", rounded, self.node("Shape", inputs))
        one = np.array(1, np.float32)
        product = self.node(
            "MatMulIntegerToFloat", rounded, integers, one, scales, zero, domain=FUSED
        )
        return self.node("Mul", product, token_scales)
