#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int orientation = pxf_exif_orientation(data, size);
    if (orientation < 1 || orientation > 8)
        abort();
    return 0;
}
