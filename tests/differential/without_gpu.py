"""Lets an engine's Python run without a GPU or a network: its kernels do nothing, and its tensors have only shapes."""

from __future__ import annotations

import functools
import importlib
import importlib.abc
import importlib.machinery
import importlib.metadata
import socket
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch._inductor.compile_fx  # it must see that Triton is missing before a stand-in appears
import torch.nn.attention.flex_attention
import transformers.modeling_utils
import transformers.processing_utils  # noqa: F401


@dataclass(frozen=True)
class Card:
    driver_name: str
    capability: int
    mebibytes: int


# By kvsize's names.
CARDS = {
    "t4": Card("Tesla T4", capability=75, mebibytes=15360),
    "a100": Card("NVIDIA A100-SXM4-80GB", capability=80, mebibytes=81920),
    "rtx-4090": Card("NVIDIA GeForce RTX 4090", capability=89, mebibytes=24564),
    "h100": Card("NVIDIA H100 80GB HBM3", capability=90, mebibytes=81559),
    "b200": Card("NVIDIA B200", capability=100, mebibytes=183359),
    "rtx-5090": Card("NVIDIA GeForce RTX 5090", capability=120, mebibytes=32607),
}


class AnythingType(type):
    """Makes a class that has every attribute and, used as a decorator, changes nothing."""

    def __getattr__(cls, name: str) -> Any:
        return add_stand_in(cls, name)

    def __getitem__(cls, key: object) -> Any:
        return cls

    def __iter__(cls) -> Iterator[Any]:
        return iter(())

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        decorates = cls.__module__ == __name__ and len(args) == 1 and isinstance(args[0], types.FunctionType)
        return args[0] if decorates else super().__call__(*args, **kwargs)


class Anything(metaclass=AnythingType):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return args[0] if args and callable(args[0]) else Anything()

    def __getattr__(self, name: str) -> Any:
        return add_stand_in(self, name)

    def __getitem__(self, key: object) -> Any:
        return Anything()

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __index__(self) -> int:
        return 1

    def __gt__(self, other: object) -> bool:
        return False

    def __mul__(self, other: Any) -> Any:
        return other

    __lt__, __rmul__ = __gt__, __mul__

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    @classmethod
    def __get_pydantic_core_schema__(cls, *args: object) -> dict[str, str]:
        return {"type": "any"}


def add_stand_in(owner: object, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    stand_in = AnythingType(name, (Anything,), {})
    setattr(owner, name, stand_in)
    return stand_in


class AbsentPackages(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        absent = any(name == package or name.startswith(package + ".") for package in self.names)
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if absent else None

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module).update(__version__="9.9.9", __getattr__=functools.partial(add_stand_in, module))


class Kernel:
    """A Triton kernel, which is launched as kernel[grid](arguments)."""

    def __init__(self, function: Any) -> None:
        self.fn = function
        self.arg_names: list[str] = []
        functools.update_wrapper(self, function, updated=())

    def __getitem__(self, grid: object) -> Callable[..., None]:
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        pass


class Constexpr:
    """Triton's wrapper for a constant, which is used both as a number and through its `value`."""

    def __new__(cls, value: Any) -> Any:
        return type("Number", (type(value),), {"value": value})(value) if type(value) in (int, float) else value


def returning(value: Any) -> Callable[..., Any]:
    return lambda *args, **kwargs: value


def patch(owner: Any, **attributes: Any) -> None:
    """Sets attributes of an object, or of the module with this name."""
    for name, value in attributes.items():
        setattr(importlib.import_module(owner) if isinstance(owner, str) else owner, name, value)


def forbid_network() -> None:
    def refuse(*args: object, **kwargs: object) -> None:
        raise RuntimeError("the harness has no network")

    patch(socket.socket, connect=refuse, connect_ex=refuse, bind=refuse, sendto=refuse)
    patch(socket, getaddrinfo=refuse, gethostbyname=refuse, create_connection=refuse)


def replace_packages(absent: Sequence[str]) -> None:
    sys.meta_path.insert(0, AbsentPackages(absent))
    installed_version = importlib.metadata.version

    def version(name: str) -> str:
        return "9.9.9" if name.replace("-", "_").removesuffix("_python") in absent else installed_version(name)

    def kernel(*args: Any, **kwargs: Any) -> Any:
        return Kernel(args[0]) if args and callable(args[0]) else Kernel

    def tuning(kwargs: object, num_warps: int = 4, num_stages: int = 2, **others: object) -> Any:
        return types.SimpleNamespace(kwargs=kwargs, num_warps=num_warps, num_stages=num_stages)

    patch(importlib.metadata, version=version, entry_points=functools.cache(importlib.metadata.entry_points))
    patch("triton", __version__="3.7.0", jit=kernel, autotune=kernel, heuristics=kernel, Config=tuning,
          cdiv=lambda a, b: -(-a // b), next_power_of_2=lambda n: 1 << (n - 1).bit_length())
    driver = types.SimpleNamespace(is_active=returning(True))
    patch("triton.backends", backends={"nvidia": types.SimpleNamespace(driver=driver)})
    patch("triton.language", constexpr=Constexpr)


def simulate_cuda(card: Card) -> None:
    major, minor = divmod(card.capability, 10)
    memory = card.mebibytes << 20
    properties = types.SimpleNamespace(name=card.driver_name, total_memory=memory, major=major, minor=minor,
                                       multi_processor_count=128, is_integrated=False,
                                       shared_memory_per_block_optin=227 << 10)
    nothing, zero = returning(None), returning(0)
    for module in (torch.cuda, torch.accelerator):
        patch(module, device_count=returning(64), current_device=zero, current_device_index=zero, memory_allocated=zero,
              max_memory_allocated=zero, memory_reserved=zero, empty_cache=nothing, reset_peak_memory_stats=nothing,
              synchronize=nothing, set_device=nothing, set_device_index=nothing, set_stream=nothing,
              manual_seed_all=nothing, current_stream=Anything, get_memory_info=returning((memory, memory)))
    patch(torch.cuda, get_device_capability=returning((major, minor)), get_device_name=returning(card.driver_name),
          get_device_properties=returning(properties), is_current_stream_capturing=returning(False),
          Stream=Anything, Event=Anything, default_stream=Anything, stream=Anything, graph_pool_handle=Anything)
    patch(torch, Event=Anything, Stream=Anything, compile=Anything())
    patch(torch.version, cuda="13.0")


class ShapesOnly(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Puts on PyTorch's meta device whatever would go to the GPU."""

    def __torch_function__(self, function: Any, classes: object, args: Sequence[Any] = (),
                           kwargs: dict[str, Any] | None = None) -> Any:
        def off_gpu(value: Any) -> Any:
            on_gpu = isinstance(value, (str, torch.device)) and str(value).startswith(("cuda", "xpu"))
            return "meta" if on_gpu else value

        options = dict(kwargs or {})
        name = getattr(function, "__name__", "")
        if "device" in options:
            options["device"] = "meta" if isinstance(options["device"], int) else off_gpu(options["device"])
        if "pin_memory" in options:
            options["pin_memory"] = False
        if name == "to":
            args = [off_gpu(argument) for argument in args]
        if name in ("cuda", "pin_memory"):
            return args[0].to("meta") if name == "cuda" else args[0]
        if args and isinstance(args[0], torch.Tensor) and args[0].is_meta:
            if name in ("item", "equal"):
                return 1 if name == "item" else False
            if name == "cpu" or (name == "to" and "cpu" in map(str, (*args[1:], options.get("device")))):
                return args[0].clone()
        return function(*args, **options)
