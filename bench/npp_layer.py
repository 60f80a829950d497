"""Times libpixfuse_npp beside NPP with npp_layer.c, and gives the table of docs/npp.md."""

from __future__ import annotations

import argparse

from . import native


def table(lines: str) -> str:
    """From the program's output. A ratio above 1 means that we are faster."""
    rows: dict[str, list[str]] = {}
    sizes: dict[str, None] = {}
    for label, size, *times in (line.split("\t") for line in lines.splitlines()):
        ours, theirs = map(float, times)
        ratio = f"{theirs / ours:.2f}" if min(ours, theirs) > 0 else ""
        name, _, note = label.partition(" ")
        cells = rows.setdefault(f"`{name}` {note}".strip(), [])
        cells += [f"{time:.1f}" if time > 0 else "failed" for time in (ours, theirs)]
        cells.append(f"**{ratio}**" if ours > theirs > 0 else ratio)
        sizes[size] = None
    head = [cell for size in sizes for cell in (f"{size}: ours", "NPP", "ratio")]
    body = [["Function", *head], ["---", *["---:"] * len(head)]]
    body += [[label, *cells] for label, cells in rows.items()]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in body)


def run(repeats: int, only: str) -> str:
    layer = native.build_folder() / "compat/npp"
    flags = native.npp_flags()
    theirs = [flag for flag in flags if "/libnpp" in flag]
    # Our headers come first, and neither NPP is linked: the program opens both.
    others = [flag for flag in flags if flag not in theirs]
    program = native.build("npp_layer.c", [f"-I{layer}/generated/include", *others, "-ldl"])
    command = [program, str(repeats), str(layer / "libpixfuse_npp.so"), *reversed(theirs)]
    return table(native.output_of(command, {"BENCH_ROWS": only}))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.npp_layer", description=__doc__)
    parser.add_argument("--repeats", type=int, default=9, metavar="N", help="samples per median")
    parser.add_argument("--rows", default="", help="a part of the functions' names, such as Copy")
    options = parser.parse_args()
    print(run(options.repeats, options.rows), end="")


if __name__ == "__main__":
    main()
