"""An installed tree serves an NPP program in C and C++, with or without the CUDA toolkit."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from npp_calls import BUILD

PROGRAM = Path(__file__).parent / "program"
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*words, **variables):
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def libdir(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", prefix)
    return next(prefix.rglob("libpixfuse_npp.so")).parent


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
@pytest.mark.parametrize("toolkit", [False, True], ids=["alone", "with_toolkit"])
@pytest.mark.parametrize("compiler", ["cc -std=c11 -xc", "c++ -std=c++17 -xc++"])
def test_pkg_config(libdir, tmp_path, compiler, toolkit):
    if toolkit and not (TOOLKIT / "cuda_runtime.h").exists():
        pytest.skip("the CUDA toolkit is not installed")
    query = "pkg-config", "--cflags", "--libs", "pixfuse-npp"
    flags = run(*query, PKG_CONFIG_PATH=f"{libdir}/pkgconfig").stdout.split()
    flags += ["-isystem", TOOLKIT] if toolkit else ["-DPIXFUSE_NPP_WITHOUT_CUDA"]
    program = tmp_path / "program"
    run(
        *compiler.split(),
        *WARNINGS,
        PROGRAM / "main.c",
        *flags,
        f"-Wl,-rpath,{libdir}",
        "-o",
        program,
    )
    quiet, logged = (run(program, PIXFUSE_LOG=level) for level in "01")
    assert (quiet.stdout, quiet.stderr, logged.stdout) == ("done\n", "", "done\n")
    assert "pixfuse: nppiCopy_8u_C1R: the source is null (status -8)\n" in logged.stderr


def test_find_package_links_statically(libdir, tmp_path):
    run("cmake", "-S", PROGRAM, "-B", tmp_path, f"-Dpixfuse_DIR={libdir}/cmake/pixfuse")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "program").stdout == "done\n"
    assert "libpixfuse" not in run("readelf", "--dynamic", tmp_path / "program").stdout


@pytest.mark.parametrize("library", ["libpixfuse_npp.so", "libpixfuse_npp.a"])
def test_exactly_the_declared_functions_are_exported(libdir, library):
    text = "".join(header.read_text() for header in libdir.parent.rglob("npp*.h"))
    declared = set(re.findall(r"^PIXFUSE_NPP_API [^(]*?(npp\w+)\(", text, re.MULTILINE))
    listing = run("nm", "--defined-only", "--extern-only", libdir / library).stdout
    assert set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE)) == declared != set()


def test_the_page_compiles(libdir, tmp_path):
    page = (Path(__file__).parents[2] / "docs/npp.md").read_text()
    (tmp_path / "page.c").write_text(re.search(r"```c\n(.*?)```", page, re.DOTALL)[1])
    headers = next(libdir.parent.rglob("npp.h")).parent
    run(
        "cc",
        "-fsyntax-only",
        *WARNINGS,
        f"-I{headers}",
        f"-I{headers.parents[1]}",
        tmp_path / "page.c",
    )
