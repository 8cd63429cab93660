"""Where a window's time goes, and how near its matrix products come to the machine's int8 peak."""

import argparse
import json
import math
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
from measure import bare_words, hardware, print_row, seconds_of
from onnx import TensorProto, helper, numpy_helper

import virgule
from virgule.models.cache import built_folder
from virgule.models.config import ModelConfig
from virgule.models.folder import graph_file
from virgule.models.locate import find_head, find_models
from virgule.models.runtime import LoadedModel
from virgule.models.sizes import DEFAULT_SIZE

# isort: split
# After Virgule's modules, which turn its telemetry off.
import onnxruntime

_ROUNDS = 30
_PRODUCTS = "int8 products, with their quantizing"
_KINDS = {
    "DynamicQuantizeMatMul": _PRODUCTS,
    "QuantizeLinear": _PRODUCTS,
    "MatMulIntegerToFloat": _PRODUCTS,
    "FastGelu": "GELU",
    "MultiHeadAttention": "attention",
    "Gelu": "GELU",
    "BiasGelu": "GELU",
    "LayerNormalization": "layer norms",
    "MatMul": "the head's float products",
    "Gemm": "the head's float products",
}


def one_thread(model: bytes | Path, profile: Path | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if profile:
        options.enable_profiling, options.profile_file_prefix = True, str(profile)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def peak_rate() -> float:
    """Multiply-adds a second in the best of several bare int8 products."""
    rates, random = [], np.random.default_rng(0)
    for rows, inner, columns in ((192, 768, 768), (512, 1024, 1024), (1024, 2048, 2048)):
        weight = numpy_helper.from_array(random.integers(-64, 64, (inner, columns), np.int8), "b")
        graph = helper.make_graph(
            [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
            "peak",
            [helper.make_tensor_value_info("a", TensorProto.UINT8, [rows, inner])],
            [helper.make_tensor_value_info("c", TensorProto.INT32, [rows, columns])],
            [weight],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        session = one_thread(model.SerializeToString())
        inputs = {"a": random.integers(0, 255, (rows, inner), np.uint8)}
        best = min(seconds_of(lambda s=session, i=inputs: s.run(None, i)) for _ in range(_ROUNDS))
        rates.append(rows * inner * columns / best)
    return max(rates)


def operator_seconds(graph: Path, tokens: int, hidden: int) -> Counter[str]:
    last = np.arange(2, tokens - 2)
    inputs = {
        "embeddings": np.random.default_rng(0).standard_normal((1, tokens, hidden), np.float32),
        "positions": np.stack([last, last, last + 1], axis=1),
    }
    seconds = Counter()
    with tempfile.TemporaryDirectory() as folder:
        session = one_thread(graph, Path(folder) / "profile")
        for _ in range(_ROUNDS):
            session.run(None, inputs)
        for event in json.loads(Path(session.end_profiling()).read_text()):
            # A Scan's time is that of the product inside it, which has events of its own.
            if event["cat"] == "Node" and event["args"]["op_name"] != "Scan":
                kind = _KINDS.get(event["args"]["op_name"], "scaling and the rest")
                seconds[kind] += event["dur"] / 1e6 / _ROUNDS
    return seconds


def share_outside_the_model(restorer: virgule.Restorer, text: str) -> float:
    run, inside = LoadedModel.run, []

    def timed(*arguments: object) -> object:
        started = time.thread_time()
        scores = run(*arguments)
        inside.append(time.thread_time() - started)
        return scores

    restorer.restore(text[:500])
    with patch.object(LoadedModel, "run", timed):
        started = time.thread_time()
        restorer.restore(text)
        return 1 - sum(inside) / (time.thread_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English text, as for `virgule evaluate`")
    parser.add_argument("--model")
    parser.add_argument("--size", default=DEFAULT_SIZE)
    options = parser.parse_args()
    folder = built_folder(find_models(options.model, options.size, "en")[0])
    path = folder / graph_file(find_head(options.model, options.size))
    graph, tokens = onnx.load(path).graph, ModelConfig.load(folder).window
    weights = sum(math.prod(c.dims) for c in graph.initializer if c.data_type == TensorProto.INT8)
    seconds = operator_seconds(path, tokens, graph.input[0].type.tensor_type.shape.dim[2].dim_value)
    print(f"{hardware()}; one thread, {1000 * seconds.total():.0f} ms for {tokens} tokens\n")
    print_row("Work", "Share of a window", heading=True)
    for kind, spent in seconds.most_common():
        print_row(kind, f"{spent / seconds.total():.0%}")
    rate, peak = tokens * weights / seconds[_PRODUCTS], peak_rate()
    print(f"\nThe products do {rate / 1e9:.0f} billion multiply-adds a second,", end=" ")
    print(f"{rate / peak:.0%} of the best bare product's {peak / 1e9:.0f}.")
    restorer = virgule.Restorer(options.model, options.size, threads=1)
    outside = share_outside_the_model(restorer, " ".join(bare_words(options.reference, 3000)))
    print(f"`restore` spends {outside:.0%} of its time outside the model.")


if __name__ == "__main__":
    main()
