"""Our kernels against PyTorch's own operations."""

import shutil

import pytest
import torch
import transformers
from runs import BARE, WRITTEN, assert_a_stopped_run_gives_the_same_bytes, tiny_recipe
from tiny import VOCABULARY, write_tokenizer

import virgule
from virgule.training import kernels
from virgule.training.corpus import load_corpora
from virgule.training.network import loss_of
from virgule.training.trainer import Trainer, train

pytestmark = pytest.mark.skipif(
    not (torch.backends.cpu.get_cpu_capability().startswith("AVX") and shutil.which("cc")),
    reason="needs AVX2 and a C compiler",
)


@pytest.fixture(scope="module")
def recipe_for(text_folder, tmp_path_factory):
    encoder = tmp_path_factory.mktemp("wider")
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(VOCABULARY), num_hidden_layers=2, **shape)
    config.initializer_range = 0.1
    transformers.BertModel(config).save_pretrained(encoder)
    write_tokenizer(encoder)

    def make(model=None, **rest):
        rest = {"learning_rate": 0.005, "evaluations": 1, "precision": "fused"} | rest
        return tiny_recipe(text_folder, encoder, model={"rank": 16} | (model or {}), **rest)

    return make


@pytest.fixture(scope="module")
def trained(recipe_for, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fused")
    train(recipe_for(tokens=80_000), folder, print)
    return folder


def error(found, exact):
    return float((found.float() - exact).norm() / exact.norm())


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize(
    ("length", "inputs", "outputs", "rank"),
    [(1, 64, 64, 16), (7, 192, 832, 48), (517, 896, 64, 80)],
)
def test_products_are_close_in_every_row(length, inputs, outputs, rank, flipped, threads):
    torch.manual_seed(0)
    scales = 10.0 ** torch.randint(-8, 2, (length, 1))
    rows = ((torch.randn(length, inputs) + 1) * scales).bfloat16()
    matrix, wide = torch.randn(inputs, outputs), torch.randn(length, outputs).bfloat16()
    first, second = (torch.randn(*s).bfloat16() / 4 for s in ((inputs, rank), (rank, outputs)))
    if flipped:
        first, second = first.T.contiguous().T, second.T.contiguous().T
    torch.set_num_threads(threads)
    packed = kernels.PackedMatrix(matrix, torch.rand(inputs) + 0.5)
    found, reduced = packed.product(rows, first, second, None)
    products, sums = kernels.summed_products(reduced, wide)
    torch.set_num_threads(1)
    exact = rows.float() @ (matrix + first.float() @ second.float())
    assert max(map(error, found, exact)) < 0.03
    assert error(products, reduced.float().T @ wide.float()) < 1e-4
    assert error(sums, wide.float().sum(0)) < 1e-4


@pytest.mark.parametrize("inputs", [64, 320])
def test_rows_that_line_up_with_a_column_do_not_overflow(inputs):
    torch.manual_seed(0)
    matrix = torch.randn(inputs, 64).sign()
    matrix[:, 0] = 1
    rows, nothing = torch.cat([matrix.T, -matrix.T]).bfloat16(), torch.zeros(16, inputs).bfloat16()
    packed = kernels.PackedMatrix(matrix, torch.ones(inputs))
    found, _ = packed.product(rows, nothing.T.contiguous(), nothing[:, :64], None)
    assert max(map(error, found, rows.float() @ matrix)) < 0.05


def test_attention_and_its_gradients_keep_to_each_window():
    torch.manual_seed(0)
    lengths, heads, size = [1, 37, 16, 2, 130], 3, 32
    *inputs, gradient = torch.randn(4, sum(lengths), heads * size).bfloat16()
    layout = (torch.tensor([0, *lengths]).cumsum(0), len(lengths), heads, size)
    found, gradients = torch.empty_like(gradient), gradient.new_empty(3, *gradient.shape)
    kernels.call("attention", *inputs, *layout, None, found)
    kernels.call("attention", *inputs, *layout, gradient, gradients)
    leaves = [each.float().requires_grad_() for each in inputs]
    windows = (
        leaf.unflatten(1, (heads, size)).transpose(0, 1).split(lengths, 1) for leaf in leaves
    )
    attended = map(torch.nn.functional.scaled_dot_product_attention, *windows)
    exact = torch.cat(list(attended), 1).transpose(0, 1).flatten(1)
    exact.backward(gradient.float())
    assert error(found, exact.detach()) < 0.01
    assert max(map(error, gradients, (leaf.grad for leaf in leaves))) < 0.01


def test_gelu_and_its_slope():
    values = torch.linspace(-40, 40, 1600).bfloat16()
    leaf, slopes = values.float().requires_grad_(), torch.empty_like(values)
    exact = torch.nn.functional.gelu(leaf)
    exact.sum().backward()
    kernels.call("gelu", values, len(values), slopes)
    torch.testing.assert_close(values.float(), exact.detach(), atol=1e-3, rtol=0.01)
    torch.testing.assert_close(slopes.float(), leaf.grad, atol=1e-3, rtol=0.01)


def test_a_whole_step_has_the_gradients_of_float32(recipe_for, tmp_path_factory):
    parent, gradients = tmp_path_factory.mktemp("parent"), []
    train(recipe_for(precision="float32"), parent, print)
    for precision in ("fused", "float32"):
        recipe = recipe_for(start_from=parent, precision=precision, keep="last")
        trainer = Trainer(recipe, *load_corpora(recipe.data), tmp_path_factory.mktemp("a"), print)
        batch, _ = next(trainer.batches)
        loss_of(trainer.network(batch), batch).backward()
        gradients.append({name: w.grad for name, w in trainer.network.trained().items()})
    # A key's bias shifts all scores alike, so its gradient is zero but for rounding.
    names = [name for name in gradients[0] if not name.endswith("key.bias")]
    assert max(error(gradients[0][name], gradients[1][name]) for name in names) < 0.2


@pytest.mark.slow
def test_a_model_learns_and_teaches_another(recipe_for, trained, tmp_path):
    assert virgule.Restorer(trained).restore(BARE, "en") == WRITTEN
    train(recipe_for(tokens=80_000, teacher=str(trained), distillation=1.0), tmp_path, print)
    assert virgule.Restorer(tmp_path).restore(BARE, "en") == WRITTEN


def test_a_stopped_run_gives_the_same_bytes(recipe_for, tmp_path):
    assert_a_stopped_run_gives_the_same_bytes(
        recipe_for(checkpoint_seconds=0, frozen_layers=1), tmp_path
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": {"rank": 0}}, "rank above 0"),
        ({"model": {"rank": 8}}, "multiples of 16"),
        ({"prune": {"neurons": 64}}, "neither prune"),
        ({"dropout": True}, "nor drop out"),
    ],
)
def test_what_the_kernels_cannot_run_is_refused(recipe_for, tmp_path, options, cause):
    with pytest.raises(virgule.InputError, match=cause):
        train(recipe_for(**options), tmp_path, print)


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(virgule.InputError, match=r"needs GCC.*no-such-compiler"):
        kernels.library.__wrapped__()
