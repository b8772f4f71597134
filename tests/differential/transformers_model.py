"""Builds a model on PyTorch's meta device (shapes, no storage), and reads its parameters and caches off the objects."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
import transformers


def prepare() -> None:
    """Lets checks on the values of meta tensors (padding, RoPE growth) read as false."""
    torch.set_num_threads(1)
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    real_bool = torch.Tensor.__bool__
    torch.Tensor.__bool__ = lambda tensor: not tensor.is_meta and real_bool(tensor)


def without_token_selection(forward: Callable[..., Any]) -> Callable[..., Any]:
    """Qwen4Exp's indexer caches its keys, and then picks tokens by value, which meta tensors cannot do."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return forward(*args, **kwargs)
        except NotImplementedError:
            return inspect.signature(forward).bind(*args, **kwargs).arguments["attention_mask"]

    return call


def build(path: Path) -> Any:
    config = transformers.AutoConfig.from_pretrained(path)
    multimodal = hasattr(config, "vision_config")
    factory = transformers.AutoModelForImageTextToText if multimodal else transformers.AutoModelForCausalLM
    with torch.device("meta"):
        if config.model_type == "mllama_text_model":
            model = transformers.MllamaForCausalLM._from_config(config, dtype=torch.bfloat16)
        elif type(config) not in factory._model_mapping:  # the language model of a wrapper, with no head of its own
            model = transformers.AutoModel.from_config(config, dtype=torch.bfloat16)
        else:
            model = factory.from_config(config, dtype=torch.bfloat16)
    for module in model.modules():
        if re.fullmatch(r"Qwen4Exp\w*Indexer", type(module).__name__):
            module.forward = without_token_selection(module.forward)
    return model.eval()


def count(tensors: Iterable[Any]) -> int:
    return sum({id(tensor): int(tensor.numel()) for tensor in tensors}.values())


def tensors_in(value: Any, name: str = "") -> Iterator[Any]:
    """Leaves out scalar counters."""
    if torch.is_tensor(value) and value.dim() and "cumulative_length" not in name:
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from tensors_in(item, str(key))


def cache_bytes(model: Any, length: int, static: bool) -> int:
    decoder = model.get_decoder()
    slot = "cache_params" if "cache_params" in inspect.signature(decoder.forward).parameters else "past_key_values"
    cache = transformers.StaticCache(model.config, max_cache_len=length) if static else None
    with torch.no_grad():
        tokens = torch.ones(1, length, dtype=torch.long, device="meta")
        cache = decoder(input_ids=tokens, use_cache=True, **{slot: cache})[slot]
    holders = [*map(vars, cache.layers), *getattr(cache, "linear_cache", [])]  # MiniMax keeps its state apart
    held = {id(tensor): tensor for holder in holders for tensor in tensors_in(holder)}
    return sum(int(tensor.numel() * tensor.element_size()) for tensor in held.values())
