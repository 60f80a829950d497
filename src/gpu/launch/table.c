/* Writes the table that a launch passes. kernel_form.h has its format. */
#include "gpu/launch.h"

static size_t padded_size(const pxf_column *column)
{
    return (size_t)pxf_round_up(column->size, 8);
}

int32_t pxf_images_taken(const pxf_launch *launch, int32_t first_image, int32_t images)
{
    int32_t taken = images;
    for (int32_t i = 0; launch->pass->subset && i < images; i++)
        taken -= !launch->pass->subset[first_image + i];
    return taken;
}

size_t pxf_table_size(const pxf_launch *launch, int32_t images)
{
    size_t size = (size_t)launch->column_count * sizeof(pxf_column_entry);
    for (int32_t i = 0; i < launch->column_count; i++)
        size += padded_size(&launch->columns[i]) * (size_t)(launch->columns[i].varies ? images : 1);
    return size;
}

static void write_geometry(const pxf_pass *pass, int32_t image, char *to)
{
    const pxf_geometry *geometry = pxf_pass_geometry(pass, image);
    pxf_geometry_record record = {.made = {geometry->made[PXF_X], geometry->made[PXF_Y]}};
    char *windows = to + sizeof record;
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 2; axis++) {
            pxf_axis frame = side ? geometry->after[axis] : geometry->before[axis];
            int32_t window[2] = {frame.low, frame.high};
            record.start[side][axis] = frame.start;
            record.signed_size[side][axis] = frame.size * frame.step;
            if (side ? pass->after.padded : pass->before.padded)
                windows = mempcpy(windows, window, sizeof window);
        }
    }
    memcpy(to, &record, sizeof record);
}

static void write_surface(const pxf_plan *plan, const pxf_column *column, int32_t image, char *to)
{
    const pxf_surface *surface = column->data;
    const pxf_view *view = &surface->views[image];
    size_t planes = ((size_t)column->size - sizeof(pxf_surface_record)) / sizeof(pxf_plane_record);
    for (size_t p = 0; p < planes; p++) {
        pxf_plane_record plane = {view->address[p] + (surface->in_scratch ? plan->scratch : 0),
                                  view->row_stride[p]};
        to = mempcpy(to, &plane, sizeof plane);
    }
    pxf_surface_record rest = {view->pixel_stride, view->channel_stride, surface->image_stride,
                               view->width, view->height};
    memcpy(to, &rest, sizeof rest);
}

static void write_byte_weights(const pxf_stencil *stencil, int32_t image, char *to)
{
    const float *weights = pxf_operand_values(&stencil->weights, image);
    for (int32_t y = 0; y < stencil->size[PXF_Y]; y++)
        for (int32_t x = 0; x < pxf_round_up(stencil->size[PXF_X], 4); x++)
            *(int8_t *)to++ = (int8_t)(x < stencil->size[PXF_X] ? *weights++ : 0);
}

static void write_record(const pxf_launch *launch, const pxf_column *column, int32_t image,
                         char *to)
{
    const pxf_operand *operand = column->data;
    switch (column->kind) {
    case PXF_COLUMN_GEOMETRY:
        write_geometry(launch->pass, image, to);
        break;
    case PXF_COLUMN_IMAGE_NUMBER:
        memcpy(to, &image, sizeof image);
        break;
    case PXF_COLUMN_SURFACE:
        write_surface(launch->plan, column, image, to);
        break;
    case PXF_COLUMN_BYTES:
        memcpy(to, (const char *)column->data + (size_t)image * (size_t)column->size,
               (size_t)column->size);
        break;
    case PXF_COLUMN_BYTE_WEIGHTS:
        write_byte_weights(column->data, image, to);
        break;
    case PXF_COLUMN_DEVICE_ARRAY:
        memcpy(to, &(pxf_device_record){(uintptr_t)operand->values, operand->stride},
               sizeof(pxf_device_record));
        break;
    case PXF_COLUMN_TABLES:
        memcpy(to, &(uint64_t){launch->plan->scratch + *(const size_t *)column->data},
               sizeof(uint64_t));
        break;
    }
}

void pxf_write_table(const pxf_launch *launch, int32_t first_image, int32_t images, char *table)
{
    size_t offset = (size_t)launch->column_count * sizeof(pxf_column_entry);
    for (int32_t c = 0; c < launch->column_count; c++) {
        const pxf_column *column = &launch->columns[c];
        pxf_column_entry entry = {(uint32_t)offset,
                                  column->varies ? (uint32_t)padded_size(column) : 0};
        memcpy(table + (size_t)c * sizeof entry, &entry, sizeof entry);
        for (int32_t i = 0; i < (column->varies ? images : 1); i++) {
            if (column->varies && !pxf_is_among(launch->pass->subset, first_image + i))
                continue;
            write_record(launch, column, column->varies ? first_image + i : 0, table + offset);
            offset += padded_size(column);
        }
    }
}
