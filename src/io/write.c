/* What writing is for every format: choose the codec, and check that it can hold the pixels. */
#include "codec.h"

enum {
    PROFILE_HEADER_SIZE = 128,
    PROFILE_SPACE_AT = 16,
    MAX_PROFILE_SIZE = 16000000 /* about all that JPEG holds */
};

static pxf_status check_fits(pxf_file_format format, const pxf_shape *shape, const char *path)
{
    const pxf_codec *codec = pxf_codec_of(format);
    if (!pxf_file_format_holds(format, shape->dtype, 1))
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s cannot hold %s; convert it to u8", path,
                             codec->title, pxf_dtype_name(shape->dtype));
    if (!pxf_file_format_holds(format, shape->dtype, shape->channels))
        return pxf_set_error(PXF_ERROR_ARGUMENT,
                             "%s: %s cannot hold %d channels; convert them to grey or RGB", path,
                             codec->title, shape->channels);
    if (shape->color == PXF_COLOR_BGR || shape->color == PXF_COLOR_BGRA)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s cannot hold %s; convert it to RGB order",
                             path, codec->title, pxf_color_name(shape->color));
    if (shape->layout != PXF_HWC && shape->channels > 1)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s cannot hold planes; convert them to hwc",
                             path, codec->title);
    return pxf_require_codec(codec, path);
}

/* WebP has no grey, and readers of BMP expect profiles of RGB. */
static bool profile_suits(const pxf_write_options *options, int32_t channels)
{
    bool may_be_gray = options->format != PXF_FILE_WEBP && options->format != PXF_FILE_BMP;
    return options->profile && options->profile_size >= PROFILE_HEADER_SIZE &&
           options->profile_size <= MAX_PROFILE_SIZE && (channels > 2 || may_be_gray) &&
           memcmp((const char *)options->profile + PROFILE_SPACE_AT, channels > 2 ? "RGB " : "GRAY",
                  4) == 0;
}

static pxf_status write_picture(const char *path, const pxf_batch *images,
                                pxf_write_options options)
{
    const pxf_codec *codec = pxf_codec_of(options.format);
    if (images->count != 1)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: a %s file holds one image, not %d", path,
                             codec->title, images->count);
    pxf_raster raster;
    pxf_output output;
    pxf_status status = pxf_raster_of(&raster, images, 0, path);
    if (status == PXF_OK)
        status = check_fits(options.format, &raster.shape, path);
    if (status == PXF_OK)
        status = pxf_output_open(&output, path);
    if (status != PXF_OK)
        return status;

    if (!profile_suits(&options, raster.shape.channels))
        options.profile = NULL;
    errno = 0;
    status = codec->write(&output, &raster, &options);
    if (output.lacked_memory)
        status = pxf_set_error(PXF_ERROR_MEMORY, "%s: out of memory", path);
    if (status == PXF_OK)
        return pxf_output_commit(&output);
    pxf_output_discard(&output);
    return status;
}

static pxf_status write_tensor(const char *path, const pxf_batch *images)
{
    if (images->count == 0)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: the batch is empty", path);
    pxf_raster first;
    pxf_npy_writer *writer = NULL;
    pxf_status status = pxf_raster_of(&first, images, 0, path);
    if (status == PXF_OK)
        status = pxf_npy_create(&writer, path, &first.shape);
    if (status == PXF_OK)
        status = pxf_npy_append(writer, images);
    if (status == PXF_OK)
        return pxf_npy_finish(writer);
    pxf_npy_discard(writer);
    return status;
}

static pxf_status check_call(const char *path, const pxf_batch *images,
                             const pxf_write_options *options)
{
    if (!path)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "pxf_write: path is null");
    pxf_status status = pxf_check_options_size(options, sizeof *options, "pxf_write_defaults");
    if (status != PXF_OK)
        return status;
    if (options->quality < 1 || options->quality > 100)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: quality must be from 1 to 100, not %d", path,
                             options->quality);
    return pxf_check_written_batch(images, path);
}

pxf_status pxf_write(const char *path, const pxf_batch *images, const pxf_write_options *options)
{
    const pxf_write_options defaults = pxf_write_defaults();
    if (!options)
        options = &defaults;
    pxf_status status = check_call(path, images, options);
    if (status != PXF_OK)
        return status;

    pxf_write_options chosen = *options;
    if (chosen.format == PXF_FILE_UNKNOWN)
        chosen.format = pxf_file_format_of(path);
    if (!pxf_codec_of(chosen.format))
        return pxf_set_error(PXF_ERROR_UNSUPPORTED,
                             "%s: the format is unknown; end the name in .jpg, .png, .pnm, .bmp, "
                             ".webp, .tif or .npy",
                             path);
    return chosen.format == PXF_FILE_NPY ? write_tensor(path, images)
                                         : write_picture(path, images, chosen);
}
