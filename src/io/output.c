/* Files that appear whole or not at all. */
#include "codec.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_NAME = 64,
    MAX_TRIES = 100
};

static void release(pxf_output *output)
{
    free(output->path);
    free(output->temporary);
    *output = (pxf_output){0};
}

/*
 * The name is hidden, beside the target since a rename cannot cross file systems, and unrelated to
 * the target's, which may already be as long as names get. mkstemp would ignore the umask.
 */
static FILE *create_temporary(char *temporary, const char *path)
{
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    size_t folder_size = slash ? (size_t)(slash + 1 - path) : 0;
    memcpy(temporary, path, folder_size);
    for (int i = 0; i < MAX_TRIES; i++) {
        (void)snprintf(temporary + folder_size, MAX_NAME, ".pixfuse-%ld-%u.tmp", (long)getpid(),
                       atomic_fetch_add(&serial, 1));
        FILE *file = fopen(temporary, "wbxe");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

pxf_status pxf_output_open(pxf_output *output, const char *path)
{
    /* The rename would put a plain file in the place of a device or a pipe. */
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return pxf_set_error(PXF_ERROR_FILE, "%s: is in the way, and is not a plain file", path);

    *output = (pxf_output){.path = strdup(path), .temporary = malloc(strlen(path) + MAX_NAME)};
    if (output->path && output->temporary)
        output->file = create_temporary(output->temporary, path);
    if (output->file)
        return PXF_OK;
    pxf_status status = pxf_system_error(path, "create");
    release(output);
    return status;
}

pxf_status pxf_output_commit(pxf_output *output)
{
    pxf_status status = PXF_OK;
    bool failed_earlier = ferror(output->file);
    if (fclose(output->file) != 0 || failed_earlier ||
        rename(output->temporary, output->path) != 0) {
        status = pxf_system_error(output->path, "write");
        (void)unlink(output->temporary);
    }
    release(output);
    return status;
}

void pxf_output_discard(pxf_output *output)
{
    (void)fclose(output->file);
    (void)unlink(output->temporary);
    release(output);
}
