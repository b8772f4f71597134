"""Builds a model with the real transformers, and reads its parameters and caches off the objects."""

from __future__ import annotations

import contextlib
import inspect
import itertools
import json
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
import transformers

Json = dict[str, Any]
FACTORIES = ["AutoModelForImageTextToText", "AutoModelForSpeechSeq2Seq", "AutoModelForSeq2SeqLM",
             "AutoModelForMaskedLM", "AutoModelForCausalLM"]
INNER_TOWERS = re.compile(r"vqmodel|embed_tokens_extend")


def prepare() -> None:
    """Lets checks on the values of meta tensors (padding, RoPE growth) read as false."""
    torch.set_num_threads(1)
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    warnings.simplefilter("ignore")
    real_bool = torch.Tensor.__bool__
    torch.Tensor.__bool__ = lambda tensor: not tensor.is_meta and real_bool(tensor)


def class_of(config: Any) -> Any:
    if config.architectures:
        return getattr(transformers, config.architectures[0])
    mappings = (getattr(transformers, name)._model_mapping for name in FACTORIES)
    return next(mapping[type(config)] for mapping in mappings if type(config) in mapping)


def build(settings: Json) -> Any:
    """On the meta device, tensors have shapes and no storage."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(settings))
        config = transformers.AutoConfig.from_pretrained(folder)
    with torch.device("meta"):
        return class_of(config)._from_config(config, dtype=torch.bfloat16).eval()


def count(tensors: Iterable[Any]) -> int:
    return sum({id(tensor): int(tensor.numel()) for tensor in tensors}.values())


def tensors_in(value: Any, name: str = "") -> Iterator[Any]:
    """Leaves out counters."""
    if torch.is_tensor(value) and value.dim() and "cumulative_length" not in name:
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from tensors_in(item, str(key))


def language_model(model: Any) -> Any:
    return model.get_decoder() if "text_config" in model.config.sub_configs else model.base_model


def run_with_source(model: Any, tokens: Any) -> Any:
    """The source is as long as the model allows, or 512 tokens where nothing limits it."""
    config = model.config
    if hasattr(config, "num_mel_bins"):
        source = torch.ones(1, config.num_mel_bins, 2 * config.max_source_positions, dtype=model.dtype)
    else:
        source = torch.ones(1, getattr(config, "max_position_embeddings", 512), dtype=torch.long)
    return model(source.to(model.device), decoder_input_ids=tokens, use_cache=True).past_key_values


def cache_bytes(decoder: Any, length: int, static: bool) -> int:
    arguments = inspect.signature(decoder.forward).parameters
    slot = next((name for name in ("cache_params", "cache") if name in arguments), "past_key_values")
    tokens = torch.ones(1, length, dtype=torch.long, device=decoder.device)
    with torch.no_grad():
        if "decoder_input_ids" in arguments:
            both = run_with_source(decoder, tokens)
            caches = [both.self_attention_cache, both.cross_attention_cache]
        else:
            cache = transformers.StaticCache(decoder.config, max_cache_len=length) if static else None
            output = decoder(input_ids=tokens, use_cache=True, **({slot: cache} if static else {}))
            caches = [next((value for value in output.values() if isinstance(value, transformers.Cache)), None)]
            assert cache is None or caches[0] is cache
    holders = [vars(layer) for cache in caches if cache is not None for layer in cache.layers]
    holders += getattr(caches[0], "linear_cache", [])  # MiniMax keeps its state apart
    held = {id(tensor): tensor for holder in holders for tensor in tensors_in(holder)}
    return sum(int(tensor.numel() * tensor.element_size()) for tensor in held.values())


def first_attribute(holders: Iterable[Any], *names: str) -> int | None:
    for holder, name in itertools.product(holders, names):
        with contextlib.suppress(Exception):  # it may be absent, or differ between layers
            if isinstance(getattr(holder, name), int):
                return int(getattr(holder, name))
    return None


def measure(settings: Json, length: int, small: bool) -> Json:
    """Raises whatever transformers does, if it cannot build the model."""
    model = build(settings)
    config, modules = model.config, list(language_model(model).modules())
    text = getattr(config, "text_config", config)
    head = model.get_output_embeddings()
    total = count(model.parameters())
    facts = {
        "saved": json.loads(config.to_json_string()) | {"architectures": [type(model).__name__]},
        "total": total,
        "text": count([*language_model(model).parameters(), *(head.parameters() if head else [])]),
        "context": first_attribute([text], "max_position_embeddings", "max_seq_len", "max_target_positions"),
        "heads": first_attribute([text], "decoder_attention_heads", "num_attention_heads"),
        "active_experts": first_attribute(modules, "top_k"),
        "scan_chunk": first_attribute(modules, "chunk_size"),
        "tower_heads": first_attribute([getattr(config, "vision_config", config)], "encoder_attention_heads",
                                       "num_attention_heads", "num_heads"),
    }
    if config.model_type.endswith("_assistant"):  # it has no cache, and is a language model as a whole
        return facts | {"text": total}
    if config.model_type in ("chameleon", "phi4_multimodal"):  # their towers are inside their language models
        facts["text"] = count(tensor for name, tensor in model.named_parameters() if not INNER_TOWERS.search(name))
    elif "text_config" not in config.sub_configs:
        del facts["text"]
    decoder = language_model(model)
    try:
        facts["dynamic"] = cache_bytes(decoder, length, static=False)
    except Exception:  # some layers choose tokens by value, which meta tensors cannot do
        if not small or count(decoder.parameters()) > 10**8:
            return facts
        decoder = type(decoder)._from_config(decoder.config, dtype=torch.bfloat16).eval()
        facts["dynamic"] = cache_bytes(decoder, length, static=False)
    if small and facts["dynamic"] and not getattr(config, "is_encoder_decoder", False):
        with contextlib.suppress(Exception):  # not every model has one
            facts["static"] = cache_bytes(decoder, length, static=True)
    return facts
