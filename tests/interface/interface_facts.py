"""The interface as lines of text, each of which a program may rely on for ever.

As a script, this adds the new lines to the record. It never takes one out.
"""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pixfuse

RECORD = Path(__file__).parent / "record"
INCLUDE = Path(__file__).parents[2] / "include"
# The library allocates these, or is told their size, so they may gain fields.
GROWING = {"pxf_op_info", "pxf_param_info", "pxf_picture"}
NOT_FIXED = re.compile(r"PXF_(VERSION_\w+|API|ZEROED)$")


def output_of(*command):
    return subprocess.check_output(command, text=True)


def public_headers():
    text = "\n".join(path.read_text() for path in sorted(INCLUDE.glob("pixfuse/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


def prototypes(headers):
    declared = r"^(PXF_API|static inline|typedef) ([^(;{]*\bpxf_\w+)\((.*?)\)\s*(?:[;{]|__attr)"
    for kind, head, parameters in re.findall(declared, headers, re.MULTILINE | re.DOTALL):
        types = re.sub(r"(?<=[\w*] )\w+(?=,|\)|$)|(?<=\*)\w+", "", squeezed(parameters))
        yield squeezed(f"{kind} {head}({types})").replace(" ,", ",").replace(" )", ")")
    for name in re.findall(r"^#define (pxf_\w+)\(", headers, re.MULTILINE):
        yield f"macro {name}"


def fields(body):
    """Each one's name and type. A union's members are named through it."""
    for members, union in re.findall(r"union \{(.*?)\} (\w+);", body, re.DOTALL):
        yield from ((f"{union}.{name}", kind) for name, kind in fields(members))
    for declaration in re.sub(r"union \{.*?\} \w+;", "", body, flags=re.DOTALL).split(";")[:-1]:
        kind, names = re.fullmatch(
            r"(.*?[ *])(\w+(?:, \w+)*)(?:\[.*)?", squeezed(declaration)
        ).groups()
        yield from ((name, kind.strip()) for name in names.split(", "))


def numbers_to_ask(headers):
    """Pairs of a fact's words and the C expression that completes it."""
    for name in sorted(set(re.findall(r"\bPXF_[A-Z0-9_]+", headers))):
        if not NOT_FIXED.match(name):
            yield f"{name} =", name
    structs = r"^typedef struct (\w+) \{(.*?)^\}"
    for struct, body in re.findall(structs, headers, re.MULTILINE | re.DOTALL):
        if struct not in GROWING and "struct_size" not in body:
            yield f"sizeof {struct} =", f"sizeof({struct})"
        for name, kind in fields(body):
            yield f"{struct}.{name}: {kind} at", f"offsetof({struct}, {name})"
            yield f"sizeof {struct}.{name} =", f"sizeof((({struct} *)0)->{name})"


def c_facts(build):
    """Sizes and offsets are those of 64-bit Linux."""
    headers = public_headers()
    asked = numbers_to_ask(headers)
    prints = "".join(f'printf("{words} %ld\\n", (long)({value}));\n' for words, value in asked)
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "ask.c"), Path(folder, "ask")
        source.write_text(
            f"#include <pixfuse/io.h>\n#include <stdio.h>\nint main(void) {{{prints}}}"
        )
        subprocess.run(["cc", f"-I{INCLUDE}", source, "-o", program], check=True)
        yield from output_of(program).splitlines()
    yield from prototypes(headers)


def library_facts(build):
    for folder, name in [
        ("src", ""),
        ("src/io", "_io"),
        ("compat/npp", "_npp"),
        ("compat/rpp", "_rpp"),
    ]:
        library = build / folder / f"libpixfuse{name}.so"
        soname = re.search(r"SONAME.*\[(.*)\]", output_of("readelf", "--dynamic", library))[1]
        symbols = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
        # NPP's layer makes each _Ctx twin along with the plain function.
        yield from (f"{soname} {symbol}" for symbol in symbols if not symbol.endswith("_Ctx"))


def operation_facts(build):
    for op in json.loads(output_of(build / "bin/pixfuse", "ops", "--json")):
        for param in op["params"]:
            name = f"{op['name']} {param['name']}"
            words = [key for key in ("per_image", "on_device") if param[key]]
            need = "required" if param["required"] else f"default {json.dumps(param['default'])}"
            yield f"{name}: {param['type']} x {param['length']}, {need}"
            yield from (f"{name}: {word}" for word in words)
            yield from (f"{name}: {i} is {word}" for i, word in enumerate(param["choices"]))


def command_facts(build):
    for command in ("run", "explain", "ops", "info"):
        text = output_of(build / "bin/pixfuse", command, "--help")
        yield command
        yield from (f"{command} {flag}" for flag in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def signature_facts(name, function, keywords=True):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.kind < parameter.VAR_POSITIONAL:
            yield f"{name}: {place} is {parameter.name}{default}"
        elif keywords and parameter.kind == parameter.KEYWORD_ONLY:
            yield f"{name}: {parameter.name}{default}"


def member_facts(prefix, owner):
    operations = {op.name for op in pixfuse.operations()}
    for key in getattr(owner, "__all__", vars(owner)):
        member, name = inspect.getattr_static(owner, key), f"{prefix}.{key}"
        if key.startswith("_") and key not in ("__init__", "__call__"):
            continue
        if inspect.isfunction(member):  # an operation's keywords are in its own record
            yield from signature_facts(name, member, keywords=key not in operations)
        if not key.startswith("_"):
            yield name
        if inspect.isclass(member) or inspect.ismodule(member):
            yield from member_facts(name, member)
    if dataclasses.is_dataclass(owner):
        yield from (f"{prefix}.{field.name}" for field in dataclasses.fields(owner))


AREAS = {
    "c": c_facts,
    "command": command_facts,
    "libraries": library_facts,
    "operations": operation_facts,
    "python": lambda _: member_facts("pixfuse", pixfuse),
}


def recorded(area):
    return set((RECORD / f"{area}.txt").read_text().splitlines())


if __name__ == "__main__":
    for area, facts in AREAS.items():
        lines = sorted(recorded(area) | set(facts(Path(sys.argv[1]))))
        (RECORD / f"{area}.txt").write_text("".join(f"{line}\n" for line in lines))
