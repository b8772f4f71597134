"""Makes up config.json files: other depths, widths, windows, switches and spellings for transformers' classes."""

from __future__ import annotations

import copy
import dataclasses
import random
import re
from typing import Any

import transformers

from made_up_values import (DERIVED, LAYER_TYPES, NEEDED, NEEDED_WHEN_SMALL, NOT_SWITCHES, ONLY, PUBLISHED_UNTIED,
                            SIZES, TOWER_SIZES)

Json = dict[str, Any]


def by_pattern(table: dict[str, Any], name: str) -> list[Any]:
    return [value for pattern, value in table.items() if re.fullmatch(pattern, name)]


def fields(model_type: str) -> Json:
    return {field.name: field.default for field in dataclasses.fields(transformers.CONFIG_MAPPING[model_type])}


def shapes(model_type: str, rng: random.Random) -> dict[str, list[Any]]:
    """Values that must suit each other: the main sizes, and the lists with an entry for each layer."""
    depth, heads = rng.randint(5, 7), rng.choice([4, 8])
    declared = fields(model_type)

    def each(*choices: Any) -> list[Any]:
        return [rng.choice(choices) for _ in range(depth - 1)] + [choices[-1]]

    some = sorted(rng.sample(range(1, depth), 2))
    kinds = (by_pattern(LAYER_TYPES, model_type) or [["sliding_attention"] if "sliding_window" in declared else []])[0]
    full = [] if "hybrid" in kinds else ["full_attention"]
    return {
        r"hidden_size|n_embe?d|d_model|dim": [heads * 64],
        r"encoder_layers|num_decoder_layers": [2, 3],
        r"num_(hidden_)?layers|n_layers?|decoder_layers": [depth],
        r"num_attention_heads|n_heads?|num_heads|(decoder_)?attention_heads": [heads],
        r"num_sliding_attention_heads|attention_other_setting.num_attention_heads": [16],
        r"moe_layers_enum": [",".join(map(str, some))],
        r"encoder_attention_heads": [2],
        r"num_key_value_heads|num_kv_heads|num_attention_groups|attn_config.kv_n_heads":
            [heads] if "kv_lora_rank" in declared else [1, 2],
        r"head_dim|d_kv": [32, 64, 96, 128],
        r"layer_types|layers_block_type": [each(*kinds, *full)] if model_type != "deepseek_v4" else [],
        r"mlp_layer_types": [] if model_type == "deepseek_v4" else [each("dense", "sparse")],
        r"hybrid_override_pattern": ["M*" + "".join(each(*"M*-E"))],
        r"attn_layer_indices|full_attn_idxs|cross_attention_layers|moe_layers|mlp_only_layers|local_layer_ids": [some],
        r"linear_attn_config.full_attn_layers": [[i + 1 for i in some]],
        r"linear_attn_config.kda_layers": [[i + 1 for i in range(depth) if i not in some]],
        r"ple_layer_ids": [[1]],
        r"kv_source_layers": [[*range(depth - 1), 1]],
        r"attention_types": [[[["global"], depth]]],
        r"compress_ratios": [each(0, 128, 4)],
        r"moe_layer_freq|no_rope_layers|.*sparse_attention_freq": [each(0, 1)],
        r"indexer_types": [["full"] * 4 + each("full", "shared")[4:]],
        r"index_topk_pattern": ["FFFF" + "".join(each(*"FS")[4:])],
        r"num_attention_heads_per_layer": [each(8, 16)],
    }


def fill(config: Json, declared: Json, wanted: list[Json], sizes: dict[str, list[Any]], rng: random.Random) -> Json:
    """Sets most of a class's fields, and of the keys that kvsize reads, each under one of its spellings."""
    read = {name for key in wanted for name in key["names"]}
    keys = [*wanted, *({"names": [name], "default": value} for name, value in declared.items() if name not in read
                       and name != "partial_rotary_factor")]
    for key in keys:
        name = rng.choice(key["names"])
        choices = next(iter(by_pattern(sizes, name)), None)
        if choices is None and isinstance(key["default"], bool) and not NOT_SWITCHES.search(name):
            choices = [not key["default"]]
        if not choices:
            continue
        value = rng.choice(choices)
        # A list or a switch hides other keys, and a key that the class does not declare may not suit it.
        optional = isinstance(value, (bool, list)) or declared.get(name, 0) is None or declared.keys().isdisjoint(
            key["names"])
        if rng.random() < (0.55 if optional else 0.97):
            for other in key["names"]:
                config.pop(other, None)
            outer, _, inner = name.rpartition(".")
            (config.setdefault(outer, {}) if outer else config)[inner] = value
    return config


