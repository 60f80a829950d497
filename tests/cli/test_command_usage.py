"""Help, the catalogue, explain, and requests that must be refused with nothing written."""

import json
import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "needs an input"),
        ("-i in", "needs an output"),
        ("-i in -o", "--output needs a value"),
        ("-i -o out", "--input needs a value"),
        ("-i in -o out -o other", "given twice"),
        ("-i absent -o out", "absent: No such file"),
        ("-i empty -o out", "no image in empty"),
        ("-i in -o out --sharp", "no option --sharp"),
        ("-i in -o out --json", "no option --json"),
        ("-i in -o out --strict=no", "takes no value"),
        ("-i in -o out --device tpu", "auto, cpu, cuda"),
        ("-i in -o out --format gif", "png, jpg, webp"),
        ("-i in -o out --quality 101", "from 1 to 100"),
        ("-i in -o out --quality 9x", "'9x'"),
        ("-i in -o out --layout chw", "FILE.npy"),
        ("-i in -o out --dtype f32", "FILE.npy"),
        ("-i in -o out --dtype u16 --format jpg", "u16, which a jpg file cannot hold"),
        ("-i in -o out normalize", "--dtype u8"),
        ("-i in -o t.npy --format png", "disagrees"),
        ("-i in -o t.npy --dtype bf16", "no file holds bf16"),
        ("-i in -o t.npy", "in/a.png gives 37x23 and in/b.png gives 9x9"),
        ("-i in -o one.png", "there are 2"),
        ("-i in/a.png -o one.png --format jpg", "disagrees"),
        ("-i in -o out resise width=3", "'resise' (did you mean 'resize'?)"),
        ("-i in -o out resize widht=3", "'widht' (did you mean 'width'?)"),
        ("-i in -o out resize width=3 filter=Cubik", "(did you mean 'cubic'?)"),
        ("-i in -o out --skip-exisiting", "(did you mean '--skip-existing'?)"),
        ("-i in -o out zebra", "unknown operation 'zebra'; there are"),
        ("-i in -o out resize width=0 height=4", "width"),
        ("-i in -o out brightness alpha=nan", "alpha"),
        ("-i in -o out brightness alpha=each:1/2/3", "3 values for 2 images"),
        ("-i in -o out crop width=20 height=20", "in/b.png: crop"),
        ("-i in -o out blend other=absent.png", "absent.png: cannot open"),
        ("-i in -o out blend other=in/a.png", "in/b.png: blend"),
        ("-i in -i other -o out", "would both be written to out/a.png"),
        ("-i other -o out --format pnm", "would both be written to out/a.pnm"),
        ("-i in -o in", "would replace the input in/a.png"),
        ("-i in -o link", "would replace the input in/a.png"),
        ("-i in/a.png -o ./in/../in/a.png", "would replace the input"),
        ("-i in/a.png -o other blend other=other/a.png", "would replace the input other/a.png"),
        ("-i in -o in/a.png/out", "cannot make this folder"),
    ],
)
def test_run_refuses(cli, picture, words, expected):
    for name in ["in/a.png", "other/a.png", "other/a.jpg"]:
        picture(name)
    picture("in/b.png", 9, 9)
    Path("empty").mkdir()
    Path("link").symlink_to("in")
    assert expected in cli.refuses("run", words)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("walk", "'walk' is not a command"),
        ("ops embiggen", "'embiggen'"),
        ("ops flip crop", "one name"),
        ("info cuda", "no arguments"),
        ("explain", "needs a chain"),
        ("explain crop x=2000", "1920x1080"),
    ],
)
def test_other_commands_refuse(cli, words, expected):
    assert expected in cli.refuses(words)


def test_version(cli, root):
    header = (root / "include/pixfuse/base.h").read_text()
    version = ".".join(re.findall(r"#define PXF_VERSION_\w+ (\d+)", header))
    assert cli("--version").stdout == f"pixfuse {version}\n"
    assert f"version: {version}\n" in cli("info").stdout


@pytest.mark.parametrize("command", ["run", "ops", "explain", "info"])
def test_help_names_real_options_that_the_manual_has_too(cli, root, command):
    assert f"\n  {command} " in cli("--help").stdout
    text = cli(command, "--help").stdout
    assert text.startswith(f"Usage: pixfuse {command}")
    assert cli("help", command).stdout == text
    manual = (root / "docs/command.md").read_text()
    for option in set(re.findall(r"--[a-z-]+", text)):
        assert option in manual
        assert "has no option" not in cli.refuses(command, option + "=")


def test_the_catalogue_as_json(cli):
    ops = {op["name"]: op for op in json.loads(cli("ops --json").stdout)}
    assert [line.split()[0] for line in cli("ops").stdout.splitlines()] == list(ops)
    assert json.loads(cli("ops --json crop").stdout) == [ops["crop"]]
    assert ops["brightness"]["params"][0] == {
        "name": "alpha",
        "type": "float",
        "length": "channels",
        "required": False,
        "per_image": True,
        "on_device": True,
        "min": None,
        "max": None,
        "default": 1,
        "choices": [],
        "doc": "The gain.",
    }
    resize = {param["name"]: param for param in ops["resize"]["params"]}
    assert (resize["width"]["min"], resize["width"]["max"]) == (1, 2**24)
    assert "cubic" in resize["filter"]["choices"]


def test_each_operation_describes_itself(cli):
    for op in json.loads(cli("ops --json").stdout):
        text = cli("ops", op["name"]).stdout
        assert op["formula"] in text
        assert all(f"  {param['name']}: " in text for param in op["params"])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("resize width=224 height=224 brightness alpha=2", ["1920x1080", "224x224", "u8"]),
        ("yuv_to_rgb resize shorter=256", ["nv12", "455x256"]),
        ("--width 64 --height 48 --source-dtype u16 --dtype f16 flip", ["64x48", "u16", "f16"]),
        ("yuv_to_rgb --source-layout i420", ["i420"]),
        ("resize width=each:10/20 height=8 blend other=any.png", ["blend"]),
    ],
)
def test_explain(cli, words, expected):
    plan = cli("explain", words).stdout
    assert [word for word in expected if word not in plan] == []
