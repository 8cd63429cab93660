"""The ONNX graph against transformers' RoBERTa, with the adapter merged by hand."""

from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
import transformers
from safetensors.torch import load_file, save_file
from support import assert_windows_do_not_touch

from virgule.models.config import ModelConfig
from virgule.models.export import export
from virgule.models.runtime import LoadedModel
from virgule.models.weights import Weights

# As in XLM-R, a few channels dwarf the rest.
OUTLIERS = [3, 17]
OUTLIER_GAIN = 40


class Reference:
    def __init__(self, encoder, adapter):
        self.encoder, self.adapter = encoder.eval(), {n: t.float() for n, t in adapter.items()}
        self.linears = {
            f"encoder.{name}": module
            for name, module in encoder.named_modules()
            if isinstance(module, torch.nn.Linear)
        }
        for name, linear in self.linears.items():
            linear.weight.data += self.adapter[f"{name}.up"] @ self.adapter[f"{name}.down"]

    @torch.no_grad()
    def scores(self, size, depth, ids, positions):
        states = self.encoder(torch.tensor([ids]), output_hidden_states=True).hidden_states
        inner, outer = (
            [self.adapter[f"heads.{size}.{layer}.{part}"] for part in ("weight", "bias")]
            for layer in ("inner", "outer")
        )
        linear, gelu = torch.nn.functional.linear, torch.nn.functional.gelu
        return linear(gelu(linear(states[depth][0][positions].flatten(1), *inner)), *outer).numpy()

    def input_ranges(self, ids):
        ranges = {}
        for name, linear in self.linears.items():
            linear.register_forward_pre_hook(
                lambda _, inputs, key=f"{name}.input_range": ranges.update(
                    {key: inputs[0][0].detach().abs().amax(0)}
                )
            )
        self.encoder(torch.tensor([ids]))
        return dict(ranges)


def random_ids(count):
    return np.random.default_rng(count).integers(5, len(tiny.VOCABULARY), count).tolist()


@pytest.fixture(scope="module")
def roberta(tmp_path_factory):
    """An adapter's folder, and the same model in PyTorch."""
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(
        vocab_size=len(tiny.VOCABULARY),
        hidden_size=tiny.HIDDEN,
        intermediate_size=tiny.INNER,
        num_hidden_layers=tiny.LAYERS,
        num_attention_heads=2,
        max_position_embeddings=tiny.POSITIONS,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
    )
    pretrained = transformers.XLMRobertaForMaskedLM(config)
    for name, weight in pretrained.named_parameters():
        weight.data.normal_(float(name.endswith("LayerNorm.weight")), 0.15)
    for layer in pretrained.roberta.encoder.layer:
        for source, sink in (
            (layer.attention.self.value, layer.attention.output.dense),
            (layer.intermediate.dense, layer.output.dense),
        ):
            source.weight.data[OUTLIERS] *= OUTLIER_GAIN
            sink.weight.data[:, OUTLIERS] /= OUTLIER_GAIN
    encoder = tmp_path_factory.mktemp("roberta")
    pretrained.save_pretrained(encoder)
    tiny.write_tokenizer(encoder)
    folder = tiny.write_model(tmp_path_factory.mktemp("adapter"), encoder)
    replace(ModelConfig.load(folder), depths={"small": 1, "base": 2}).save(folder)
    adapter = {n: t.clone() for n, t in load_file(folder / "adapter.safetensors").items()}
    for name in (name for name in adapter if name.endswith("output.dense.down")):
        adapter[name][:, OUTLIERS] /= OUTLIER_GAIN
    reference = Reference(pretrained.roberta, adapter)
    save_file(adapter | reference.input_ranges(random_ids(100)), folder / "adapter.safetensors")
    return folder, reference


@pytest.mark.parametrize(("quantized", "tolerance"), [(False, 1e-4), (True, 0.1)])
def test_the_graph_scores_as_pytorch_does(roberta, tmp_path, quantized, tolerance):
    folder, reference = roberta
    export(folder, tmp_path, quantized=quantized)
    for size, depth in (("small", 1), ("base", 2)):
        model = LoadedModel(tmp_path, size)
        for count in (12, 31, 48):
            last = np.arange(2, count - 1, 2)
            ids, positions = random_ids(count), np.stack([last - 1, last, last + 1], axis=1)
            expected = reference.scores(size, depth, ids, positions)
            error = model.run([ids], positions) - expected
            # Measured against what sets one word's scores apart from another's.
            spread = np.linalg.norm(expected - expected.mean(axis=0))
            assert np.linalg.norm(error) < tolerance * spread


def test_a_window_scores_the_same_beside_any_others(roberta, tmp_path):
    export(roberta[0], tmp_path)
    assert_windows_do_not_touch(LoadedModel(tmp_path, "base"))


def test_a_merged_matrix_does_not_depend_on_the_order_of_its_sums(tmp_path):
    """That order varies with the number of threads, and each machine builds the model itself."""
    torch.manual_seed(0)
    weight, up, down = torch.randn(64, 64), torch.randn(64, 48), torch.randn(48, 64)
    merged = []
    for number, ranks in enumerate((torch.arange(48), torch.randperm(48))):
        path = tmp_path / f"{number}.safetensors"
        adapter = {"a.up": up[:, ranks], "a.down": down[ranks]}
        save_file({"a.weight": weight, "a.bias": torch.zeros(64), **adapter}, path)
        merged.append(Weights(None, path).linear("a")[0])
    np.testing.assert_array_equal(*merged)
    np.testing.assert_allclose(merged[0].T, weight + up @ down, atol=1e-4)
