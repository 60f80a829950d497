/* Text that grows, with numbers that do not depend on the locale. Start from {0}. */
#ifndef PXF_CORE_TEXT_H
#define PXF_CORE_TEXT_H

#include "core/error.h"

typedef struct pxf_text {
    char *chars;
    size_t length, capacity;
    bool failed; /* ran out of memory, which pxf_text_finish reports */
} pxf_text;

void pxf_print(pxf_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The fewest digits that read back as the same double. */
void pxf_print_number(pxf_text *text, double number);

/* Hands the characters over; or frees them, if `status` or the printing failed. */
pxf_status pxf_text_finish(pxf_text *text, pxf_status status, char **chars);

/* As strtod in the "C" locale. */
double pxf_read_number(const char *chars, char **end);

#endif
