#!/bin/sh
# Installs, with apt, those tools and libraries of the named groups that this machine lacks.
# Usage: setup-system.sh build|python|venv|test|pkg-config|lint|fuzz|hip|arm64|bench|thumbnails...
set -eu

python=${PYTHON:-python3}
missing=

# need PACKAGE PROBE...: the probe decides, so that what came from elsewhere than apt counts too.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_header() {
    printf '#include <stdio.h>\n#include <%s>\n' "$1" | ${CC:-cc} -E -
}

has_python_headers() {
    "$python" -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")'
}

for group in "$@"; do
    case $group in
    build)
        need "gcc libc6-dev" has_header stdlib.h
        need make command -v make
        need cmake command -v cmake
        need ninja-build command -v ninja
        need libjpeg-dev has_header jpeglib.h
        need libpng-dev has_header png.h
        need libtiff-dev has_header tiffio.h
        need libwebp-dev has_header webp/mux.h
        ;;
    python)
        need python3 command -v "$python"
        ;;
    test)
        need python3-dev has_python_headers
        need g++ command -v c++
        need ccache command -v ccache
        ;;
    pkg-config)
        need pkg-config command -v pkg-config
        ;;
    lint)
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        ;;
    fuzz)
        need clang command -v clang
        need libclang-rt-dev sh -c 'ls "$(clang -print-runtime-dir)" | grep fuzzer'
        ;;
    hip)
        need hipcc command -v hipcc
        need libamdhip64-dev has_header hip/hip_version.h
        ;;
    arm64)
        need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" command -v aarch64-linux-gnu-gcc
        need qemu-user command -v qemu-aarch64
        ;;
    venv)
        need python3-venv "$python" -c 'import ensurepip'
        need python3-dev has_python_headers
        ;;
    thumbnails)
        need libvips-tools command -v vipsthumbnail
        need imagemagick command -v mogrify
        ;;
    bench)
        need libvips-tools sh -c '/sbin/ldconfig -p | grep libvips'
        ;;
    *)
        echo "$0: no group is called '$group'" >&2
        exit 2
        ;;
    esac
done

[ -n "$missing" ] || exit 0

# The step that needs a package says best what its absence costs, so this is only a warning.
warn() {
    echo "Could not install, by their Debian names:$missing" >&2
    exit 0
}

command -v apt-get >/dev/null || warn
sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
echo "Installing$missing"
$sudo apt-get update -qq || warn
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ||
    warn
