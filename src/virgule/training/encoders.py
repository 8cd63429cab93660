"""Loads a pretrained encoder and works out the settings of the model built on it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from virgule.errors import InputError, ModelError
from virgule.models.config import ModelConfig, SpecialTokens
from virgule.training.recipe import Recipe


def load_encoder(
    recipe: Recipe, parent: ModelConfig | None, languages: list[str], device: torch.device
) -> tuple[Any, Tokenizer, ModelConfig]:
    settings = parent or recipe.model
    name, revision = settings.encoder, settings.revision
    if Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        wrapper = transformers.AutoTokenizer.from_pretrained(
            name, revision=revision, trust_remote_code=False
        )
        encoder = transformers.AutoModel.from_pretrained(
            name,
            revision=revision,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            # The fused kernel's backward pass is four times slower on a CPU in bfloat16.
            attn_implementation="eager" if device.type == "cpu" else None,
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the encoder {name}: {error}") from None
    if encoder.config.is_encoder_decoder:
        raise ModelError(f"{name} has a decoder too: give an encoder, such as a BERT")
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()

    window, layers = recipe.examples.window, encoder.config.num_hidden_layers
    longest = min(
        getattr(encoder.config, "max_position_embeddings", window), wrapper.model_max_length
    )
    if window > longest:
        raise InputError(f"examples.window is {window}, and {name} takes {longest} tokens at most")
    if parent:
        languages = sorted({*languages, *parent.languages})
        return encoder, tokenizer, replace(parent, languages=languages, window=window)
    depths = recipe.model.depths or {
        "small": max(layers // 2, 1),
        "medium": max(layers * 2 // 3, 1),
        "base": layers,
    }
    if max(depths.values()) > layers:
        raise InputError(f"model.depths goes deeper than the {layers} layers of {name}")
    config = ModelConfig(
        encoder=name,
        revision=revision or getattr(encoder.config, "_commit_hash", None),
        depths={str(size): depth for size, depth in depths.items()},
        window=window,
        rank=recipe.model.rank,
        head_width=recipe.model.head_width,
        languages=languages,
        special=_special_tokens(wrapper, name),
    )
    return encoder, tokenizer, config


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
