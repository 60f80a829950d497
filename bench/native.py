"""Compiles the benchmark's C files at run time, against the headers that this machine has."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
_LIBRARIES = ("nppial", "nppicc", "nppidei", "nppif", "nppig", "nppim", "nppist", "nppitc")


@functools.cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as the process."""
    return tempfile.TemporaryDirectory(prefix="pixfuse-bench-")


def _cuda_roots() -> list[Path]:
    roots = [Path(os.environ[name]) for name in ("CUDA_HOME", "CUDA_PATH") if name in os.environ]
    if nvcc := shutil.which("nvcc"):
        roots.append(Path(nvcc).resolve().parents[1])
    roots.append(Path("/usr/local/cuda"))
    return roots + [wheel for folder in sys.path for wheel in Path(folder).glob("nvidia/cu1*")]


def _first(roots: list[Path], *patterns: str) -> Path:
    for root in roots:
        for pattern in patterns:
            if found := sorted(root.glob(pattern)):
                return found[0]
    raise FileNotFoundError(f"no {patterns[0]}; set CUDA_HOME to a toolkit that has NPP")


def _link(library: Path) -> list[str]:
    # The old kind of run path also serves the library's own dependencies.
    return [str(library), f"-Wl,--disable-new-dtags,-rpath,{library.parent}"]


def npp_flags() -> list[str]:
    header = _first(_cuda_roots(), "include/nppi.h", "targets/*/include/nppi.h")
    roots = [header.parents[1], *_cuda_roots()]
    runtime = _first(roots, "include/cuda_runtime.h")
    flags = ["-DBENCH_NPP", f"-I{header.parent}", f"-I{runtime.parent}"]
    for name in (*_LIBRARIES, "nppc", "cudart"):
        flags += _link(_first(roots, f"lib*/lib{name}.so*", f"lib/*-gnu/lib{name}.so*"))
    return flags


def build_folder() -> Path:
    return Path(os.environ.get("PIXFUSE_BUILD_DIR", HERE.parent / "build")).resolve()


def pixfuse_flags() -> list[str]:
    for folder in ("src", "lib", "."):
        if (library := build_folder() / folder / "libpixfuse.so").exists():
            return [f"-I{HERE.parent / 'include'}", *_link(library)]
    raise FileNotFoundError("no libpixfuse.so in $PIXFUSE_BUILD_DIR; run make")


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | (environment or {})
    )
    if done.returncode:
        raise RuntimeError(done.stderr or f"{Path(command[0]).name} ended with {done.returncode}")
    return done.stdout


def build(source: str, flags: list[str]) -> str:
    """The path of the program or library."""
    output = str(Path(scratch().name, Path(source).stem))
    output_of([os.environ.get("CC", "cc"), "-O2", "-o", output, str(HERE / source), *flags])
    return output
