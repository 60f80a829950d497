/* From arrays, tuples of planes and lists of either, to batches. */
#include "binding.h"
#include "dlpack.h"

typedef struct reader {
    scope *scope;
    const char *name;
    pxf_layout layout;
    intent use;
} reader;

static bool has_planes(pxf_layout layout)
{
    return layout == PXF_NV12 || layout == PXF_I420;
}

static bool find_dtype(const reader *r, const array *a, pxf_dtype *dtype)
{
    static const uint8_t codes[] = {
        [PXF_U8] = DL_UINT,   [PXF_I8] = DL_INT,      [PXF_U16] = DL_UINT,  [PXF_I16] = DL_INT,
        [PXF_F16] = DL_FLOAT, [PXF_BF16] = DL_BFLOAT, [PXF_F32] = DL_FLOAT, [PXF_I32] = DL_INT,
        [PXF_I64] = DL_INT,   [PXF_F64] = DL_FLOAT};
    pxf_dtype last = strcmp(r->name, "out") == 0 ? PXF_F64 : PXF_F32; /* for measurements */
    for (*dtype = PXF_U8; *dtype <= last; ++*dtype)
        if (codes[*dtype] == a->code && pxf_dtype_size(*dtype) == a->size)
            return true;
    PyObject *found = scope_hold(r->scope, PyObject_GetAttrString(a->object, "dtype"));
    PyErr_Clear();
    PyErr_Format(PyExc_TypeError,
                 "%s has dtype %S; it must be uint8, int8, uint16, int16, float16, bfloat16 or "
                 "float32",
                 r->name, found ? found : Py_None);
    return false;
}

/* Whether each axis from `first` on steps over all the finer ones, as the library requires. */
static bool nests(const array *a, int first)
{
    for (int i = first; i < a->ndim; i++) {
        double covered = a->size;
        for (int k = first; k < a->ndim; k++)
            if (k != i && llabs(a->strides[k]) <= llabs(a->strides[i]))
                covered += fabs((double)a->strides[k]) * (double)(a->shape[k] - 1);
        if (a->shape[i] > 1 && fabs((double)a->strides[i]) < covered)
            return false;
    }
    return true;
}

/* Whether the axes from `first` on are as in a C array. */
static bool is_dense(const array *a, int first)
{
    int64_t dense = a->size;
    for (int i = a->ndim - 1; i >= first; dense *= a->shape[i--])
        if (a->shape[i] > 1 && a->strides[i] != dense)
            return false;
    return true;
}

/* Frameworks give an axis of one element any stride. The library's 0 stands for dense. */
static int64_t stride_of(const array *a, int axis)
{
    return a->shape[axis] > 1 ? a->strides[axis] : 0;
}

static bool read_pixels(const reader *r, PyObject *object, array *a, pxf_dtype *dtype)
{
    if (!read_array(r->scope, object, r->name, r->use, a) || !find_dtype(r, a, dtype))
        return false;
    for (int i = 0; i < a->ndim; i++)
        if (a->shape[i] > INT32_MAX)
            return fail(PyExc_ValueError, "%s: axis %d has a size of %lld, which is too large",
                        r->name, i, (long long)a->shape[i]);
    return true;
}

/* Only what strides cannot describe to the library is copied: broadcast or overlapping samples. */
static bool copy_unless(const reader *r, bool describable, array *a)
{
    for (int i = 0; i < a->ndim; i++)
        if (a->shape[i] == 0) {
            memset(a->strides, 0, sizeof a->strides);
            return true;
        }
    if (describable && !a->swapped)
        return true;
    if (r->use == TO_READ)
        return copy_array(r->scope, python.dense, r->name, a);
    return fail(PyExc_ValueError, "%s %s", r->name,
                a->swapped ? "is not in this machine's byte order" : "overlaps itself");
}

/* Makes a tensor a list, which lets its images share memory and each plane have its own stride. */
static bool spread(const reader *r, const array *planes, int plane_count, pxf_batch *batch)
{
    pxf_image *list = scope_alloc(r->scope, (size_t)batch->count, sizeof *list);
    for (int32_t i = 0; list && i < batch->count; i++) {
        list[i] = batch->first;
        for (int p = 0; p < plane_count; p++)
            list[i].planes[p].data = planes[p].data + i * planes[p].strides[0];
    }
    batch->images = list;
    return list != NULL;
}

static bool set_batch_axis(const reader *r, images *result)
{
    const array *a = &result->first;
    result->batch.count = result->is_single ? 1 : (int32_t)a->shape[0];
    if (result->batch.count < 2)
        return true;
    result->batch.image_stride = a->strides[0];
    return nests(a, 0) || spread(r, a, 1, &result->batch);
}

