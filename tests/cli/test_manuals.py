"""The pages under docs/ say what the code does."""

import os
import re
import subprocess
import sys

import pytest


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_the_reference_of_operations_is_current(root, build, tmp_path):
    script = root / "scripts/operations_page.py"
    subprocess.run([sys.executable, script, build / "bin/pixfuse", tmp_path / "page"], check=True)
    current = (root / "docs/operations.md").read_bytes() == (tmp_path / "page").read_bytes()
    assert current, "docs/operations.md is stale; run make docs"


def test_the_commands_in_the_manual_work(root, cli, picture):
    for name, width in [("a", 640), ("b", 300), ("c", 500)]:
        picture(f"photos/{name}.jpg", width, 400)
    picture("logo.png", 256, 256)
    path = {"PATH": f"{cli.program.parent}:{os.environ['PATH']}"}
    for script in blocks(root / "docs/command.md", "sh"):
        subprocess.run(["sh", "-ec", script], env=os.environ | path, check=True)


# What the guide's one CUDA snippet calls, so that it compiles where there is no toolkit.
CUDA_DECLARATIONS = """
typedef struct CUstream_st *cudaStream_t;
typedef struct CUgraph_st *cudaGraph_t;
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal = 1 };
int cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode);
int cudaStreamEndCapture(cudaStream_t, cudaGraph_t *);
"""


@pytest.mark.parametrize("compiler", ["cc -std=c11 -xc", "c++ -std=c++17 -xc++"])
def test_the_c_guide_compiles_and_its_program_runs(root, build, tmp_path, compiler):
    snippets = blocks(root / "docs/c-guide.md", "c")
    source = tmp_path / "guide.c"
    source.write_text(CUDA_DECLARATIONS + "\n".join(snippets))
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    flags += ["-ffunction-sections", "-Wl,--gc-sections"]  # the CUDA calls are never reached
    folders = [f"-I{root}/include", f"-L{build}/src", f"-Wl,-rpath,{build}/src"]
    subprocess.run(
        [*compiler.split(), source, *flags, *folders, "-lpixfuse", "-o", tmp_path / "guide"],
        check=True,
    )
    promised = re.search(r'/\* prints "(.*)" \*/', snippets[0]).group(1)
    assert subprocess.check_output([tmp_path / "guide"], text=True) == promised + "\n"


def test_the_operation_that_the_manual_adds_compiles(root):
    source = '#include "ops/op.h"\n' + blocks(root / "docs/extending.md", "c")[0]
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{root}/include", f"-I{root}/src"]
    subprocess.run(["cc", *flags, "-fsyntax-only", "-xc", "-"], input=source, text=True, check=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere(root):
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^#)\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)
