"""Where a window's time goes, and how near its matrix products come to the machine's int8 peak."""

import argparse
import json
import math
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from measure import bare_words, hardware, seconds_of
from onnx import TensorProto, helper, numpy_helper

import virgule
from virgule.models.cache import built_folder
from virgule.models.locate import find_model

_ROUNDS = 30
_KINDS = {
    "DynamicQuantizeMatMul": "int8 products, with their quantizing",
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
            if event["cat"] == "Node":
                kind = _KINDS.get(event["args"]["op_name"], "scaling and the rest")
                seconds[kind] += event["dur"] / 1e6 / _ROUNDS
    return seconds


def share_outside_the_model(restorer: virgule.Restorer, text: str) -> float:
    model, inside = restorer._tagger.model, []
    run = model.run

    def timed(*arguments: object) -> object:
        scores = []
        inside.append(seconds_of(lambda: scores.append(run(*arguments))))
        return scores[0]

    model.run = timed
    whole = seconds_of(lambda: restorer.restore(text))
    return 1 - sum(inside) / whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="English text, as for `virgule evaluate`")
    parser.add_argument("--model")
    options = parser.parse_args()
    restorer = virgule.Restorer(options.model, threads=1)
    graph = built_folder(find_model(options.model)) / "base.onnx"
    constants = onnx.load(graph).graph.initializer
    weights = sum(math.prod(c.dims) for c in constants if c.data_type == TensorProto.INT8)
    tokens = restorer._tagger.model.config.window
    seconds = operator_seconds(graph, tokens, restorer._tagger.model._embeddings.shape[1])
    print(f"{hardware()}; one thread, {1000 * seconds.total():.0f} ms for {tokens} tokens")
    for kind, spent in seconds.most_common():
        print(f"{kind}: {spent / seconds.total():.0%}")
    rate, peak = tokens * weights / seconds[_KINDS["DynamicQuantizeMatMul"]], peak_rate()
    print(f"products: {rate / 1e9:.0f} G multiply-adds/s, {rate / peak:.0%} of {peak / 1e9:.0f}")
    outside = share_outside_the_model(restorer, " ".join(bare_words(options.reference, 3000)))
    print(f"outside the model: {outside:.0%} of `restore`")


if __name__ == "__main__":
    main()
