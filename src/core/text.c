#include "core/text.h"

#include <pixfuse/catalog.h>

#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t plain_locale; /* if it cannot be made it stays 0, which uselocale ignores */

static void make_plain_locale(void)
{
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static locale_t use_plain_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    return uselocale(plain_locale);
}

static bool reserve(pxf_text *text, size_t more)
{
    if (text->length + more < text->capacity)
        return true;
    size_t capacity = 2 * (text->length + more) + 128;
    char *chars = realloc(text->chars, capacity);
    if (!chars)
        return false;
    text->chars = chars;
    text->capacity = capacity;
    return true;
}

void pxf_print(pxf_text *text, const char *format, ...)
{
    locale_t callers = use_plain_locale();
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    text->failed = text->failed || length < 0 || !reserve(text, (size_t)length);
    if (!text->failed) {
        va_start(args, format);
        text->length += (size_t)vsprintf(text->chars + text->length, format, args);
        va_end(args);
    }
    uselocale(callers);
}

void pxf_print_number(pxf_text *text, double number)
{
    size_t start = text->length;
    for (int digits = 15; digits <= 17; digits++) {
        text->length = start;
        pxf_print(text, "%.*g", digits, number);
        if (text->failed || pxf_read_number(text->chars + start, NULL) == number)
            return;
    }
}

pxf_status pxf_text_finish(pxf_text *text, pxf_status status, char **chars)
{
    pxf_print(text, "%s", "");
    if (status == PXF_OK && !chars)
        status = pxf_refuse("text is null");
    if (status == PXF_OK && text->failed)
        status = pxf_out_of_memory();
    if (status != PXF_OK)
        free(text->chars);
    if (chars)
        *chars = status == PXF_OK ? text->chars : NULL;
    return status;
}

double pxf_read_number(const char *chars, char **end)
{
    locale_t callers = use_plain_locale();
    double number = strtod(chars, end);
    uselocale(callers);
    return number;
}

void pxf_text_free(char *text)
{
    free(text);
}
