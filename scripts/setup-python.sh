#!/bin/sh
# Installs this checkout's Python package under the build folder, and writes `test-python` there:
# an interpreter that sees it. Usage: setup-python.sh EXTRA MODULE...
#
# If $PYTHON has the modules already it is used, and nothing is downloaded. Otherwise a virtual
# environment gets the package's EXTRA.
set -eu

python=${PYTHON:-python3}
build=${PIXFUSE_BUILD_DIR:?run this through make}
extra=$1
shift

# A lasting build folder, so that installing again compiles only what has changed.
export SKBUILD_BUILD_DIR="$build/wheel-{cache_tag}"

has_modules() {
    "$python" -c 'import importlib.util, sys
sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' "$@" 2>/dev/null
}

# uv unpacks PyTorch's gigabytes with far less work than pip. What it fails to bring, pip then does.
prefetch_with_uv() {
    tools=$build/venv/bin
    index=${PIP_INDEX_URL:-$("$tools/pip" config get global.index-url 2>/dev/null || true)}
    "$tools/pip" install -q uv &&
        UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-${index:-https://pypi.org/simple}} "$tools/uv" pip install \
            -q --no-cache --python "$tools/python" -r pyproject.toml --extra "$extra"
}

if has_modules pip scikit_build_core "$@"; then
    rm -rf "$build/site"
    "$python" -m pip install -q --no-build-isolation --no-deps --no-index --target "$build/site" .
    launch="env PYTHONPATH='$build/site'\${PYTHONPATH:+:\"\$PYTHONPATH\"} '$python'"
else
    scripts/setup-system.sh venv
    [ -x "$build/venv/bin/pip" ] || "$python" -m venv "$build/venv"
    [ -n "${PIP_NO_INDEX:-}" ] || prefetch_with_uv || true
    "$build/venv/bin/pip" install -q --no-compile ".[$extra]"
    launch="'$build/venv/bin/python'"
fi

printf '#!/bin/sh\nexec %s "$@"\n' "$launch" >"$build/test-python"
chmod +x "$build/test-python"
