"""Loads or makes an encoder, and works out the settings of the model built on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from virgule.core.labels import LABELS
from virgule.errors import InputError, ModelError
from virgule.languages.table import LANGUAGES
from virgule.models.config import ModelConfig, SpecialTokens
from virgule.models.folder import COMPRESSED_EMBEDDINGS_FILE, TOKENIZER_FILE
from virgule.models.graph import can_write
from virgule.training import scratch
from virgule.training.compression import use_compressed
from virgule.training.corpus import Corpus, trained_languages
from virgule.training.hardware import has_bfloat16
from virgule.training.recipe import ModelSettings, Recipe


@dataclass(frozen=True)
class _Encoder:
    network: Any
    tokenizer: Tokenizer
    special: SpecialTokens
    longest: int
    name: str = ""
    architecture: dict[str, Any] | None = None


def load_encoder(
    recipe: Recipe,
    parent: Path | None,
    corpora: Sequence[Corpus],
    resumed: Path | None,
    device: torch.device,
) -> tuple[Any, Tokenizer, ModelConfig]:
    """Loads or creates a run's encoder, and returns it with its tokenizer and settings.

    `parent` is the model to start from, and `resumed` the folder of a run that was stopped.
    """
    attention = _attention_for(device)
    inherited = ModelConfig.load(parent) if parent else None
    model = recipe.model
    window = model.window or max(recipe.examples.window, inherited.window if inherited else 0)
    longest = max(window, recipe.examples.window)
    if parent and inherited:
        encoder = _encoder_of(parent, inherited, attention)
    elif model.scratch and model.shape:
        # Learning a vocabulary twice would not give the same ids.
        tokenizer = (
            _stored_tokenizer(resumed) if resumed else scratch.learn_tokenizer(corpora, model.shape)
        )
        architecture = scratch.architecture_of(model.shape, tokenizer, longest)
        encoder = _untrained(architecture, tokenizer, attention)
    else:
        encoder = _pretrained(model, attention)
    if longest > encoder.longest:
        key = "examples.window" if longest == recipe.examples.window else "model.window"
        raise InputError(
            f"{key} is {longest}, and {encoder.name or 'the encoder'} takes "
            f"{encoder.longest} tokens at most"
        )
    config = replace(inherited, labels=dict(LABELS)) if inherited else _new_config(model, encoder)
    if config.rank:
        config = replace(config, rank=max(config.rank, model.least_rank))
    if moved := recipe.prune.depths:
        _check_depths("prune.depths", moved.values(), encoder)
        config = replace(config, depths=config.depths | {str(s): d for s, d in moved.items()})
    if kept := recipe.prune.sizes:
        if missing := set(kept) - config.depths.keys():
            raise InputError(f"prune.sizes names {min(missing)}, which the model does not have")
        config = replace(config, depths={size: config.depths[size] for size in kept})
    _drop_unread_layers(encoder.network, config)
    trained = trained_languages(corpora)
    config = replace(
        config,
        languages=sorted({*config.languages, *trained}),
        apostrophes=sorted(
            {*(inherited.apostrophes if inherited else ())}
            | {code for code in trained if LANGUAGES[code].restores_apostrophes}
        ),
        knows_repairs=config.knows_repairs
        or recipe.examples.repairs > 0
        or any(corpus.repairs for corpus in corpora),
        window=window,
    )
    return encoder.network, encoder.tokenizer, config


def load_finished(folder: Path, device: torch.device) -> tuple[Any, Tokenizer, ModelConfig]:
    """Loads the encoder, tokenizer and settings of a model that is not trained further."""
    config = replace(ModelConfig.load(folder), labels=dict(LABELS))
    encoder = _encoder_of(folder, config, _attention_for(device))
    _drop_unread_layers(encoder.network, config)
    return encoder.network, encoder.tokenizer, config


def _attention_for(device: torch.device) -> str | None:
    # On a CPU the fused kernel's backward pass is four times slower in bfloat16.
    return "eager" if device.type == "cpu" and has_bfloat16(device) else None


def _encoder_of(folder: Path, config: ModelConfig, attention: str | None) -> _Encoder:
    if config.architecture:
        return _untrained(config.architecture, _stored_tokenizer(folder), attention)
    encoder = _pretrained(config, attention)
    if config.compressed_embeddings:
        use_compressed(encoder.network, folder / COMPRESSED_EMBEDDINGS_FILE)
    return encoder


def _drop_unread_layers(network: Any, config: ModelConfig) -> None:
    if can_write(network.config.to_dict()):
        network.encoder.layer = network.encoder.layer[: max(config.depths.values())]


def _check_depths(key: str, depths: Iterable[int], encoder: _Encoder) -> None:
    layers = encoder.network.config.num_hidden_layers
    if max(depths) > layers:
        raise InputError(f"{key} goes deeper than the encoder's {layers} layers")


def _new_config(model: ModelSettings, encoder: _Encoder) -> ModelConfig:
    layers = encoder.network.config.num_hidden_layers
    depths = model.depths or {
        "small": max(layers // 2, 1),
        "medium": max(layers * 2 // 3, 1),
        "base": layers,
    }
    _check_depths("model.depths", depths.values(), encoder)
    commit = getattr(encoder.network.config, "_commit_hash", None)
    return ModelConfig(
        encoder=encoder.name,
        revision=None if model.scratch else model.revision or commit,
        depths={str(size): depth for size, depth in depths.items()},
        window=encoder.longest,
        rank=0 if model.scratch else model.rank,
        head_width=model.head_width,
        languages=[],
        special=encoder.special,
        head=model.head,
        task=model.task,
        tunes_embeddings=model.tune_embeddings or model.scratch,
        architecture=encoder.architecture,
    )


def _untrained(
    architecture: dict[str, Any], tokenizer: Tokenizer, attention: str | None
) -> _Encoder:
    config = transformers.BertConfig.from_dict(architecture, attn_implementation=attention)
    network = transformers.BertModel(config, add_pooling_layer=False)
    longest = config.max_position_embeddings
    return _Encoder(network, tokenizer, scratch.SPECIAL, longest, architecture=architecture)


def _stored_tokenizer(folder: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    except Exception as error:  # The library raises plain Exception.
        raise ModelError(f"cannot load {folder / TOKENIZER_FILE}: {error}") from None


def _pretrained(settings: ModelSettings | ModelConfig, attention: str | None) -> _Encoder:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, revision = settings.encoder, settings.revision
    if Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    try:
        wrapper = transformers.AutoTokenizer.from_pretrained(
            name, revision=revision, trust_remote_code=False
        )
        network = transformers.AutoModel.from_pretrained(
            name,
            revision=revision,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            attn_implementation=attention,
        )
    except (OSError, ValueError) as error:
        has_shape = isinstance(settings, ModelSettings) and settings.shape
        advice = "\n--scratch trains the recipe's shape without it" if has_shape else ""
        raise ModelError(f"cannot load the encoder {name}: {error}{advice}") from None
    if network.config.is_encoder_decoder:
        raise ModelError(f"{name} has a decoder too: give an encoder, such as a BERT")
    if getattr(network, "pooler", None) is not None:
        network.pooler = None
    tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    longest = wrapper.model_max_length
    longest = min(getattr(network.config, "max_position_embeddings", longest), longest)
    return _Encoder(network, tokenizer, _special_tokens(wrapper, name), longest, name)


def _special_tokens(wrapper: Any, name: str) -> SpecialTokens:
    def first_of(*roles: str) -> int:
        for role in roles:
            if (token := getattr(wrapper, f"{role}_token_id", None)) is not None:
                return int(token)
        raise ModelError(
            f"{name} is not an encoder that can be trained: it has no {roles[0]} token"
        )

    return SpecialTokens(
        start=first_of("cls", "bos"),
        end=first_of("sep", "eos"),
        cut=first_of("mask", "unk"),
        unknown=first_of("unk", "mask"),
        padding=first_of("pad", "eos"),
    )
