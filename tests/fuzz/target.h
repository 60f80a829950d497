/* What libFuzzer calls. */
#ifndef PXF_TESTS_FUZZ_TARGET_H
#define PXF_TESTS_FUZZ_TARGET_H

#include "io/codec.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
