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
# The family, first model and last model of AMD's server processors.
_EPYC_CORES = {
    "Zen 1": (23, 0x00, 0x0F),
    "Zen 2": (23, 0x30, 0x3F),
    "Zen 3": (25, 0x00, 0x0F),
    "Zen 4": (25, 0x10, 0x1F),
    "Zen 5": (26, 0x00, 0x1F),
}


def cores() -> int:
    return len(os.sched_getaffinity(0))


def isa() -> str:
    """The instruction set that pixfuse has chosen."""
    found = re.search(r"^cpu: (\w+)", pixfuse.info(), re.MULTILINE)
    return found[1] if found else "unknown"


def _processor() -> str:
    """Its name, and an EPYC's generation, which a virtual machine often leaves out of the name."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    fields = dict(re.findall(r"^(model name|model|cpu family)\s*: (.*)", text, re.MULTILINE))
    name: str = fields.get("model name", platform.machine())
    if "EPYC" in name:
        for core, (family, first, last) in _EPYC_CORES.items():
            if int(fields["cpu family"]) == family and first <= int(fields["model"]) <= last:
                return f"{name} ({core})"
    return name


def describe(device: str, with_peers: bool) -> dict[str, str]:
    """Call it last, when the peers that took part have been imported."""
    facts = {"CPU": f"{_processor()}, {cores()} core{'s' if cores() > 1 else ''}"}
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
