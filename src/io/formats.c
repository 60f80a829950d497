/* The table of formats, and the checks and errors that reading and writing share. */
#include "codec.h"

#include <errno.h>
#include <strings.h>

enum {
    MAX_OPTIONS_SIZE = 4096
};

/* Written a batch at a time rather than an image at a time: see npy.c. */
static const pxf_codec npy_codec = {.title = "NumPy", .extensions = {"npy"}};

static const pxf_codec *const codecs[] = {
    [PXF_FILE_JPEG] = &pxf_jpeg_codec,
    [PXF_FILE_PNG] = &pxf_png_codec,
    [PXF_FILE_PNM] = &pxf_pnm_codec,
    [PXF_FILE_NPY] = &npy_codec,
};

/* Known only so that a refusal can say what the file is. */
static const struct {
    const char *title;
    size_t offset;
    const char *magic;
} foreign_formats[] = {
    {"WebP", 8, "WEBP"},     {"GIF", 0, "GIF8"}, {"TIFF", 0, "II*"},        {"HEIF", 4, "ftyphei"},
    {"AVIF", 4, "ftypavif"}, {"PAM", 0, "P7\n"}, {"NumPy", 0, "\x93NUMPY"},
};

const pxf_codec *pxf_codec_of(pxf_file_format format)
{
    return (size_t)format < sizeof codecs / sizeof codecs[0] ? codecs[format] : NULL;
}

const char *pxf_file_format_name(pxf_file_format format)
{
    const pxf_codec *codec = pxf_codec_of(format);
    return codec ? codec->extensions[0] : NULL;
}

pxf_file_format pxf_file_format_of(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (pxf_file_format format = PXF_FILE_JPEG; dot && pxf_codec_of(format); format++)
        for (const char *const *extension = codecs[format]->extensions; *extension; extension++)
            if (strcasecmp(dot + 1, *extension) == 0)
                return format;
    return PXF_FILE_UNKNOWN;
}

pxf_status pxf_sniff(pxf_file_format *format, const uint8_t *head, const char *name)
{
    for (*format = PXF_FILE_JPEG; pxf_codec_of(*format); (*format)++)
        if (codecs[*format]->matches && codecs[*format]->matches(head))
            return PXF_OK;

    for (size_t i = 0; i < sizeof foreign_formats / sizeof *foreign_formats; i++) {
        const char *magic = foreign_formats[i].magic;
        if (memcmp(head + foreign_formats[i].offset, magic, strlen(magic)) == 0)
            return pxf_set_error(PXF_ERROR_UNSUPPORTED,
                                 "%s: %s files cannot be read; convert it to JPEG, PNG or PNM",
                                 name, foreign_formats[i].title);
    }
    return pxf_set_error(PXF_ERROR_UNSUPPORTED, "%s: not a JPEG, PNG or PNM file", name);
}

pxf_status pxf_check_options_size(const void *options, size_t known_size, const char *maker)
{
    size_t size = *(const size_t *)options;
    if (size < known_size || size > MAX_OPTIONS_SIZE)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "options: struct_size is %zu; start from %s()",
                             size, maker);
    for (size_t i = known_size; i < size; i++)
        if (((const uint8_t *)options)[i] != 0)
            return pxf_set_error(PXF_ERROR_UNSUPPORTED,
                                 "options: a field is set that version %s does not have",
                                 pxf_version());
    return PXF_OK;
}

pxf_status pxf_system_error(const char *name, const char *action)
{
    int code = errno;
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0)
        (void)snprintf(reason, sizeof reason, "error %d", code);
    return pxf_set_error(code == ENOMEM ? PXF_ERROR_MEMORY : PXF_ERROR_FILE, "%s: cannot %s: %s",
                         name, action, reason);
}
