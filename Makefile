# The everyday tasks, over CMake. On Debian and Ubuntu each one installs what it lacks.
#
#   make             the libraries, the command (build/bin/pixfuse) and the examples
#   make demo        the main job on INPUT=folder, or on drawn scenes, and a contact sheet
#   make test        the quick tests
#   make test-all    those, then PyTorch as a judge, very large images and the sanitizers
#   make test-gpu    the tests on a GPU, then its kernels under compute-sanitizer
#   make check-nvrtc the kernels for other NVIDIA GPUs, with none: compiled by old and new NVRTCs
#   make check-hip   the kernels for AMD's GPUs, with none: compiled by hipRTC, and run on the shim
#   make test-hip    the tests on an AMD GPU
#   make test-arm64  the C tests for Arm under qemu-user, and their results against those here
#   make test-ecosystem   the Python package with pip, Ray and Hugging Face; it downloads a model
#   make fuzz        libFuzzer on each parser of ours, for SECONDS_EACH
#   make bench       the benchmarks on the CPU, with ARGS=...; bench-gpu likewise
#   make bench-files the loader and the command beside their peers
#   make lint        formatting, clang-tidy, ruff and mypy
#   make docs        regenerate docs/operations.md and Python's type stub
#   make interface   add what is new in the interface to its record, tests/interface/record
#   make gallery     regenerate docs/gallery.md and its pictures
#   make install     into PREFIX

BUILD ?= build
PREFIX ?= /usr/local
PYTHON ?= python3
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
CUDA_HOME ?= /usr/local/cuda
COMPUTE_SANITIZER ?= $(or $(shell command -v compute-sanitizer),$(CUDA_HOME)/bin/compute-sanitizer)

export PYTHON
export PIXFUSE_BUILD_DIR := $(abspath $(BUILD))
export CMAKE_GENERATOR ?= Ninja
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CMAKE_C_COMPILER_LAUNCHER ?= $(shell command -v ccache)
export CMAKE_CXX_COMPILER_LAUNCHER ?= $(CMAKE_C_COMPILER_LAUNCHER)
# With the same flags, the Python package finds the library's objects in that cache.
export CMAKE_ARGS ?= $(CMAKE_FLAGS)

PIXFUSE := $(BUILD)/bin/pixfuse
REPORTS := $(PIXFUSE_BUILD_DIR)/reports
# Written by scripts/setup-python.sh: an interpreter that can import this checkout's package.
TEST_PYTHON := $(BUILD)/test-python
TEST_MODULES := numpy pytest xdist PIL cv2
# With test-all among the goals, the suites include what is heavy from the start, and run once.
HEAVY := $(filter test-all,$(MAKECMDGOALS))
LARGE := $(if $(HEAVY),PIXFUSE_TEST_LARGE=1)

# $(call cmake-build,folder,options)
cmake-build = cmake -S . -B $1 --log-level=WARNING $2 $(CMAKE_FLAGS) && cmake --build $1
# A suite that fails is recorded rather than fatal, so that one run shows every failure.
record = || touch $(REPORTS)/$1.failed
# $(call ctest,report,folder,options) and $(call pytest,report,arguments)
ctest = ctest --test-dir $2 -j $(JOBS) --output-on-failure --no-tests=error \
	--output-junit $(REPORTS)/$1.xml $3 $(record)
pytest = $(TEST_PYTHON) -m pytest -q -rsfE -n $(JOBS) --junitxml=$(REPORTS)/$1.xml $2 $(record)
summary = $(PYTHON) scripts/summarize_tests.py $(REPORTS)

.NOTPARALLEL:
.PHONY: all demo install clean docs interface gallery lint fuzz bench bench-gpu bench-files
.PHONY: check-nvrtc check-hip test-hip test-arm64
.PHONY: test test-all test-gpu test-ecosystem test-programs python-for-all suites

all:
	@scripts/setup-system.sh build
	$(call cmake-build,$(BUILD))

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

clean:
	rm -rf $(BUILD)

