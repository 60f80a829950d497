#!/bin/sh
# Compiles the covering set of kernels with one release of NVRTC, which pip brings, for one kind of
# GPU, which the shim claims to be. Usage: check-nvrtc.sh VERSION-ARCHITECTURE, such as 12.1.105-72
set -eu

build=${PIXFUSE_BUILD_DIR:?run this through make}
version=${1%-*}
major=${version%%.*}
wheel=$build/nvrtc/$version

case $major in
12) package=nvidia-cuda-nvrtc-cu12 ;;
*) package=nvidia-cuda-nvrtc ;;
esac
[ -d "$wheel" ] || "$build/test-python" -m pip install -q --no-deps --target "$wheel" "$package==$version"

echo "NVRTC $version for sm_${1#*-}"
PIXFUSE_NVRTC=$(ls "$wheel"/nvidia/*/lib/libnvrtc.so."$major") SHIM_SM=${1#*-} PIXFUSE_REQUIRE_GPU=1 \
    ctest --test-dir "$build" -R test_gpu_kernels_compile --output-on-failure --no-tests=error
