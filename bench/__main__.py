"""The command line."""

from __future__ import annotations

import argparse
import importlib
import json
import os
import re
import shlex
import sys
from pathlib import Path

from . import tables
from .report import write as write_report
from .results import OURS, Record

_WHOLE_JOBS = ("loader", "command", "calls")


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench")
    commands = parser.add_subparsers(dest="job", required=True)

    def timed(name: str, purpose: str, repeats: int, **defaults: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.set_defaults(**defaults)
        add = command.add_argument
        add("--repeats", type=_positive, default=repeats, metavar="N", help="samples per median")
        if name not in _WHOLE_JOBS:
            add("--threads", type=_positive, default=1, metavar="N", help="for every CPU contender")
        add("--json", type=Path, metavar="FILE", help="where to write every figure")
        return command

    for device in ("cpu", "gpu"):
        purpose = f"time the {device.upper()} rows beside the peers"
        add = timed(device, purpose, 15, device=device).add_argument
        add("--rows", default="", help="such as G2,G6 (which is G6a and G6b) or L")
        add("--ours-only", action="store_true", help="no peers, nor G20 and L unless in --rows")
        add("--no-awkward", dest="awkward", action="store_false", help="only the listed sizes")
        add("--awkward-peers", action="store_true", help="time peers at the awkward sizes too")
    add = timed("sweep", "find our cases that are furthest from the floor", 3).add_argument
    add("device", choices=("cpu", "gpu"))
    add("--ops", default="", help="such as flip,median")
    add = timed("operations", "time each operation beside its counterparts", 7).add_argument
    add("device", choices=("cpu", "gpu"))
    add("--ops", default="", help="such as hue,sobel,five_colors")
    add = timed("scaling", "vary the threads and the instruction set", 7, device="cpu").add_argument
    add("--rows", default="", help="the rows to time with each instruction set")
    loader = timed("loader", "time the loader beside torchvision's, on all cores", 3)
    loader.add_argument("device", choices=("cpu", "gpu"))
    for job in (
        loader,
        timed("command", "time the command beside other programs, on all cores", 3),
    ):
        files = job.add_mutually_exclusive_group().add_argument
        files("--images", type=_positive, metavar="N", help="how many files to make")
        files("--photos", type=Path, metavar="FOLDER", help="your own, in subfolders")
    timed("calls", "time a small call from Python", 31)
    report = commands.add_parser("report", help="make docs/performance.md from the JSON files")
    report.add_argument("--docs", type=Path, default=Path(__file__).resolve().parents[1] / "docs")
    options = parser.parse_args()
    # The command is published, and where its figures went is no part of the method.
    command = shlex.join(["python", "-m", "bench", *sys.argv[1:]])
    options.command = re.sub(r" (--json ('[^']*'|\S+)|--json=\S+)", "", command)
    return options


def _measure_whole_job(options: argparse.Namespace) -> tuple[Record, bool]:
    if options.job == "calls":
        from . import python_calls

        calls = python_calls.run(options)
        print(tables.summary(calls))
        return calls, True
    module = importlib.import_module(
        ".loader" if options.job == "loader" else ".thumbnails", "bench"
    )
    race = module.run(options)
    print(tables.machine_line(race["machine"]), *tables.race_parts(race, tables.plain), sep="\n\n")
    ours = [timing for name, timing in race["timings"].items() if name.startswith(OURS)]
    return race, not any("fault" in timing for timing in ours)


def _measure(options: argparse.Namespace) -> tuple[Record, bool]:
    """The imports are here so that the help and the report need neither PyTorch nor pixfuse."""
    # Starting a pool of compilers takes longer than the two small kernels do.
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    import torch

    import pixfuse

    from . import compare, operations, scaling, sweep
    from .devices import Device, Gpu
    from .runner import Runner

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    torch.set_num_threads(options.threads)
    pixfuse.set_threads(options.threads)
    runner = Runner(Gpu() if options.device == "gpu" else Device(), options.repeats)
    if options.job == "sweep":
        return sweep.run(runner, options)
    if options.job == "operations":
        return operations.run(runner, options)
    if options.job == "scaling":
        return scaling.run(runner, options)
    return compare.run(runner, options)


def main() -> int:
    options = _parse()
    if options.job == "report":
        write_report(options.docs)
        return 0
    results, good = (_measure_whole_job if options.job in _WHOLE_JOBS else _measure)(options)
    if options.json:
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.write_text(json.dumps(results, separators=(",", ":")) + "\n")
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