DEMO := $(BUILD)/demo
DEMO_INPUT := $(or $(INPUT),$(DEMO)/scenes)

# Status 1 means that a damaged file was named. The others are still worth showing.
demo: all
	@rm -rf $(DEMO)/out && mkdir -p $(DEMO)/scenes
	$(if $(INPUT),,$(BUILD)/examples/draw_scenes $(DEMO_INPUT))
	$(PIXFUSE) run -i "$(DEMO_INPUT)" -o $(DEMO)/out \
		resize width=224 height=224 filter=cubic brightness alpha=1.75 beta=50 || [ $$? = 1 ]
	$(BUILD)/examples/contact_sheet "$(DEMO_INPUT)" $(DEMO)/out $(DEMO)/contact-sheet.png

test-programs:
	@scripts/setup-system.sh build test
	$(call cmake-build,$(BUILD),-DPIXFUSE_BUILD_TESTS=ON)
	@rm -rf $(REPORTS) && mkdir -p $(REPORTS)

python-for-all:
	scripts/setup-python.sh test-all $(TEST_MODULES) torch torchvision

suites: test-programs
	@scripts/setup-system.sh pkg-config
	$(LARGE) $(call ctest,c,$(BUILD))
	scripts/setup-python.sh $(or $(HEAVY),test) $(TEST_MODULES) $(if $(HEAVY),torch torchvision)
	$(LARGE) $(call pytest,python,tests)

test: suites
	@$(summary)

# A sanitizer sees only what runs, so it gets no vectors that this processor lacks; threads need none.
HAS_AVX512 := $(shell grep -qs avx512vbmi /proc/cpuinfo && echo yes)
SANITIZED := -DPIXFUSE_BUILD_TESTS=ON -DPIXFUSE_BUILD_EXAMPLES=OFF
WITH_ASAN := $(SANITIZED) -DPIXFUSE_SANITIZE=address,undefined -DPIXFUSE_BEST_ISA=$(if $(HAS_AVX512),avx512,avx2)
WITH_TSAN := $(SANITIZED) -DPIXFUSE_SANITIZE=thread -DPIXFUSE_BEST_ISA=c

test-all: suites
	$(call cmake-build,$(BUILD)/asan,$(WITH_ASAN))
	$(call ctest,c-asan,$(BUILD)/asan)
	PIXFUSE_BUILD_DIR=$(PIXFUSE_BUILD_DIR)/asan $(call pytest,command-asan,tests/cli/test_command_*.py)
	$(call cmake-build,$(BUILD)/tsan,$(WITH_TSAN)) --target test_cpu_threads
	$(call ctest,c-tsan,$(BUILD)/tsan,-R test_cpu_threads)
	@$(summary)

# In parts side by side, since racecheck does its work on one core of the host.
sanitize-gpu = seq 0 15 | xargs -P $(JOBS) -I PART_NUMBER env PIXFUSE_TEST_PART=PART_NUMBER/16 \
	$(COMPUTE_SANITIZER) --tool $1 --error-exitcode 1 $(BUILD)/tests/test_gpu_kernels \
	&& touch $(REPORTS)/$1.passed $(record)

test-gpu: export PIXFUSE_REQUIRE_GPU = 1
# Otherwise JAX, in whichever worker imports it first, takes most of the GPU's memory.
test-gpu: export XLA_PYTHON_CLIENT_PREALLOCATE = false
test-gpu: test-programs python-for-all
	$(call ctest,c,$(BUILD))
	$(call pytest,python,tests)
	($(call sanitize-gpu,memcheck)) & ($(call sanitize-gpu,racecheck)) & wait
	@$(summary)

# Each is a version of NVRTC and an architecture. The compilers have faults of their own.
NVRTC_TARGETS ?= 12.1.105-72 12.1.105-90 12.4.127-75 12.6.85-89 12.8.93-120 12.9.86-100 12.9.86-120 \
	13.0.88-80 13.5.79-120

check-nvrtc: test-programs
	scripts/setup-python.sh test numpy
	for target in $(NVRTC_TARGETS); do scripts/check-nvrtc.sh $$target \
		&& touch $(REPORTS)/$$target.passed $(call record,$$target); done
	@$(summary)

