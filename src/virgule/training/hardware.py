"""Chooses where, and in which precision, to train."""

import ctypes
import platform
import warnings
from collections.abc import Callable

import torch

from virgule.errors import InputError
from virgule.training.integers import has_operators
from virgule.training.kernels import library

INTEGER_PRECISIONS = ("int8", "fused")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def choose_device(name: str) -> torch.device:
    """Returns the named device; for `auto`, an accelerator if there is one, or else the CPU."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError:
        raise InputError(f"unknown device {name!r}: use auto, cpu, cuda or mps") from None
    if device.type != "cpu" and (accelerator is None or accelerator.type != device.type):
        raise InputError(f"PyTorch finds no {device.type} device on this machine")
    return device


def choose_precision(
    name: str, device: torch.device, report: Callable[[str], None], *, frozen: bool
) -> str:
    """Checks the named precision against the hardware, or chooses one for `auto`.

    `frozen` means that the encoder's matrices stay fixed, and so can be held as integers.
    """
    is_x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if name == "int8" and not (frozen and is_x86):
        raise InputError("run.precision int8 needs an x86 CPU with AVX2 and a rank above 0")
    if name == "fused" and device.type != "cpu":
        raise InputError("run.precision fused runs on a CPU only")
    floating = "bfloat16" if has_bfloat16(device) else "float32"
    if name == "auto":
        # With AMX, bfloat16 has matrix units of its own.
        has_amx = getattr(torch.cpu, "_is_amx_tile_supported", lambda: False)()
        name = "int8" if frozen and is_x86 and not (has_amx and has_bfloat16(device)) else floating
    if name in INTEGER_PRECISIONS and is_x86 and not has_operators():
        report(f"PyTorch {torch.__version__} lacks the operators for {name}: using {floating}")
        return floating
    if name == "fused":
        library()
    return name


def float_type(precision: str, device: torch.device) -> torch.dtype:
    """Returns the float type for everything that is not multiplied in integers."""
    halves = precision == "bfloat16" or (precision in INTEGER_PRECISIONS and has_bfloat16(device))
    return torch.bfloat16 if halves else torch.float32


def has_bfloat16(device: torch.device) -> bool:
    """Returns whether the device has native bfloat16 instructions."""
    # Without native instructions bfloat16 is emulated, and far slower than float32.
    native = {
        "cpu": getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False),
        "cuda": lambda: torch.cuda.is_bf16_supported(including_emulation=False),
    }
    return device.type in native and native[device.type]()


def configure_cudnn() -> None:
    """Turns off cuDNN's attention, and its warning about the BiLSTM's weights."""
    # It is compiled anew for each of our dozens of shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Padded rows run one direction at a time, so the copy that it warns of is meant.
    warnings.filterwarnings("ignore", "RNN module weights", module="virgule.training.heads")


def keep_freed_memory() -> None:
    """Stops glibc from returning activations to the kernel, which costs a tenth of each step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**30)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
