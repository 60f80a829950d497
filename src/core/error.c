#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1024,
    MAX_STRUCT_SIZE = 4096
};

static _Thread_local char message[MESSAGE_SIZE];

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *pxf_version(void)
{
    return SPELL_VERSION(PXF_VERSION_MAJOR, PXF_VERSION_MINOR, PXF_VERSION_PATCH);
}

const char *pxf_last_error(void)
{
    return message;
}

pxf_status pxf_set_error(pxf_status status, const char *format, ...)
{
    char text[MESSAGE_SIZE] = ""; /* the arguments may include the last message */
    va_list args;
    va_start(args, format);
    if (format)
        (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

pxf_status pxf_blame(pxf_status status, const char *subject)
{
    return status == PXF_OK ? status : pxf_set_error(status, "%s: %s", subject, message);
}

pxf_status pxf_read_sized(void *ours, size_t our_size, const void *theirs, const char *name,
                          const char *maker)
{
    if (!theirs)
        return pxf_refuse("%s is null", name);
    size_t size = *(const size_t *)theirs;
    if (size < our_size || size > MAX_STRUCT_SIZE)
        return pxf_refuse("%s has a struct_size of %zu; start from %s", name, size, maker);
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i] != 0)
            return pxf_fail(PXF_ERROR_UNSUPPORTED, "%s sets a field that pixfuse %s does not have",
                            name, pxf_version());
    memcpy(ours, theirs, our_size);
    return PXF_OK;
}
