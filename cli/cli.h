/* The pixfuse command. It calls the two libraries' public interfaces alone. */
#ifndef PXF_CLI_H
#define PXF_CLI_H

#include <pixfuse/io.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_INCOMPLETE = 1, /* some file could not be read or written */
    EXIT_REFUSED = 2,    /* the request is wrong, and nothing was written */
    EXIT_NO_DEVICE = 3
} exit_status;

enum {
    NOT_GIVEN = -1
};

/* What the words after the subcommand ask for. A choice is an enumerator or NOT_GIVEN. */
typedef struct request {
    const char **inputs;
    size_t input_count;
    const char **words; /* those that are no option: the chain, or an operation's name */
    size_t word_count;
    const char *output;
    int format, device, dtype, layout;
    int source_color, source_dtype, source_layout;
    int64_t quality, channels, threads, max_pixels, seed, width, height;
    bool strict, masks, draft, skip_existing, json, help;
} request;

typedef enum subcommand {
    COMMAND_RUN = 1,
    COMMAND_EXPLAIN = 2,
    COMMAND_OPS = 4,
    COMMAND_INFO = 8
} subcommand;

/* Here and in the other headers, a function that gives false has said why on standard error. */
bool request_parse(request *req, subcommand command, char **args);
void request_free(request *req);

/* A file's sample number is its place in name order. */
pxf_run_options request_run_options(const request *req, size_t first_file);

exit_status run_command(const request *req);
exit_status explain_command(const request *req);
exit_status ops_command(const request *req);

/* support.c */

/* Prints a line on standard error, and gives false. Any thread may call it. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Keeps a line on standard error up to date, if that is a terminal, until all are done. */
void show_progress(size_t done, size_t total);
/* Whether a call of the library succeeded. Prints its message if not. */
bool succeeded(pxf_status status);

/* These three are for bookkeeping, not for pixels: they end the program if memory runs out. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The last part of a path. */
const char *base_name(const char *path);
const char *plural(size_t count);
bool is_folder(const char *path);
/* Of `folder`, a slash if it has none, and `name`. */
char *join_path(const char *folder, const char *name);

/* That the affinity mask and the cgroup's quota allow. */
size_t core_count(void);

/* Calls task(data, i) for each i below `count`, on up to `threads` threads. */
void run_parallel(size_t threads, void (*task)(void *data, size_t index), void *data, size_t count);

#endif