static bool read_tensor(const reader *r, PyObject *object, images *result)
{
    array *a = &result->first;
    pxf_dtype dtype;
    if (!read_pixels(r, object, a, &dtype))
        return false;
    if (a->ndim < 2)
        return fail(PyExc_ValueError, "%s has %d axes; images have 2 or 3, and batches 4", r->name,
                    a->ndim);
    result->is_single = a->ndim < 4;
    result->is_flat = a->ndim == 2;
    if (!copy_unless(r, nests(a, !result->is_single && r->use == TO_READ), a))
        return false;
    bool packed = r->layout == PXF_HWC && !result->is_flat;
    int rows = a->ndim - 2 - packed;
    int channels = packed ? rows + 2 : rows - 1;
    result->batch = pxf_tensor(a->data, 1, (int32_t)a->shape[rows + 1], (int32_t)a->shape[rows],
                               result->is_flat ? 1 : (int32_t)a->shape[channels], dtype, r->layout);
    pxf_image *image = &result->batch.first;
    image->planes[0].row_stride = stride_of(a, rows);
    image->pixel_stride = stride_of(a, rows + 1);
    image->channel_stride = result->is_flat ? 0 : stride_of(a, channels);
    return set_batch_axis(r, result);
}

/* One array of H * 3 / 2 rows, with the chroma under the luma. */
static bool read_frames(const reader *r, PyObject *object, images *result)
{
    array *a = &result->first;
    pxf_dtype dtype;
    if (!read_pixels(r, object, a, &dtype))
        return false;
    int rows = a->ndim - 2;
    if (rows < 0 || rows > 1 || a->shape[rows] % 3 != 0 || a->shape[rows + 1] % 2 != 0)
        return fail(PyExc_ValueError,
                    "%s: an %s frame must have the shape (H * 3 / 2, W) with H and W even, or be "
                    "a tuple of planes",
                    r->name, pxf_layout_name(r->layout));
    result->is_single = rows == 0;
    bool pitched = is_dense(a, rows + 1) && a->strides[rows] > 0 && nests(a, rows);
    if (!copy_unless(r, r->layout == PXF_NV12 ? pitched : is_dense(a, rows), a))
        return false;
    result->batch = pxf_tensor(a->data, 1, (int32_t)a->shape[rows + 1],
                               (int32_t)(a->shape[rows] / 3 * 2), 3, dtype, r->layout);
    result->batch.first.planes[0].row_stride = a->strides[rows];
    return set_batch_axis(r, result);
}

PyObject *axes_of_frames(const pxf_shape *shape, int32_t count)
{
    if (shape->width % 2 || shape->height % 2) {
        fail(PyExc_ValueError,
             "a 4:2:0 frame of %dx%d does not fit one array; make both sides even, or give `out` "
             "as a tuple of planes",
             shape->width, shape->height);
        return NULL;
    }
    int rows = shape->height / 2 * 3;
    return count < 0 ? Py_BuildValue("(ii)", rows, shape->width)
                     : Py_BuildValue("(iii)", count, rows, shape->width);
}

/* 4:2:2 as OpenCV has it: each pixel is its luma and one of its pair's two chroma samples. */
static bool read_pairs(const reader *r, PyObject *object, images *result)
{
    array *a = &result->first;
    pxf_dtype dtype;
    if (!read_pixels(r, object, a, &dtype))
        return false;
    int rows = a->ndim - 3;
    if (rows < 0 || a->shape[rows + 1] % 2 != 0 || a->shape[rows + 2] != 2)
        return fail(PyExc_ValueError, "%s: a %s frame must have the shape (H, W, 2) with W even",
                    r->name, pxf_layout_name(r->layout));
    result->is_single = rows == 0;
    if (!copy_unless(r, is_dense(a, rows + 1) && nests(a, rows), a))
        return false;
    result->batch = pxf_tensor(a->data, 1, (int32_t)a->shape[rows + 1], (int32_t)a->shape[rows], 3,
                               dtype, r->layout);
    result->batch.first.planes[0].row_stride = stride_of(a, rows);
    return set_batch_axis(r, result);
}

static bool check_chroma(const reader *r, const array *luma, const array *chroma)
{
    int rows = luma->ndim - 2;
    int64_t height = (luma->shape[rows] + 1) / 2;
    int64_t width = (luma->shape[rows + 1] + 1) / 2;
    bool pairs = r->layout == PXF_NV12;
    bool has_pair_axis = pairs && chroma->ndim == luma->ndim + 1 && chroma->shape[rows + 2] == 2;
    if ((has_pair_axis || chroma->ndim == luma->ndim) && chroma->shape[rows] == height &&
        chroma->shape[rows + 1] == width * (pairs && !has_pair_axis ? 2 : 1) &&
        (rows == 0 || chroma->shape[0] == luma->shape[0]))
        return check_same_device(chroma, "a chroma plane", luma);
    return fail(PyExc_ValueError, "%s: each luma plane needs chroma of the shape (%lld, %lld%s)",
                r->name, (long long)height, (long long)width, pairs ? ", 2" : "");
}