check-hip: test-programs
	@scripts/setup-system.sh hip
	$(call ctest,hip,$(BUILD),-C hip -R test_hip_)
	@$(summary)

test-hip: test-programs
	PIXFUSE_REQUIRE_GPU=1 PIXFUSE_TEST_DEVICE=hip $(call ctest,hip,$(BUILD),-R test_gpu_ -LE shim)
	@$(summary)

ARM := $(BUILD)/arm64
FOR_ARM := -DCMAKE_TOOLCHAIN_FILE=cmake/arm64.cmake -DPIXFUSE_BUILD_TESTS=ON -DPIXFUSE_CODECS= \
	-DPIXFUSE_BUILD_COMPAT=OFF -DPIXFUSE_BUILD_EXAMPLES=OFF
print-digests = tests/test_cpu_digests --print 50

# A Cortex-A57 has nothing newer than Armv8.0.
test-arm64: export QEMU_CPU = cortex-a57
test-arm64: test-programs
	@scripts/setup-system.sh arm64
	$(call cmake-build,$(ARM),$(FOR_ARM))
	$(call ctest,arm64,$(ARM))
	$(BUILD)/$(print-digests) >$(ARM)/digests-here.txt
	qemu-aarch64 -L /usr/aarch64-linux-gnu $(ARM)/$(print-digests) >$(ARM)/digests.txt
	diff $(ARM)/digests-here.txt $(ARM)/digests.txt && touch $(REPORTS)/digests.passed $(call record,digests)
	@$(summary)

test-ecosystem: all
	scripts/setup-python.sh test-ecosystem numpy pytest PIL torch transformers ray
	PIXFUSE_TEST_ECOSYSTEM=1 $(TEST_PYTHON) -m pytest -q -rsfE tests/ecosystem

SECONDS_EACH ?= 60
FUZZERS := exif files text
WITH_FUZZER := $(SANITIZED) -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
	-DPIXFUSE_SANITIZE=address,undefined,fuzzer-no-link -DPIXFUSE_BEST_ISA=c

fuzz:
	@scripts/setup-system.sh build test fuzz
	$(call cmake-build,$(BUILD)/fuzz,$(WITH_FUZZER)) --target $(FUZZERS:%=fuzz_%)
	$(PYTHON) tests/fuzz/seeds.py $(BUILD)/fuzz/corpus
	cd $(BUILD)/fuzz && for name in $(FUZZERS); do \
		tests/fuzz/fuzz_$$name -max_total_time=$(SECONDS_EACH) -timeout=10 corpus/$$name || exit; done

bench: all
	@scripts/setup-system.sh bench
	scripts/setup-python.sh bench numpy PIL cv2 torch pyvips
	$(TEST_PYTHON) -m bench cpu $(ARGS)

bench-gpu: all
	scripts/setup-python.sh bench numpy PIL cv2 torch
	$(TEST_PYTHON) -m bench gpu $(ARGS)

bench-files: all
	@scripts/setup-system.sh thumbnails
	scripts/setup-python.sh bench numpy PIL torch torchvision
	$(TEST_PYTHON) -m bench loader cpu $(ARGS)
	$(TEST_PYTHON) -m bench command $(ARGS)

lint: test-programs
	@scripts/setup-system.sh lint
	scripts/lint.sh

docs: all
	@scripts/setup-system.sh python
	$(PYTHON) scripts/operations_page.py $(PIXFUSE) docs/operations.md
	scripts/setup-python.sh test numpy
	$(TEST_PYTHON) -m pixfuse._stub >$(BUILD)/ops.pyi && mv $(BUILD)/ops.pyi python/pixfuse/_ops.pyi

interface: all
	scripts/setup-python.sh test numpy
	$(TEST_PYTHON) tests/interface/interface_facts.py $(BUILD)

gallery: all
	scripts/setup-python.sh test numpy PIL
	$(TEST_PYTHON) scripts/gallery.py docs
