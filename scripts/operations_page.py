"""Writes the reference of operations from the catalogue. Usage: operations_page.py PIXFUSE PAGE"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

INTRODUCTION = """\
# Operations

<!-- Generated from `pixfuse ops --json` by `make docs`. The source is the table in src/ops. -->

Every operation runs on the CPU and the GPU, on every layout, and on every type unless it says
otherwise. The names are the same in [C](c-guide.md), in Python and for [the command](command.md);
`pixfuse ops NAME` prints an entry, and [the gallery](gallery.md) shows each on a picture.

- Black is 0. White is an integer type's largest value, and 1 in a float type.
- A parameter marked *each* may have a value for each image: `alpha=each:1/1.5/2`, or `pxf_each`.
  One marked *device* may also be an array in GPU memory.
- Every operation also takes a `probability`, and any single number may be a range to draw from:
  `alpha=uniform:0.5,2`. See [Augmentation](augmentation.md).
- A pixel's *random word* is a 32-bit hash of the seed, the sample, the operation, a stream and the
  position. Its *fraction* is its top 23 bits over 2^23.
- A list has commas and no spaces: `mean=0.485,0.456,0.406`.
"""


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(*titles: str) -> list[str]:
    return [row(*titles), "|" + "---|" * len(titles)]


def limits(param: Entry) -> str:
    low, high = param["min"], param["max"]
    if low is None:
        return "" if high is None else f", up to {high}"
    return f", from {low}" if high is None else f", {low} to {high}"


def values(param: Entry) -> str:
    if param["choices"]:
        return ", ".join(f"`{choice}`" for choice in param["choices"])
    kind = param["type"]
    forms = {1: kind, "channels": f"{kind}, or one per channel", "any": f"list of {kind}s"}
    return str(forms.get(param["length"], f"{param['length']} {kind}s")) + limits(param)


def default(param: Entry) -> str:
    if param["required"]:
        return "required"
    return "" if param["default"] is None else "`" + json.dumps(param["default"]).strip('"') + "`"


def param_row(param: Entry) -> str:
    varies = "each, device" if param["on_device"] else "each" if param["per_image"] else ""
    return row(f"`{param['name']}`", values(param), default(param), varies, param["doc"])


def section(op: Entry) -> list[str]:
    lines = ["", f"## {op['name']}", "", op["summary"], "", op["formula"]]
    own = [param for param in op["params"] if param["name"] != "probability"]
    if own:
        lines += ["", *table("Parameter", "Values", "Default", "Per image", "Meaning")]
        lines += map(param_row, own)
    return lines


def page(ops: list[Entry]) -> str:
    lines = [INTRODUCTION, *table("Operation", "What it does")]
    lines += (row(f"[{op['name']}](#{op['name']})", op["summary"]) for op in ops)
    for op in ops:
        lines += section(op)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    catalogue = subprocess.run([sys.argv[1], "ops", "--json"], check=True, stdout=subprocess.PIPE)
    Path(sys.argv[2]).write_text(page(json.loads(catalogue.stdout)), encoding="utf-8")
