"""A tiny model with random weights. It sets marks wildly, which is what the promises must bear."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from virgule.core.labels import COLUMNS
from virgule.languages.lexicon import Lexicon
from virgule.models.config import ModelConfig, SpecialTokens, save_lexicon

HIDDEN, INNER, LAYERS, WIDTH, RANK, POSITIONS = 32, 64, 2, 16, 2, 130
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
LETTERS = string.ascii_lowercase + string.digits + "çğıöşüابتسعلمنهوي我们你好吗是的天雨"
VOCABULARY = [*SPECIAL, *LETTERS, *(f"##{letter}" for letter in LETTERS), *".,?!'-，。"]
LINEAR_SHAPES = {
    "attention.self.query": (HIDDEN, HIDDEN),
    "attention.self.key": (HIDDEN, HIDDEN),
    "attention.self.value": (HIDDEN, HIDDEN),
    "attention.output.dense": (HIDDEN, HIDDEN),
    "intermediate.dense": (INNER, HIDDEN),
    "output.dense": (HIDDEN, INNER),
}


def write_tokenizer(folder):
    ids = {token: index for index, token in enumerate(VOCABULARY)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))


def write_encoder(folder):
    random = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings.weight": (len(VOCABULARY), HIDDEN),
        "embeddings.position_embeddings.weight": (POSITIONS, HIDDEN),
        "embeddings.token_type_embeddings.weight": (2, HIDDEN),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in LINEAR_SHAPES.items():
            shapes |= {f"{layer}.{name}.weight": shape, f"{layer}.{name}.bias": shape[:1]}
    tensors = {name: random.normal(0, 0.1, shape) for name, shape in shapes.items()}
    for name in norms:
        tensors[f"{name}.LayerNorm.weight"] = np.ones(HIDDEN)
        tensors[f"{name}.LayerNorm.bias"] = np.zeros(HIDDEN)
    tensors = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    config = {
        "model_type": "bert",
        "vocab_size": len(VOCABULARY),
        "hidden_size": HIDDEN,
        "intermediate_size": INNER,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "max_position_embeddings": POSITIONS,
    }
    (folder / "config.json").write_text(json.dumps(config))
    write_tokenizer(folder)
    return folder


def write_model(folder, encoder):
    random = np.random.default_rng(1)
    depths = {"small": 1, "medium": 1, "base": 2}
    tensors = {}
    for layer in range(LAYERS):
        for name, (outputs, inputs) in LINEAR_SHAPES.items():
            prefix = f"encoder.encoder.layer.{layer}.{name}"
            tensors[f"{prefix}.down"] = random.normal(0, 0.1, (RANK, inputs))
            tensors[f"{prefix}.up"] = random.normal(0, 0.1, (outputs, RANK))
            tensors[f"{prefix}.input_range"] = np.full(inputs, 3.0)
    for size in depths:
        tensors[f"heads.{size}.inner.weight"] = random.normal(0, 0.2, (WIDTH, 3 * HIDDEN))
        tensors[f"heads.{size}.inner.bias"] = np.zeros(WIDTH)
        tensors[f"heads.{size}.outer.weight"] = random.normal(0, 1, (COLUMNS, WIDTH))
        tensors[f"heads.{size}.outer.bias"] = np.zeros(COLUMNS)
    tensors = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    save_file(tensors, folder / "adapter.safetensors")
    special = SpecialTokens(start=2, end=3, cut=4, unknown=1, padding=0)
    languages = ["ar", "en", "tr", "zh"]
    ModelConfig(str(encoder), None, depths, 48, RANK, WIDTH, languages, special).save(folder)
    save_lexicon(Lexicon({"en": {"iphone": "iPhone"}}, {"a", "e", "da", "de", "nin"}), folder)
    return folder