def within(keys: list[Json], scope: str) -> list[Json]:
    """Those of kvsize's keys that lie directly in one part of a config."""
    found = ({"names": [path.removeprefix(scope) for path in key["paths"] if path.startswith(scope)],
              "default": key["default"]} for key in keys)
    return [key for key in found if key["names"] and not re.match(r"(text|vision|audio)_config\.", key["names"][0])]


def needed(table: dict[str, Json], model_type: str) -> Json:
    return {key: value for settings in by_pattern(table, model_type) for key, value in settings.items()}


def parts_of(model_type: str) -> dict[str, str]:
    """The model types of a wrapper's text, vision and audio configs."""
    kind = transformers.CONFIG_MAPPING[model_type]
    if "text_config" not in kind.sub_configs:
        return {}
    if model_type.endswith("_assistant"):  # its class has no valid defaults
        return {"text_config": model_type.replace("assistant", "text")}
    sample = kind()
    parts = ["text_config", "vision_config", *(["audio_config"] if re.match("gemma4|qwen.*omni", model_type) else [])]
    return {part: (getattr(sample, part) or kind.sub_configs[part]).model_type for part in parts
            if part in kind.sub_configs}


def with_defaults(model_type: str) -> Json:
    parts = {part: {"model_type": kind} | needed(NEEDED, kind) for part, kind in parts_of(model_type).items()}
    if model_type.endswith("_assistant"):
        parts["text_config"] |= {"hidden_size_per_layer_input": 0, "vocab_size_per_layer_input": 0}
    config = {"model_type": model_type} | parts | needed(NEEDED, model_type)
    return config | ({"tie_word_embeddings": False} if model_type in PUBLISHED_UNTIED else {})


def language_config(model_type: str, wanted: list[Json], rng: random.Random) -> Json:
    declared = fields(model_type)
    when_small = needed(NEEDED_WHEN_SMALL, model_type)
    config = {"model_type": model_type} | copy.deepcopy(needed(NEEDED, model_type))
    if "rope_parameters" in when_small:
        config.pop("rope_parameters", None)
    config |= {"pad_token_id": 0} if declared.get("pad_token_id") else {}
    config |= {"n_group": 1, "topk_group": 1} if declared.get("n_group") not in (None, 1) else {}
    config = fill(config, declared, wanted, needed(ONLY, model_type) | shapes(model_type, rng) | SIZES, rng)
    for key, value in when_small.items():
        config[key] = value | config.get(key, {}) if isinstance(value, dict) else config.get(key, value)
    return {key: value for key, value in config.items() if not DERIVED.fullmatch(f"{model_type} {key}") or
            key in needed(NEEDED, model_type)}


def with_head(config: Json, head: str, rng: random.Random) -> Json:
    stem = transformers.CONFIG_MAPPING[config["model_type"]].__name__.removesuffix("Config")
    return config | {"architectures": [stem + head]} | rng.choice([{}, {"num_labels": 5}])


def make_up(model_type: str, keys: list[Json], rng: random.Random) -> Json:
    parts = parts_of(model_type)
    if not parts:
        return language_config(model_type, within(keys, ""), rng)
    config = fill({"model_type": model_type} | needed(NEEDED, model_type), {}, within(keys, ""), TOWER_SIZES, rng)
    for part, kind in parts.items():
        wanted = within(keys, part + ".")
        if part == "text_config":
            config[part] = language_config(kind, wanted, rng)
        elif wanted:  # a tower that kvsize does not model keeps its defaults
            config[part] = fill({"model_type": kind}, fields(kind), wanted, TOWER_SIZES, rng)
        else:
            config[part] = {"model_type": kind}
    text = config["text_config"]
    config |= {key: text[key] for key in ("hidden_size", "vocab_size") if key in text and key in fields(model_type)}
    if model_type == "granite_docling":
        config["vision_config"]["out_hidden_size"] = text.get("hidden_size")
    if model_type == "muse_spark":
        config["audio_config"] = {"out_hidden_size": text.get("hidden_size")}
    config.pop("tie_word_embeddings", None)
    text.pop("tie_word_embeddings", None)
    tied = {"tie_word_embeddings": rng.random() < 0.5}
    for level in (config, text)[:rng.choice([1, 2])]:
        level |= tied
    return config
