/* Refuses a run in which one output would replace another, or an input. */
#include "job.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct claim {
    const char *output;
    const char *input;
} claim;

static int compare_claims(const void *left, const void *right)
{
    return strcmp(((const claim *)left)->output, ((const claim *)right)->output);
}

static bool check_names_differ(const job *work)
{
    claim *claims = allocate(work->count, sizeof *claims);
    size_t count = 0;
    for (const item *input = work->items; input < work->items + work->count; input++)
        if (input->output_path)
            claims[count++] = (claim){input->output_path, input->path};
    qsort(claims, count, sizeof *claims, compare_claims);

    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (compare_claims(&claims[i - 1], &claims[i]) == 0)
            ok = complain("%s and %s would both be written to %s; rename one, or run them apart",
                          claims[i - 1].input, claims[i].input, claims[i].output);
    free(claims);
    return ok;
}

/* A file by its identity, which links and other spellings of its path share. */
typedef struct file_id {
    dev_t device;
    ino_t inode;
    const char *path;
} file_id;

static bool identify(file_id *id, const char *path)
{
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return false;
    *id = (file_id){file.st_dev, file.st_ino, path};
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    const file_id *a = left;
    const file_id *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool check_spares_inputs(const char *output, const file_id *inputs, size_t count)
{
    file_id id;
    const file_id *same =
        identify(&id, output) ? bsearch(&id, inputs, count, sizeof id, compare_ids) : NULL;
    return !same || complain("writing %s would replace the input %s; name another output", output,
                             same->path);
}

static bool check_inputs_survive(const job *work)
{
    file_id *inputs = allocate(work->count + work->steps.operand_count, sizeof *inputs);
    size_t count = 0;
    for (size_t i = 0; i < work->count; i++)
        count += identify(&inputs[count], work->items[i].path);
    for (size_t i = 0; i < work->steps.operand_count; i++)
        count += identify(&inputs[count], work->steps.operands[i].path);
    qsort(inputs, count, sizeof *inputs, compare_ids);

    char *list = writes_tensor(work->req) ? format_text("%s.txt", work->req->output) : NULL;
    bool ok = check_spares_inputs(work->req->output, inputs, count) &&
              check_spares_inputs(list, inputs, count);
    free(list);
    for (size_t i = 0; ok && i < work->count; i++)
        ok = check_spares_inputs(work->items[i].output_path, inputs, count);
    free(inputs);
    return ok;
}

bool check_clashes(const job *work)
{
    return check_names_differ(work) && check_inputs_survive(work);
}
