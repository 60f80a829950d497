#include "tiff_stream.h"

static tmsize_t read_bytes(thandle_t stream, void *bytes, tmsize_t size)
{
    return (tmsize_t)fread(bytes, 1, (size_t)size, ((pxf_tiff_stream *)stream)->file);
}

static tmsize_t write_bytes(thandle_t stream, void *bytes, tmsize_t size)
{
    return (tmsize_t)fwrite(bytes, 1, (size_t)size, ((pxf_tiff_stream *)stream)->file);
}

static toff_t seek(thandle_t stream, toff_t offset, int whence)
{
    FILE *file = ((pxf_tiff_stream *)stream)->file;
    return (toff_t)(fseeko(file, (off_t)offset, whence) == 0 ? ftello(file) : -1);
}

static int leave_open(thandle_t stream)
{
    (void)stream;
    return 0;
}

static toff_t size_of(thandle_t stream)
{
    return (toff_t)((pxf_tiff_stream *)stream)->size;
}

/* Giving 1 keeps libtiff's own handler silent. */
static int on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list args)
{
    (void)tiff;
    (void)module;
    (void)format;
    (void)args;
    *((pxf_tiff_stream *)user)->lacked_memory |= pxf_memory_is_to_blame();
    return 1;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list args)
{
    pxf_tiff_stream *stream = user;
    int handled = on_warning(tiff, user, module, format, args);
    if (!stream->reason[0])
        (void)vsnprintf(stream->reason, sizeof stream->reason, format, args);
    return handled;
}

TIFF *pxf_open_tiff(pxf_tiff_stream *stream, const char *mode, int64_t most_bytes)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    *stream->lacked_memory |= !options;
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, stream);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, most_bytes);
    TIFF *tiff = TIFFClientOpenExt("the file", mode, stream, read_bytes, write_bytes, seek,
                                   leave_open, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