static bool read_planes(const reader *r, PyObject *tuple, images *result)
{
    int count = r->layout == PXF_NV12 ? 2 : 3;
    if (PyTuple_Size(tuple) != count)
        return fail(PyExc_ValueError, "%s: %s has %d planes, not %zd; a batch of frames is a list",
                    r->name, pxf_layout_name(r->layout), count, PyTuple_Size(tuple));
    array planes[3];
    pxf_dtype dtypes[3];
    for (int p = 0; p < count; p++)
        if (!read_pixels(r, PyTuple_GetItem(tuple, p), &planes[p], &dtypes[p]))
            return false;
    int rows = planes[0].ndim - 2;
    if (rows < 0 || rows > 1)
        return fail(PyExc_ValueError, "%s: luma must have the shape (H, W) or (N, H, W)", r->name);
    result->is_single = rows == 0;
    result->batch =
        pxf_tensor(NULL, rows ? (int32_t)planes[0].shape[0] : 1, (int32_t)planes[0].shape[rows + 1],
                   (int32_t)planes[0].shape[rows], 3, dtypes[0], r->layout);
    for (int p = 0; p < count; p++) {
        array *a = &planes[p];
        if (dtypes[p] != dtypes[0])
            return fail(PyExc_TypeError, "%s: its planes differ in dtype", r->name);
        if ((p > 0 && !check_chroma(r, planes, a)) ||
            !copy_unless(r, is_dense(a, rows + 1) && nests(a, rows), a))
            return false;
        result->batch.first.planes[p] = (pxf_plane){a->data, stride_of(a, rows)};
    }
    result->first = planes[0];
    return result->batch.count < 2 || spread(r, planes, count, &result->batch);
}

/* A Pillow image says whether it has alpha. Any other object gets read_array's complaint. */
static bool read_pillow(const reader *r, PyObject *object, images *result)
{
    PyObject *pixels =
        scope_hold(r->scope, PyObject_CallFunction(python.from_pillow, "Oss", object, r->name,
                                                   pxf_layout_name(r->layout)));
    if (!pixels || !read_tensor(r, pixels, result))
        return false;
    int32_t channels = result->batch.channels;
    result->batch.color = channels == 2   ? PXF_COLOR_GRAY_ALPHA
                          : channels == 4 ? PXF_COLOR_RGBA
                                          : PXF_COLOR_ANY;
    return true;
}

static bool read_item(const reader *r, PyObject *object, images *result)
{
    result->is_list = result->is_flat = false;
    if (!PyTuple_Check(object) && !is_array(object))
        return read_pillow(r, object, result);
    if (r->layout == PXF_YUYV || r->layout == PXF_UYVY)
        return read_pairs(r, object, result);
    if (!has_planes(r->layout))
        return read_tensor(r, object, result);
    return PyTuple_Check(object) ? read_planes(r, object, result) : read_frames(r, object, result);
}

static bool check_member(const reader *r, const images *item, Py_ssize_t index, const images *first)
{
    if (!item->is_single)
        return fail(PyExc_ValueError, "%s[%zd] is a batch; a list holds single images", r->name,
                    index);
    if (item->batch.dtype != first->batch.dtype || item->batch.channels != first->batch.channels)
        return fail(PyExc_ValueError, "%s[%zd] has %d channel(s) of %s, but %s[0] has %d of %s",
                    r->name, index, item->batch.channels, pxf_dtype_name(item->batch.dtype),
                    r->name, first->batch.channels, pxf_dtype_name(first->batch.dtype));
    return check_same_device(&item->first, "an image of the list", &first->first);
}

static bool read_list(const reader *r, PyObject *sequence, images *result)
{
    /* A tuple, since another thread may change a list while this one runs without the GIL. */
    PyObject *items = scope_hold(r->scope, PySequence_Tuple(sequence));
    if (!items)
        return false;
    Py_ssize_t count = PyTuple_Size(items);
    if (count < 1 || count > INT32_MAX)
        return fail(PyExc_ValueError, "%s is a list of %zd images", r->name, count);
    pxf_image *list = scope_alloc(r->scope, (size_t)count, sizeof *list);
    if (!list)
        return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        images later;
        images *item = i ? &later : result;
        if (!read_item(r, PyTuple_GetItem(items, i), item) || !check_member(r, item, i, result))
            return false;
        list[i] = item->batch.first;
    }
    result->batch.images = list;
    result->batch.count = (int32_t)count;
    result->is_list = true;
    result->is_single = false;
    return true;
}

bool read_images(scope *s, PyObject *object, const char *name, pxf_layout layout, intent use,
                 images *result)
{
    reader r = {s, name, layout, use};
    bool is_list = PyList_Check(object) || (PyTuple_Check(object) && !has_planes(layout));
    return is_list ? read_list(&r, object, result) : read_item(&r, object, result);
}
