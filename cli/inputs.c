/* From the paths that were given to a list of images in name order. */
#include "job.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    FIRST_CAPACITY = 64
};

/* Takes over the item's path. */
static void add_item(job *work, item added)
{
    bool is_full = work->count >= FIRST_CAPACITY && (work->count & (work->count - 1)) == 0;
    if (is_full)
        work->items = reallocate(work->items, 2 * work->count, sizeof *work->items);
    work->items[work->count++] = added;
}

/* The folders that lead to one, which a link may lead back to. The output comes before them all. */
typedef struct ancestor {
    const struct ancestor *parent;
    struct stat folder;
} ancestor;

static bool is_among(const ancestor *list, const struct stat *folder)
{
    for (; list; list = list->parent)
        if (list->folder.st_dev == folder->st_dev && list->folder.st_ino == folder->st_ino)
            return true;
    return false;
}

/* What cannot be opened, such as a broken link, stays in the list: reading it then reports it. */
static bool add_folder(job *work, const char *folder, size_t name_at, const ancestor *above)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, NULL);
    for (int i = 0; i < count; free(entries[i++])) {
        if (entries[i]->d_name[0] == '.')
            continue;
        char *path = join_path(folder, entries[i]->d_name);
        ancestor entry = {above, {0}};
        bool is_done = stat(path, &entry.folder) == 0 && !S_ISREG(entry.folder.st_mode);
        if (is_done && !S_ISDIR(entry.folder.st_mode))
            work->passed_over++;
        else if (is_done && !is_among(above, &entry.folder))
            is_done = add_folder(work, path, name_at, &entry);
        if (is_done)
            free(path);
        else
            add_item(work, (item){path, name_at, .from_folder = true});
    }
    free(entries);
    return count >= 0;
}

static bool add_input(job *work, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return complain("%s: %s", path, strerror(errno));
    if (S_ISDIR(file.st_mode)) {
        ancestor output = {0};
        ancestor top = {stat(work->req->output, &output.folder) == 0 ? &output : NULL, file};
        size_t length = strlen(path);
        return add_folder(work, path, length + (path[length - 1] != '/'), &top) ||
               complain("%s: cannot list: %s", path, strerror(errno));
    }
    if (!S_ISREG(file.st_mode))
        return complain("%s: an input must be a plain file or a folder", path);
    add_item(work, (item){format_text("%s", path), .name_at = (size_t)(base_name(path) - path)});
    return true;
}

/* By bytes, so that the order of a tensor does not depend on the locale. */
static int compare_names(const void *left, const void *right)
{
    const item *a = left;
    const item *b = right;
    int order = strcmp(a->path + a->name_at, b->path + b->name_at);
    return order ? order : strcmp(a->path, b->path);
}

/* Beside pictures, a folder's arrays are most likely labels, features or an earlier output. */
static void pass_over_arrays(const job *work)
{
    bool has_pictures = false;
    for (size_t i = 0; i < work->count && !has_pictures; i++)
        has_pictures = pxf_is_named_like_a_picture(work->items[i].path);
    for (item *input = work->items; input < work->items + work->count && has_pictures; input++)
        if (input->from_folder && pxf_file_format_of(input->path) == PXF_FILE_NPY)
            input->state = ITEM_STRAY;
}

static void read_header(void *data, size_t index)
{
    const job *work = data;
    item *input = &work->items[index];
    if (input->state == ITEM_STRAY)
        return;
    pxf_read_options options = read_options(work->req, PXF_READ_HEADER);
    pxf_picture *header = NULL;
    pxf_status status = pxf_read(&header, input->path, &options);
    if (status == PXF_ERROR_UNSUPPORTED && input->from_folder &&
        !pxf_is_named_like_a_picture(input->path)) {
        input->state = ITEM_STRAY;
    } else if (succeeded(status)) {
        input->format = header->format;
        input->shape = header->shape;
        input->images = header->count;
    } else {
        input->state = ITEM_FAILED;
    }
    pxf_picture_destroy(header);
}

/* An item for each image: none for a stray file, and many for a batch. */
static void list_images(job *work)
{
    item *files = work->items;
    size_t count = work->count;
    work->items = allocate(FIRST_CAPACITY, sizeof *work->items);
    work->count = 0;
    for (item *file = files; file < files + count; free(file++->path)) {
        work->passed_over += file->state == ITEM_STRAY;
        for (int32_t i = 0; file->state != ITEM_STRAY && (i == 0 || i < file->images); i++) {
            item image = *file;
            image.path = format_text("%s", file->path);
            image.index = i;
            add_item(work, image);
        }
    }
    free(files);
}

bool find_inputs(job *work)
{
    const request *req = work->req;
    work->items = allocate(FIRST_CAPACITY, sizeof *work->items);
    for (size_t i = 0; i < req->input_count; i++)
        if (!add_input(work, req->inputs[i]))
            return false;
    qsort(work->items, work->count, sizeof *work->items, compare_names);
    pass_over_arrays(work);
    run_parallel((size_t)req->threads, read_header, work, work->count);
    list_images(work);
    return work->count > 0 || complain("there is no image in %s",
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
