/* Passes that measure. */
#include "kernel_cases/cases.h"

static const kernel_case measures[] = {
    {"brightness alpha=0.4 equalize", RGBA(U8), RGBA(U8), EXACT},
    {"equalize", CHW(F32, 2), CHW(U16, 2), EXACT},
};
