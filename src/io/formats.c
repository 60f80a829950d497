/* The table of formats, and the checks and errors that reading and writing share. */
#include "codec.h"

#include <errno.h>
#include <strings.h>

enum {
    MAX_OPTIONS_SIZE = 4096
};

/* The build defines each PXF_HAS_ as 0 or 1. */
#define FUNCTIONS_0(name) NULL, NULL
#define FUNCTIONS_1(name) pxf_read_##name, pxf_write_##name
#define FUNCTIONS_OF(has, name) FUNCTIONS_##has(name)
#define FUNCTIONS_IF(has, name) FUNCTIONS_OF(has, name)

enum {
    BYTES = 1 << PXF_U8,
    WORDS = BYTES | 1 << PXF_U16
};

/* clang-format off */
static const pxf_codec codecs[] = {
    [PXF_FILE_JPEG] = {"JPEG", {"jpg", "jpeg", "jpe", "jfif"}, BYTES, false,
                       "libjpeg-turbo", FUNCTIONS_IF(PXF_HAS_JPEG, jpeg)},
    [PXF_FILE_PNG] = {"PNG", {"png"}, WORDS, true, "libpng", FUNCTIONS_IF(PXF_HAS_PNG, png)},
    [PXF_FILE_PNM] = {"PNM", {"pnm", "pbm", "pgm", "ppm"}, WORDS, false, NULL, FUNCTIONS_1(pnm)},
    /* Written a batch at a time rather than an image at a time. */
    [PXF_FILE_NPY] = {"NumPy", {"npy"}, ~(1U << PXF_BF16), true, NULL, pxf_read_npy, NULL},
    [PXF_FILE_BMP] = {"BMP", {"bmp", "dib"}, BYTES, true, NULL, FUNCTIONS_1(bmp)},
    [PXF_FILE_WEBP] = {"WebP", {"webp"}, BYTES, true, "libwebp", FUNCTIONS_IF(PXF_HAS_WEBP, webp)},
    [PXF_FILE_TIFF] = {"TIFF", {"tif", "tiff"}, WORDS | 1 << PXF_F32, true,
                       "libtiff 4.5", FUNCTIONS_IF(PXF_HAS_TIFF, tiff)},
};
/* clang-format on */

typedef struct signature {
    const char *bytes; /* in which a question mark is any byte */
    size_t size;
    pxf_file_format format;
    const char
        *foreign; /* the title of a format that is known only so that a refusal can name it */
} signature;

#define BYTES_OF(text) text, sizeof(text) - 1

/* A BMP's two letters could begin any text, so the high bytes of its header's size count too. */
static const signature signatures[] = {
    {BYTES_OF("\xFF\xD8\xFF"), .format = PXF_FILE_JPEG},
    {BYTES_OF("\x89PNG\r\n\x1A\n"), .format = PXF_FILE_PNG},
    {BYTES_OF(PXF_NPY_MAGIC), .format = PXF_FILE_NPY},
    {BYTES_OF("BM?????????????\0\0\0"), .format = PXF_FILE_BMP},
    {BYTES_OF("RIFF????WEBP"), .format = PXF_FILE_WEBP},
    {BYTES_OF("II*\0"), .format = PXF_FILE_TIFF},
    {BYTES_OF("MM\0*"), .format = PXF_FILE_TIFF},
    {BYTES_OF("II+\0"), .format = PXF_FILE_TIFF},
    {BYTES_OF("MM\0+"), .format = PXF_FILE_TIFF},
    {BYTES_OF("GIF8"), .foreign = "GIF"},
    {BYTES_OF("????ftyphei"), .foreign = "HEIF"},
    {BYTES_OF("????ftypavif"), .foreign = "AVIF"},
    {BYTES_OF("????JXL "), .foreign = "JPEG XL"},
    {BYTES_OF("\xFF\x0A"), .foreign = "JPEG XL"},
    {BYTES_OF("P7\n"), .foreign = "PAM"},
};

static const char *const foreign_extensions[] = {"avif", "gif", "heic", "heif", "jp2", "jxl", NULL};

const pxf_codec *pxf_codec_of(pxf_file_format format)
{
    return format && (size_t)format < sizeof codecs / sizeof *codecs ? &codecs[format] : NULL;
}

const char *pxf_file_format_name(pxf_file_format format)
{
    const pxf_codec *codec = pxf_codec_of(format);
    return codec ? codec->extensions[0] : NULL;
}

const char *pxf_file_format_lacks(pxf_file_format format)
{
    const pxf_codec *codec = pxf_codec_of(format);
    return codec && !codec->read ? codec->library : NULL;
}

bool pxf_file_format_holds(pxf_file_format format, pxf_dtype dtype, int32_t channels)
{
    const pxf_codec *codec = pxf_codec_of(format);
    if (!codec || !pxf_dtype_size(dtype) || !(codec->dtypes >> dtype & 1) || channels < 1)
        return false;
    return format == PXF_FILE_NPY || (channels <= 4 && (channels % 2 || codec->holds_alpha));
}

pxf_status pxf_require_codec(const pxf_codec *codec, const char *name)
{
    return codec->read ? PXF_OK
                       : pxf_set_error(PXF_ERROR_UNSUPPORTED,
                                       "%s: %s needs %s, which was absent when pixfuse was built; "
                                       "install it and build again",
                                       name, codec->title, codec->library);
}

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (; dot && *extensions; extensions++)
        if (strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

pxf_file_format pxf_file_format_of(const char *path)
{
    for (pxf_file_format format = PXF_FILE_JPEG; pxf_codec_of(format); format++)
        if (has_extension(path, codecs[format].extensions))
            return format;
    return PXF_FILE_UNKNOWN;
}

bool pxf_is_named_like_a_picture(const char *path)
{
    pxf_file_format format = pxf_file_format_of(path);
    return format ? format != PXF_FILE_NPY : has_extension(path, foreign_extensions);
}

static bool starts_with(const uint8_t *head, const signature *wanted)
{
    for (size_t i = 0; i < wanted->size; i++)
        if (wanted->bytes[i] != '?' && (uint8_t)wanted->bytes[i] != head[i])
            return false;
    return true;
}

pxf_status pxf_sniff(pxf_file_format *format, const uint8_t *head, const char *name)
{
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        if (!starts_with(head, &signatures[i]))
            continue;
        *format = signatures[i].format;
        return *format ? pxf_require_codec(&codecs[*format], name)
                       : pxf_set_error(PXF_ERROR_UNSUPPORTED,
                                       "%s: %s files cannot be read; convert it to JPEG or PNG",
                                       name, signatures[i].foreign);
    }
    *format = PXF_FILE_PNM;
    return pxf_starts_like_pnm(head)
               ? PXF_OK
               : pxf_set_error(PXF_ERROR_UNSUPPORTED,
                               "%s: not a JPEG, PNG, PNM, BMP, WebP, TIFF or .npy file", name);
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
