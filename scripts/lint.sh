#!/bin/sh
# Runs every linter, and fails at the end if any did. Needs a build that has the tests.
set -eu

python=${PYTHON:-python3}
build=${PIXFUSE_BUILD_DIR:?run this through make}
tools=$build/lint-venv/bin
failed=

# The Python linters have an environment of their own, so that their verdict does not depend on
# which optional packages the tests have installed.
scripts/setup-system.sh venv
[ -x "$tools/pip" ] || "$python" -m venv "$build/lint-venv"
"$tools/pip" install -q -r scripts/lint-requirements.txt

sources() {
    find bench cli compat examples include integrations python src tests -type f | grep -E "\\.($1)\$" | sort
}

check_format() {
    sources 'c|h|cpp|hpp|cu|cuh' | xargs clang-format --dry-run --Werror
}

# The extension module and the tests' client programs are not in this build, so clang-tidy borrows
# a neighbour's flags for them.
check_tidy() {
    headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    { sources c; ls integrations/tensorrt/*.cpp; } | xargs -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" clang-tidy --quiet -p "$build" \
        --extra-arg=-isystem"$headers" --extra-arg=-I"$PWD/include" \
        --extra-arg=-I"$PWD/compat/npp/include" --extra-arg=-I"$build/compat/npp/generated/include" \
        --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
}

check() {
    name=$1
    shift
    echo "== $name"
    "$@" || failed="$failed, $name"
}

check clang-format check_format
check "ruff check" "$tools/ruff" check .
check "ruff format" "$tools/ruff" format --check .
check mypy "$tools/mypy" --strict python bench examples scripts
check clang-tidy check_tidy

if [ -n "$failed" ]; then
    echo "Lint failed: ${failed#, }" >&2
    exit 1
fi
echo "Lint passed"
