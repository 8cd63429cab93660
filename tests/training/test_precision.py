from itertools import chain, repeat

import pytest
import torch
from runs import assert_a_stopped_run_gives_the_same_bytes, tiny_recipe
from safetensors.torch import load_file, save_file

from virgule.training import integers
from virgule.training.corpus import load_corpora
from virgule.training.network import loss_of
from virgule.training.precision import check_precision
from virgule.training.trainer import Trainer, train

pytestmark = pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="needs AVX2"
)
HARD = "encoder.layer.1.intermediate.dense"


@pytest.fixture(scope="module")
def outlier_encoder(tiny_encoder, tmp_path_factory):
    """One layer has huge weights that cancel out, and so drown its others in 8 bits."""
    folder = tmp_path_factory.mktemp("outliers")
    for file in tiny_encoder.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    weights = load_file(folder / "model.safetensors")
    norm = "encoder.layer.1.attention.output.LayerNorm"
    weights[f"{norm}.weight"][:2], weights[f"{norm}.bias"][:2] = 0, 1
    weights[f"{HARD}.weight"][:, :2] = torch.tensor([1e5, -1e5])
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def gradient_of(recipe, folder):
    trainer = Trainer(recipe, *load_corpora(recipe.data), folder, print)
    batch, _ = next(trainer.batches)
    loss_of(trainer.network(batch), batch).backward()
    weights = trainer.network.encoder.parameters()
    gradient = torch.cat([weight.grad.flatten() for weight in weights if weight.grad is not None])
    return gradient, trainer.state.float_layers


@pytest.mark.parametrize("has_outliers", [False, True])
def test_only_layers_that_int8_spoils_run_in_floating_point(
    text_folder, tiny_encoder, outlier_encoder, tmp_path_factory, has_outliers
):
    encoder = outlier_encoder if has_outliers else tiny_encoder
    (exact, _), (found, kept) = (
        gradient_of(
            tiny_recipe(text_folder, encoder, precision=name), tmp_path_factory.mktemp(name)
        )
        for name in ("float32", "int8")
    )
    assert 0.95 < torch.cosine_similarity(exact, found, dim=0) < 1
    assert (f"encoder.{HARD}" in kept and len(kept) < 5) if has_outliers else not kept


def test_a_layer_returns_to_int8_when_a_later_check_passes(text_folder, tiny_encoder, tmp_path):
    recipe = tiny_recipe(text_folder, tiny_encoder, precision="int8")
    trainer = Trainer(recipe, *load_corpora(recipe.data), tmp_path, print)
    layer = trainer.network.low_rank_layers()[f"encoder.{HARD}"]
    layer.is_float = True
    assert check_precision(trainer.network, next(trainer.batches)[0]) > 0.95
    assert not layer.is_float


@pytest.mark.parametrize(
    ("cosines", "kept", "reported"),
    [
        ([0.94, 0.945], 0, 0.94),
        ([0.5, 0.94, 0.945], 2, 0.94),
        ([0.9, 0.96, 0.8], 2, 0.96),
        ([0.946, 0.954], 2, 0.954),
    ],
)
def test_when_the_aim_is_out_of_reach_only_layers_that_help_leave_int8(
    text_folder, tiny_encoder, tmp_path, monkeypatch, cosines, kept, reported
):
    recipe = tiny_recipe(text_folder, tiny_encoder, precision="int8")
    trainer = Trainer(recipe, *load_corpora(recipe.data), tmp_path, print)
    found = chain(cosines, repeat(cosines[-1]))
    monkeypatch.setattr("virgule.training.precision._cosine", lambda *_: next(found))
    assert check_precision(trainer.network, next(trainer.batches)[0]) == reported
    assert sum(layer.is_float for layer in trainer.network.low_rank_layers().values()) == kept


def test_the_gradient_is_checked_at_the_start_and_at_each_evaluation(
    text_folder, tiny_encoder, tmp_path, monkeypatch
):
    cosines, messages = iter([0.99, 0.99, 0.5, 0.99]), []
    monkeypatch.setattr("virgule.training.trainer.check_precision", lambda *_: next(cosines))
    recipe = tiny_recipe(text_folder, tiny_encoder, precision="int8", evaluations=4)
    train(recipe, tmp_path, messages.append)
    assert next(cosines, None) is None
    assert [message.split(" with ")[0] for message in messages if "cosine" in message] == [
        "the int8 gradient has a cosine of 0.99",
        "warning: the int8 gradient has a cosine of 0.50",
    ]


def test_a_stopped_run_keeps_the_same_layers_out_of_int8(text_folder, outlier_encoder, tmp_path):
    recipe = tiny_recipe(
        text_folder, outlier_encoder, precision="int8", checkpoint_seconds=0, evaluations=3
    )
    assert_a_stopped_run_gives_the_same_bytes(recipe, tmp_path)


@pytest.mark.parametrize("precision", ["auto", "int8", "fused"])
def test_without_the_private_operators_a_run_is_in_floating_point(
    text_folder, tiny_encoder, tmp_path, monkeypatch, precision
):
    monkeypatch.setattr(integers, "_quantize_rows", lambda _: torch.ops.quantized.no_such_operator)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: False)
    messages = []
    train(tiny_recipe(text_folder, tiny_encoder, precision=precision), tmp_path, messages.append)
    assert "lacks the operators" in messages[0]
    assert {"training on cpu in float32", "training on cpu in bfloat16"} & set(messages)
