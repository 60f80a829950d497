/* Files that appear whole or not at all. */
#include "codec.h"

#include <errno.h>
#include <fcntl.h>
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

/* Gives its length. It ends in a slash unless it is empty. */
static size_t copy_folder(char *to, const char *path)
{
    const char *slash = strrchr(path, '/');
    size_t size = slash ? (size_t)(slash + 1 - path) : 0;
    memcpy(to, path, size);
    return size;
}

static void name_descriptor(char name[MAX_NAME], int descriptor)
{
    (void)snprintf(name, MAX_NAME, "/proc/self/fd/%d", descriptor);
}

/* Not even a kill leaves such a file behind. Some file systems have none. */
static FILE *create_nameless(const pxf_output *output)
{
    memcpy(output->temporary + copy_folder(output->temporary, output->path), ".", 2);
    int descriptor = open(output->temporary, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    char name[MAX_NAME];
    name_descriptor(name, descriptor);
    FILE *file = access(name, F_OK) == 0 ? fdopen(descriptor, "wb") : NULL;
    if (!file)
        (void)close(descriptor);
    return file;
}

static bool create_named(pxf_output *output)
{
    return (output->file = fopen(output->temporary, "wbxe"));
}

static bool link_nameless(pxf_output *output)
{
    char name[MAX_NAME];
    name_descriptor(name, fileno(output->file));
    return linkat(AT_FDCWD, name, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/*
 * The name is hidden, beside the target since a rename cannot cross file systems, and unrelated to
 * the target's, which may already be as long as names get. mkstemp would ignore the umask.
 */
static bool take_temporary_name(pxf_output *output, bool (*take)(pxf_output *output))
{
    static atomic_uint serial;
    char *name = output->temporary + copy_folder(output->temporary, output->path);
    for (int i = 0; i < MAX_TRIES && !output->is_named && (i == 0 || errno == EEXIST); i++) {
        (void)snprintf(name, MAX_NAME, ".pixfuse-%ld-%u.tmp", (long)getpid(),
                       atomic_fetch_add(&serial, 1));
        output->is_named = take(output);
    }
    return output->is_named;
}

pxf_status pxf_output_open(pxf_output *output, const char *path)
{
    /* The rename would put a plain file in the place of a device or a pipe. */
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return pxf_set_error(PXF_ERROR_FILE, "%s: is in the way, and is not a plain file", path);

    *output = (pxf_output){.path = strdup(path), .temporary = malloc(strlen(path) + MAX_NAME)};
    if (output->path && output->temporary &&
        ((output->file = create_nameless(output)) || take_temporary_name(output, create_named)))
        return PXF_OK;
    pxf_status status = pxf_system_error(path, "create");
    release(output);
    return status;
}

void pxf_output_discard(pxf_output *output)
{
    if (output->file)
        (void)fclose(output->file);
    if (output->is_named)
        (void)unlink(output->temporary);
    release(output);
}

static bool close_whole(pxf_output *output)
{
    FILE *file = output->file;
    if (fflush(file) != 0 || ferror(file) || !take_temporary_name(output, link_nameless))
        return false;
    output->file = NULL;
    return fclose(file) == 0;
}

pxf_status pxf_output_commit(pxf_output *output)
{
    if (close_whole(output) && rename(output->temporary, output->path) == 0) {
        release(output);
        return PXF_OK;
    }
    pxf_status status = pxf_system_error(output->path, "write");
    pxf_output_discard(output);
    return status;
}
