/*
 * Each allocation fails in turn. The call must give a status or the right result, nothing may leak,
 * and the context must still work. The linker sends the library's allocations here.
 */
#include "core/arena.h"
#include "core/error.h"
#include "test_cpu_support.h"

#include <pixfuse/io.h>

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_long until_failure; /* the allocation that takes this to 0 fails */
static atomic_long live;

static bool fails(void)
{
    if (--until_failure != 0)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(type, name, parameters) \
    type __real_##name parameters;   \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return fails() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *old, size_t size))
{
    if (fails())
        return NULL;
    return old ? __real_realloc(old, size) : counted(__real_realloc(NULL, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAP(int, posix_memalign, (void **memory, size_t alignment, size_t size))
{
    return fails() || __real_posix_memalign(memory, alignment, size) ? ENOMEM : !counted(*memory);
}

WRAP(char *, strdup, (const char *text))
{
    return fails() ? NULL : counted(__real_strdup(text));
}

WRAP(void, free, (void *memory))
{
    live -= memory != NULL;
    __real_free(memory);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *options, void *(*run)(void *), void *data))
{
    return fails() ? EAGAIN : __real_pthread_create(thread, options, run, data);
}

/* Most takes come from the arena's first block, and would otherwise never fail. */
WRAP(void *, pxf_arena_take, (pxf_arena * arena, size_t count, size_t size))
{
    return __real_pxf_arena_take(arena, fails() ? SIZE_MAX : count, size);
}
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

typedef struct job {
    const char *title;
    /* Makes the context, unless an earlier try has. A result that it gives goes to `dst`. */
    pxf_status (*run)(struct job *j);
    pxf_context *ctx;
    pxf_batch src, dst;
    pxf_op op;
    const char *text;
} job;

static pxf_status have_context(job *j)
{
    pxf_context_options options = pxf_context_defaults();
    options.device = PXF_DEVICE_CPU;
    options.threads = 3;
    options.cache_dir = "unused";
    return j->ctx ? PXF_OK : pxf_context_create_with(&j->ctx, &options);
}

static pxf_status run_afresh(job *j, long failing)
{
    memset(pixels_of(&j->dst), 0, tensor_size(&j->dst));
    until_failure = failing;
    return j->run(j);
}

/* Gives whether the job got as far as that allocation. */
static bool survives_failure(job *j, long failing, const void *right)
{
    long live_before = live;
    pxf_status status = run_afresh(j, failing);
    bool reached = atomic_exchange(&until_failure, 0) <= 0;
    if (status != PXF_OK) {
        CHECK(reached && status == PXF_ERROR_MEMORY && strstr(pxf_last_error(), "memory"),
              "%s, allocation %ld: status %d, %s", j->title, failing, status, pxf_last_error());
        CHECK_OK(run_afresh(j, 0));
    }
    CHECK(memcmp(pixels_of(&j->dst), right, tensor_size(&j->dst)) == 0,
          "%s, allocation %ld: the pixels are wrong", j->title, failing);
    pxf_context_destroy(j->ctx);
    j->ctx = NULL;
    CHECK(live == live_before, "%s, allocation %ld: %ld leaked", j->title, failing,
          live - live_before);
    return reached;
}

/* Frees the job's tensors. */
static void fail_each_allocation(job *j)
{
    size_t size = tensor_size(&j->dst);
    void *right = must_have(malloc(size));
    if (CHECK(run_afresh(j, 0) == PXF_OK, "%s: %s", j->title, pxf_last_error())) {
        memcpy(right, pixels_of(&j->dst), size);
        pxf_context_destroy(j->ctx);
        j->ctx = NULL;
        long failing = 1;
        while (survives_failure(j, failing, right))
            failing++;
        CHECK(failing > 3, "%s made only %ld allocations", j->title, failing - 1);
    }
    free(right);
    free(pixels_of(&j->src));
    free(pixels_of(&j->dst));
}

static pxf_status run_op(job *j)
{
    PXF_TRY(have_context(j));
    return pxf_run(j->ctx, &j->src, &j->dst, &j->op, 1, NULL);
}

static pxf_status run_text(job *j)
{
    pxf_chain *chain;
    PXF_TRY(have_context(j));
    PXF_TRY(pxf_chain_parse(&chain, j->text));
    pxf_status status =
        pxf_run(j->ctx, &j->src, &j->dst, pxf_chain_ops(chain), pxf_chain_length(chain), NULL);
    pxf_chain_destroy(chain);
    return status;
}

/* What the operations need beyond a 3 for each required number, and a second image. */
static const char usual_arguments[] =
    "resize width=9 height=70 "
    "warp_affine matrix=1,0.2,0,0,1,3 warp_perspective matrix=1,0.2,0,0,1,3,0,0.01,1 "
    "lens_correction camera=30,0,9,0,30,9,0,0,1 distortion=0.1,0,0,0 convert_color to=gray "
    "demosaic pattern=rggb lookup table=9,0,200 color_matrix matrix=0,1,0,1,0,0,0,0,1 compare "
    "test=less value=9 "
    "permute_channels order=2,0 convolve kernel=1,2,3 width=3 height=1 erase boxes=1,1,5,5 "
    "gaussian_blur sigma=2 convert dtype=f32";

static pxf_op usual_op(const pxf_op_info *info, pxf_chain *usual, const pxf_batch *second)
{
    for (size_t i = 0; i < pxf_chain_length(usual); i++)
        if (strcmp(pxf_chain_ops(usual)[i].name, info->name) == 0)
            return pxf_chain_ops(usual)[i];
    pxf_op op = pxf_op_named(info->name);
    const pxf_param_info *param;
    for (size_t i = 0; (param = pxf_param_info_at(info, i)); i++) {
        if (param->type == PXF_PARAM_IMAGES && i == 0)
            pxf_set(&op, param->name, pxf_images(second));
        else if (param->flags & PXF_PARAM_REQUIRED)
            pxf_set(&op, param->name, pxf_all(3));
    }
    return op;
}

static void every_operation(void)
{
    pxf_chain *usual = parse(usual_arguments);
    const pxf_op_info *info;
    for (uint64_t i = 0, seed = 1; (info = pxf_op_info_at(i)); i++) {
        bool is_remap = strcmp(info->name, "remap") == 0;
        bool takes_grey = strcmp(info->name, "demosaic") == 0;
        pxf_batch second =
            new_tensor(2, 24, 18, is_remap ? 2 : 3, is_remap ? PXF_F32 : PXF_U8, PXF_HWC, &seed);
        job j = {info->name, run_op, .op = usual_op(info, usual, &second),
                 .src = new_tensor(2, 24, 18, takes_grey ? 1 : 3, PXF_U8, PXF_HWC, &seed)};
        pxf_shape shapes[2] = {0};
        CHECK_OK(pxf_output_shapes(&j.src, &j.op, 1, NULL, shapes, 2));
        j.dst = new_tensor(2, shapes->width, shapes->height, shapes->channels, shapes->dtype,
                           PXF_HWC, NULL);
        fail_each_allocation(&j);
        free(pixels_of(&second));
    }
    pxf_chain_destroy(usual);
}

static job job_of_text(pxf_status (*run)(job *), const char *text, int32_t width, int32_t height)
{
    uint64_t seed = 1;
    return (job){text, run, .text = text,
                 .src = new_tensor(1, width, height, 3, PXF_U8, PXF_HWC, &seed),
                 .dst = new_tensor(1, width, height, 3, PXF_U8, PXF_HWC, NULL)};
}

static void several_passes_on_several_threads(void)
{
    job j =
        job_of_text(run_text,
                    "resize width=333 height=301 match=pillow box_blur probability=0.9 equalize "
                    "hue angle=uniform:0,40 resize width=400 height=300 filter=lanczos",
                    400, 300);
    fail_each_allocation(&j);
}

static pxf_status ask_about(job *j, const pxf_op *ops, size_t count)
{
    char *text;
    double *answers = (double *)pixels_of(&j->dst);
    pxf_labels box = pxf_labels_of(PXF_LABEL_BOXES, answers, 1, NULL);
    answers[2] = answers[3] = 9;
    PXF_TRY(pxf_map_labels(&j->src, ops, count, NULL, 1, &box, PXF_TO_OUTPUT));
    PXF_TRY(pxf_drawn_values(&j->src, ops, count, NULL, 0, "angle", &answers[4], 1));
    PXF_TRY(pxf_source_transforms(&j->src, ops, 1, NULL, (pxf_transform *)&answers[5], 1));
    PXF_TRY(pxf_explain(&text, &j->src, NULL, ops, count, NULL));
    pxf_text_free(text);
    PXF_TRY(pxf_format(&text, ops, count));
    pxf_text_free(text);
    return PXF_OK;
}

static pxf_status ask(job *j)
{
    pxf_chain *chain;
    PXF_TRY(pxf_chain_parse(&chain, j->text));
    pxf_status status = ask_about(j, pxf_chain_ops(chain), pxf_chain_length(chain));
    pxf_chain_destroy(chain);
    return status;
}

static void questions(void)
{
    job j = job_of_text(ask, "rotate angle=uniform:0,30 fisheye flip horizontal=each:1", 24, 18);
    fail_each_allocation(&j);
}

static pxf_status write_and_read(job *j)
{
    pxf_picture *picture;
    PXF_TRY(pxf_write(j->text, &j->src, NULL));
    PXF_TRY(pxf_read(&picture, j->text, NULL));
    memcpy(pixels_of(&j->dst), picture->data, picture->size);
    pxf_picture_destroy(picture);
    return PXF_OK;
}

/* What the codecs' own libraries allocate is left to test_io_memory.c. */
static void files(void)
{
    char folder[] = "/tmp/pixfuse-XXXXXX";
    char path[64];
    must_have(mkdtemp(folder));
    for (pxf_file_format format = PXF_FILE_JPEG; pxf_file_format_name(format); format++) {
        if (pxf_file_format_lacks(format))
            continue;
        snprintf(path, sizeof path, "%s/picture.%s", folder, pxf_file_format_name(format));
        job j = job_of_text(write_and_read, path, 24, 18);
        fail_each_allocation(&j);
        unlink(path);
    }
    CHECK(rmdir(folder) == 0, "a file was left in %s", folder);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(every_operation),
                                      TEST(several_passes_on_several_threads), TEST(questions),
                                      TEST(files)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
