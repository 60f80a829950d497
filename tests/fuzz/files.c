/* PNM, BMP and .npy, whose parsers are ours. What is read must be what its header promised. */
#include "target.h"

static bool is_ours(const uint8_t *data, size_t size)
{
    uint8_t head[PXF_SNIFF_SIZE] = {0};
    memcpy(head, data, size < sizeof head ? size : sizeof head);
    pxf_file_format format = PXF_FILE_UNKNOWN;
    return pxf_sniff(&format, head, "input") != PXF_OK || !pxf_codec_of(format)->library;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || !is_ours(data, size))
        return -1;
    pxf_read_options options = pxf_read_defaults();
    options.max_pixels = 1 << 16;
    options.channels = (int32_t)(size % 5);
    options.index = size % 7 == 0;
    pxf_picture *picture = NULL;
    pxf_picture *header = NULL;
    if (pxf_read_bytes(&picture, data, size, &options) != PXF_OK)
        return 0;
    options.flags = PXF_READ_HEADER;
    if (pxf_read_bytes(&header, data, size, &options) != PXF_OK || header->size != picture->size ||
        memcmp(&header->shape, &picture->shape, sizeof header->shape) != 0)
        abort();
    pxf_picture_destroy(picture);
    pxf_picture_destroy(header);
    return 0;
}
