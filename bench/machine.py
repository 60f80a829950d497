"""The hardware and the versions behind a run's figures."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import sys
from pathlib import Path

import torch

import pixfuse

from . import peers_npp

_PEER_MODULES = {"PyTorch": "torch", "torchvision": "torchvision", "OpenCV": "cv2", "Pillow": "PIL"}


def cores() -> int:
    return len(os.sched_getaffinity(0))


def isa() -> str:
    """The instruction set that pixfuse has chosen."""
    found = re.search(r"^cpu: (\w+)", pixfuse.info(), re.MULTILINE)
    return found[1] if found else "unknown"


def describe(device: str, with_peers: bool) -> dict[str, str]:
    """Call it last, when the peers that took part have been imported."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    facts = {"CPU": f"{model[1] if model else platform.machine()}, {cores()} cores"}
    if device == "cpu":
        facts["pixfuse"] = f"{pixfuse.__version__} ({isa()})"
    else:
        facts = {"GPU": torch.cuda.get_device_name(), **facts, "pixfuse": pixfuse.__version__}
    if not with_peers:
        return facts
    for name, module in _PEER_MODULES.items():
        if module in sys.modules:
            facts[name] = str(sys.modules[module].__version__)
    if vips := sys.modules.get("pyvips"):
        facts["libvips"] = f"{vips.version(0)}.{vips.version(1)}"
    if device != "cpu":
        with contextlib.suppress(OSError, RuntimeError):  # the rows say why it is missing
            facts["NPP"] = peers_npp.version()
    return facts
