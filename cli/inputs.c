/* From the paths that were given to a list of images in name order. */
#include "job.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    FIRST_CAPACITY = 64
};

/* Takes over `path`. */
static void add_item(job *work, char *path, bool from_folder)
{
    bool is_full = work->count >= FIRST_CAPACITY && (work->count & (work->count - 1)) == 0;
    if (is_full)
        work->items = reallocate(work->items, 2 * work->count, sizeof *work->items);
    work->items[work->count++] = (item){.path = path, .from_folder = from_folder};
}

/* A broken link stays in the list, so that the attempt to read it reports it. */
static void add_entry(job *work, const char *folder, const char *name)
{
    bool has_slash = folder[strlen(folder) - 1] == '/';
    char *path = format_text("%s%s%s", folder, has_slash ? "" : "/", name);
    struct stat file;
    if (stat(path, &file) != 0 || S_ISREG(file.st_mode)) {
        add_item(work, path, true);
    } else {
        work->passed_over++;
        free(path);
    }
}

static bool add_folder(job *work, const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, NULL);
    if (count < 0)
        return complain("%s: cannot list: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            add_entry(work, path, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool add_input(job *work, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return complain("%s: %s", path, strerror(errno));
    if (S_ISDIR(file.st_mode))
        return add_folder(work, path);
    if (!S_ISREG(file.st_mode))
        return complain("%s: an input must be a plain file or a folder", path);
    add_item(work, format_text("%s", path), false);
    return true;
}

/* By bytes, so that the order of a tensor does not depend on the locale. */
static int compare_names(const void *left, const void *right)
{
    const char *a = ((const item *)left)->path;
    const char *b = ((const item *)right)->path;
    int order = strcmp(base_name(a), base_name(b));
    return order ? order : strcmp(a, b);
}

/* A file that is named like a picture is missed if it is left out, so that counts as a failure. */
static bool is_named_like_a_picture(const char *path)
{
    static const char *const unreadable[] = {".avif", ".bmp", ".gif",  ".heic", ".heif",
                                             ".jxl",  ".tif", ".tiff", ".webp"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof unreadable / sizeof *unreadable; i++)
        if (strcasecmp(dot, unreadable[i]) == 0)
            return true;
    pxf_file_format format = pxf_file_format_of(path);
    return format != PXF_FILE_UNKNOWN && format != PXF_FILE_NPY;
}

static void read_header(void *data, size_t index)
{
    const job *work = data;
    item *input = &work->items[index];
    pxf_read_options options = read_options(work->req, PXF_READ_HEADER);
    pxf_picture *header = NULL;
    pxf_status status = pxf_read(&header, input->path, &options);
    if (status == PXF_ERROR_UNSUPPORTED && input->from_folder &&
        !is_named_like_a_picture(input->path)) {
        input->state = ITEM_STRAY;
    } else if (succeeded(status)) {
        input->format = header->format;
        input->shape = header->shape;
    } else {
        input->state = ITEM_FAILED;
    }
    pxf_picture_destroy(header);
}

static void drop_strays(job *work)
{
    size_t kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (work->items[i].state == ITEM_STRAY)
            free(work->items[i].path);
        else
            work->items[kept++] = work->items[i];
    }
    work->passed_over += work->count - kept;
    work->count = kept;
}

bool find_inputs(job *work)
{
    const request *req = work->req;
    work->items = allocate(FIRST_CAPACITY, sizeof *work->items);
    for (size_t i = 0; i < req->input_count; i++)
        if (!add_input(work, req->inputs[i]))
            return false;
    qsort(work->items, work->count, sizeof *work->items, compare_names);
    run_parallel((int)req->threads, read_header, work, work->count);
    drop_strays(work);
    return work->count > 0 ||
           complain("there is no JPEG, PNG or PNM file in %s (subfolders are not searched)",
                    req->input_count == 1 ? req->inputs[0] : "the inputs");
}

bool read_operands(job *work)
{
    pxf_read_options options = read_options(work->req, 0);
    for (size_t i = 0; i < work->steps.operand_count; i++) {
        operand *other = &work->steps.operands[i];
        if (!succeeded(pxf_read(&other->picture, other->path, &options)))
            return false;
        other->batch = pxf_picture_batch(other->picture);
    }
    return true;
}
