"""The papers' exact recipes, on folders that are shaped like their encoders and their text."""

import gzip
import json
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file

import virgule
from virgule.training.corpus import load_corpora
from virgule.training.recipe import read_recipe
from virgule.training.trainer import train

PAPERS = Path(__file__).parents[2] / "papers"
TURKISH = PAPERS / "turkish-bert" / "recipes"
# The paper's table: hidden, heads, layers, and million parameters.
SIZES = {
    "tiny": (128, 2, 2, 4.6),
    "mini": (256, 4, 4, 11.6),
    "small": (512, 8, 4, 29.6),
    "medium": (512, 8, 8, 42.2),
    "base": (768, 12, 12, 110.7),
}


def bert(hidden, heads, layers, vocabulary=32000):
    config = transformers.BertConfig(
        vocab_size=vocabulary,
        hidden_size=hidden,
        intermediate_size=4 * hidden,
        num_attention_heads=heads,
        num_hidden_layers=layers,
    )
    return transformers.BertForMaskedLM(config)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


def with_root(recipe, root):
    return recipe.data.model_copy(update={"root": str(root)})


@pytest.fixture(scope="module")
def tiny_folder(tmp_path_factory):
    """A masked language model of Tiny's shape, with a WordPiece vocabulary as a plain list."""
    folder = tmp_path_factory.mktemp("turkish-tiny-bert-uncased")
    torch.manual_seed(0)
    bert(*SIZES["tiny"][:3]).save_pretrained(folder)
    letters = string.ascii_lowercase + "çğıöşü"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    tokens += [*(f"##{letter}" for letter in letters), "dün", "ışık", "geldi", "mi", "evet"]
    tokens += [f"[unused{n}]" for n in range(32000 - len(tokens))]
    (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    settings = {"tokenizer_class": "BertTokenizer", "do_lower_case": False}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


@pytest.mark.parametrize(
    ("task", "expected", "f1", "row"),
    [
        # Of three marks, the comma is right, and the question mark stands for a second full stop.
        ("marks", "Dün ışık geldi mi? Evet, geldi.", "66.7", ". (2)"),
        # The reference has two of the three capitals.
        ("case", "Dün Işık geldi mi Evet geldi", "80.0", "first (2)"),
    ],
)
def test_tiny_is_tuned_from_a_folder_of_its_shape_and_scored(
    tiny_folder, tmp_path, task, expected, f1, row
):
    article = json.dumps({"text": "Dün Işık geldi mi? Evet, geldi."})
    for split in ("train", "dev"):
        write(tmp_path / f"benchmarks/tr-news/{split}.jsonl.gz", f"{article}\n" * 20)
    (tmp_path / "local.toml").write_text(
        f"extends = {json.dumps(str(TURKISH / f'tiny-{task}.toml'))}\n"
        f"data.root = '.'\nmodel.encoder = {json.dumps(str(tiny_folder))}\n"
        "[run]\ntokens = 8000\nbatch = 2\nlearning_rate = 3e-3\n"
        "evaluations = 1\ndev_windows = 4\ndevice = 'cpu'\n"
    )
    train(read_recipe(tmp_path / "local.toml"), tmp_path / "run", print)
    restored = virgule.Restorer(tmp_path / "run").restore("dün ışık geldi mi evet geldi", "tr")
    assert restored == expected
    # The paper tunes every weight, the embeddings too.
    tuned = load_file(tmp_path / "run" / "adapter.safetensors")
    assert (32000, 128) in {tuple(tensor.shape) for tensor in tuned.values()}
    write(tmp_path / "test.jsonl.gz", json.dumps({"text": "Dün ışık geldi mi. Evet, geldi."}))
    command = [sys.executable, "-m", "papers.turkish-bert.benchmark", tmp_path / "test.jsonl.gz"]
    options = ["--sizes", "--results", tmp_path / "kept.jsonl", "--plot", tmp_path / "a.svg"]
    twice = [tmp_path / "run", tmp_path / "run" / ".." / "run"]
    scored, printed = (
        subprocess.check_output([*command, *more, *options], cwd=PAPERS.parent, encoding="utf-8")
        for more in (twice, ["--confusions", tmp_path / "b.svg"])
    )
    assert printed == scored
    assert re.search(rf"^\| run \| {task}[^|]* \| ([\d.]+) ", printed, re.M)[1] == f1
    assert ">run<" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert f">{row}<" in (tmp_path / "b.svg").read_text(encoding="utf-8")


def test_two_folders_of_one_name_are_not_scored_as_one(tmp_path):
    write(tmp_path / "test.jsonl.gz", json.dumps({"text": "Evet, geldi."}))
    command = [sys.executable, "-m", "papers.turkish-bert.benchmark", tmp_path / "test.jsonl.gz"]
    done = subprocess.run(
        [*command, "a/run", "b/run"], cwd=PAPERS.parent, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "run would share a row" in done.stderr


@pytest.mark.parametrize("size", SIZES)
def test_each_size_has_the_papers_shape(size):
    *dimensions, millions = SIZES[size]
    for task in ("marks", "case"):
        model = read_recipe(TURKISH / f"{size}-{task}.toml").model
        assert model.encoder == f"ytu-ce-cosmos/turkish-{size}-bert-uncased"
        assert [model.shape.hidden, model.shape.heads, model.shape.layers] == dimensions
        assert model.depths == {"base": dimensions[2]}
    with torch.device("meta"):
        count = bert(*dimensions, model.shape.vocabulary).num_parameters()
    assert round(count / 1e6, 1) == millions


@pytest.mark.parametrize(
    ("lang", "files", "tokens", "text"),
    [
        ("en", "iwslt-en/{}2012.gz", "it\tO\n's\tCOMMA\nso\tPERIOD\n", "it's, so."),
        ("zh", "iwslt-zh/{}.gz", "好\t，\n是\tO\n吗\t？\n", "好，是吗？"),
        ("bn", "bangla/{}.gz", "আমি\tCOMMA\nখাই\tPERIOD\n", "আমি, খাই।"),
    ],
)
def test_the_exact_bilstm_recipes_read_the_papers_own_files(tmp_path, lang, files, tokens, text):
    for split in ("train", "dev"):
        write(tmp_path / "benchmarks" / files.format(split), tokens)
    recipe = read_recipe(PAPERS / "bilstm" / "recipes" / f"{lang}.toml")
    (learnt,), (held,) = load_corpora(with_root(recipe, tmp_path))
    assert learnt.documents == held.documents == [text]


def test_a_recipe_names_all_its_missing_files_and_the_command(tmp_path):
    with pytest.raises(virgule.InputError, match=r"train\.jsonl.*dev\.jsonl.*-m papers\.data"):
        load_corpora(with_root(read_recipe(TURKISH / "base-case.toml"), tmp_path))
