/* WebP through libwebp, which works on whole files in memory. Of an animation, the first frame. */
#include "codec.h"

#include <stdlib.h>

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum {
    LOSSLESS_QUALITY = 100,
    LOSSLESS_EFFORT = 2 /* of 9 */
};

/* It points into the file, and is empty if there is none. */
static WebPData chunk_of(const WebPDemuxer *chunks, const char *name)
{
    WebPChunkIterator found;
    WebPData chunk = WebPDemuxGetChunk(chunks, name, 1, &found) ? found.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&found);
    return chunk;
}

static bool decode_first_frame(const WebPData *file, const pxf_picture *picture)
{
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(file, NULL);
    uint8_t *rgba = NULL;
    int time = 0;
    bool decoded = decoder && WebPAnimDecoderGetNext(decoder, &rgba, &time);
    size_t channels = (size_t)picture->shape.channels;
    for (size_t i = 0; decoded && i < picture->size / channels; i++)
        memcpy((uint8_t *)picture->data + i * channels, rgba + i * 4, channels);
    WebPAnimDecoderDelete(decoder);
    return decoded;
}

static bool decode_still(const WebPData *file, const pxf_picture *picture)
{
    int channels = picture->shape.channels;
    return (channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
        file->bytes, file->size, picture->data, picture->size, picture->shape.width * channels);
}

static pxf_status decode(pxf_reader *reader, const WebPData *file, const WebPDemuxer *chunks)
{
    WebPBitstreamFeatures features;
    if (!chunks || WebPGetFeatures(file->bytes, file->size, &features) != VP8_STATUS_OK)
        return pxf_cannot_decode(reader, "its chunks are damaged");
    WebPData exif = chunk_of(chunks, "EXIF");
    reader->orientation = pxf_exif_orientation(exif.bytes, exif.size);
    pxf_status status = pxf_begin_picture(reader, features.width, features.height,
                                          3 + !!features.has_alpha, PXF_U8);
    if (!reader->picture->data)
        return status;
    if (!(features.has_animation ? decode_first_frame : decode_still)(file, reader->picture))
        return pxf_cannot_decode(reader, "its pixels are damaged");
    WebPData profile = chunk_of(chunks, "ICCP");
    return pxf_keep_profile(reader, profile.bytes, profile.size);
}

pxf_status pxf_read_webp(pxf_reader *reader)
{
    uint8_t riff[8];
    if (fread(riff, sizeof riff, 1, reader->file) != 1 || fseeko(reader->file, 0, SEEK_SET) != 0)
        return pxf_short_read(reader);
    size_t size = sizeof riff + pxf_number_at(riff + 4, 4, false);
    if ((int64_t)size > reader->file_size)
        return pxf_short_read(reader);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return pxf_reader_out_of_memory(reader);
    WebPData file = {bytes, size};
    bool is_whole = fread(bytes, size, 1, reader->file) == 1;
    WebPDemuxer *chunks = is_whole ? WebPDemux(&file) : NULL;
    pxf_status status = is_whole ? decode(reader, &file, chunks) : pxf_short_read(reader);
    WebPDemuxDelete(chunks);
    free(bytes);
    return status;
}

static void import_pixels(const WebPPicture *picture, const pxf_raster *raster)
{
    int channels = raster->shape.channels;
    size_t step = channels > 2;
    for (int64_t y = 0; y < raster->row_count; y++) {
        const uint8_t *from = pxf_raster_row(raster, y);
        uint32_t *to = picture->argb + y * picture->argb_stride;
        for (int32_t x = 0; x < raster->shape.width; x++, from += channels) {
            uint32_t alpha = channels % 2 ? UINT8_MAX : from[channels - 1];
            to[x] = alpha << 24 | (uint32_t)(from[0] << 16 | from[step] << 8 | from[2 * step]);
        }
    }
}

static bool encode(WebPMemoryWriter *encoded, const pxf_raster *raster, int quality)
{
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)quality) ||
        !WebPPictureInit(&picture))
        return false;
    /* `exact` keeps the colour under pixels that are transparent. */
    config.exact =
        quality == LOSSLESS_QUALITY && WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT);
    picture.use_argb = 1;
    picture.width = raster->shape.width;
    picture.height = raster->shape.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = encoded;
    if (!WebPPictureAlloc(&picture))
        return false;
    import_pixels(&picture, raster);
    bool done = WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return done;
}

static bool assemble(WebPData *file, const WebPMemoryWriter *encoded,
                     const pxf_write_options *options)
{
    WebPMux *mux = WebPMuxCreate(&(WebPData){encoded->mem, encoded->size}, 0);
    WebPData profile = {options->profile, options->profile_size};
    bool done = mux &&
                (!profile.bytes || WebPMuxSetChunk(mux, "ICCP", &profile, 0) == WEBP_MUX_OK) &&
                WebPMuxAssemble(mux, file) == WEBP_MUX_OK;
    WebPMuxDelete(mux);
    return done;
}

/*
 * libwebp can lose bytes to a failed allocation and still report success. A second try tells that
 * from an allocator that only left errno set.
 */
static bool encode_surely(WebPMemoryWriter *encoded, const pxf_raster *raster, int quality)
{
    for (int tries = 0; tries < 2; tries++) {
        WebPMemoryWriterClear(encoded);
        errno = 0;
        if (!encode(encoded, raster, quality))
            return false;
        if (!pxf_memory_is_to_blame())
            return true;
    }
    return false;
}

pxf_status pxf_write_webp(pxf_output *output, const pxf_raster *raster,
                          const pxf_write_options *options)
{
    if (raster->shape.width > WEBP_MAX_DIMENSION || raster->shape.height > WEBP_MAX_DIMENSION)
        return pxf_set_error(PXF_ERROR_ARGUMENT,
                             "%s: WebP cannot hold a side over %d; write PNG or TIFF", output->path,
                             WEBP_MAX_DIMENSION);
    WebPMemoryWriter encoded;
    WebPMemoryWriterInit(&encoded);
    WebPData file = {0};
    pxf_status status = PXF_OK;
    if (!encode_surely(&encoded, raster, options->quality) || !assemble(&file, &encoded, options))
        status = pxf_set_error(
            PXF_ERROR_MEMORY,
            "%s: cannot encode WebP: out of memory, or too much detail for this quality",
            output->path);
    else if (fwrite(file.bytes, file.size, 1, output->file) != 1)
        status = pxf_system_error(output->path, "write");
    WebPDataClear(&file);
    WebPMemoryWriterClear(&encoded);
    return status;
}
