/* The subcommands and their help. */
#include "cli.h"

#include "core/spelling.h"

#include <stdio.h>

static const char general_help[] =
    "Usage: pixfuse COMMAND [OPTIONS]\n"
    "Puts batches of images through chains of operations, on the GPU or the CPU.\n"
    "\n"
    "  run       process image files\n"
    "  ops       list the operations, or describe one\n"
    "  explain   show the passes that a chain is fused into\n"
    "  info      show the devices, or what they lack\n"
    "\n"
    "For example:\n"
    "  pixfuse run -i photos -o out resize width=224 height=224 brightness alpha=1.75 beta=50\n"
    "\n"
    "'pixfuse COMMAND --help' gives a command's options, and 'pixfuse --version' the version.\n";

static const char run_help[] =
    "Usage: pixfuse run -i INPUT... -o OUTPUT [OPTIONS] [CHAIN]\n"
    "Puts image files through a chain: operations, each followed by its KEY=VALUE arguments.\n"
    "'pixfuse ops' lists them. KEY=each:A/B/C gives each file a value, in name order, and\n"
    "KEY=uniform:A,B has each draw one. JPEG, PNG, WebP, TIFF, BMP, PNM and .npy files are read.\n"
    "\n"
    "  -i, --input PATH...  files, and folders with all below them; may repeat\n"
    "  -o, --output PATH    a folder, which mirrors the input's; or one .npy file for the whole\n"
    "                       batch, with its files listed in PATH.txt; or a picture, for one input\n"
    "  --format FORMAT      png, jpg, webp, tif, bmp, pnm or npy (default: that of each input)\n"
    "  --quality N          of JPEG and WebP, from 1 to 100, where WebP is lossless (default: 95)\n"
    "  --channels N         read every file as grey (1), with alpha (2), RGB (3) or RGBA (4)\n"
    "  --skip-existing      leave the outputs that are there, so as to resume a run\n"
    "  --draft              decode a JPEG at a smaller scale if the chain starts by shrinking it\n"
    "  --dtype TYPE         u8 or u16; f32 for tif; any for .npy (default: the chain's)\n"
    "  --layout LAYOUT      of a .npy file: hwc (default), chw, nv12 or i420\n"
    "  --device DEVICE      auto (default: a GPU if there is one), cpu, cuda or hip\n"
    "  --strict             round after each operation, as separate runs would\n"
    "  --seed N             of ranges, probabilities and random operations (default: 0)\n"
    "  --masks              the files are labels: only move them, as the same seed moves pictures\n"
    "  --threads N          (default: one for each core)\n"
    "  --max-pixels N       refuse a larger file (default: 268435456)\n"
    "\n"
    "Examples:\n"
    "  pixfuse run -i photos -o out resize width=224 height=224 brightness alpha=1.75 beta=50\n"
    "  pixfuse run -i photo.jpg -o small.png resize longer=512 filter=lanczos\n"
    "  pixfuse run -i photos -o thumbs --format webp --draft --skip-existing resize longer=256\n"
    "  pixfuse run -i photos -o batch.npy --layout chw --channels 3 \\\n"
    "      resize shorter=256 center_crop width=224 height=224 normalize mean=0.5 std=0.5\n"
    "\n"
    "Exit status: 0 done; 1 some file failed; 2 refused, with nothing written; 3 no such device.\n";

static const char ops_help[] =
    "Usage: pixfuse ops [NAME] [--json]\n"
    "Lists the operations, or gives the parameters and the formula of one.\n"
    "\n"
    "  --json   print a JSON list, with all that is known of each operation\n";

static const char explain_help[] =
    "Usage: pixfuse explain [OPTIONS] CHAIN\n"
    "Shows the passes over memory that a chain is fused into. No file is read.\n"
    "\n"
    "  --width N, --height N    of the source (default: 1920 and 1080)\n"
    "  --source-color COLOR     gray, gray_alpha, rgb (default), bgr, rgba or bgra\n"
    "  --source-dtype TYPE      u8 (default), i8, u16, i16, f16, bf16 or f32\n"
    "  --source-layout LAYOUT   hwc, chw, nv12, i420, yuyv or uyvy\n"
    "                           (default: hwc; nv12 before yuv_to_rgb)\n"
    "  --dtype TYPE             of the output (default: the chain's)\n"
    "  --layout LAYOUT          of the output: hwc, chw, nv12 or i420 (default: the chain's)\n"
    "  --strict                 round after each operation\n"
    "\n"
    "Example:\n"
    "  pixfuse explain --layout chw resize width=224 height=224 normalize mean=0.5 std=0.5\n";

static const char info_help[] = "Usage: pixfuse info\n"
                                "Shows the version and the devices, or what they lack.\n";

static exit_status info_command(const request *req)
{
    if (req->word_count > 0) {
        complain("info takes no arguments, but was given '%s'", req->words[0]);
        return EXIT_REFUSED;
    }
    pxf_context *ctx = NULL;
    char *text = NULL;
    bool ok = succeeded(pxf_context_create(&ctx, PXF_DEVICE_AUTO)) &&
              succeeded(pxf_context_describe(ctx, &text));
    if (ok)
        fputs(text, stdout);
    for (pxf_file_format format = PXF_FILE_JPEG; pxf_file_format_name(format); format++)
        if (pxf_file_format_lacks(format))
            printf("%s files: %s was absent from the build\n", pxf_file_format_name(format),
                   pxf_file_format_lacks(format));
    pxf_text_free(text);
    pxf_context_destroy(ctx);
    return ok ? EXIT_DONE : EXIT_INCOMPLETE;
}

typedef struct command_entry {
    const char *name;
    subcommand id;
    exit_status (*run)(const request *req);
    const char *help;
} command_entry;

static const command_entry commands[] = {
    {"run", COMMAND_RUN, run_command, run_help},
    {"ops", COMMAND_OPS, ops_command, ops_help},
    {"explain", COMMAND_EXPLAIN, explain_command, explain_help},
    {"info", COMMAND_INFO, info_command, info_help},
};

static const command_entry *find_command(const char *name)
{
    for (size_t i = 0; name && i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static exit_status perform(const command_entry *command, char **args)
{
    request req;
    exit_status status = request_parse(&req, command->id, args) ? EXIT_DONE : EXIT_REFUSED;
    if (status == EXIT_DONE && req.help)
        fputs(command->help, stdout);
    else if (status == EXIT_DONE)
        status = command->run(&req);
    request_free(&req);
    return status;
}

static exit_status dispatch(char **args)
{
    const command_entry *command = find_command(args[0]);
    if (command)
        return perform(command, args + 1);
    if (strcmp(args[0], "--version") == 0) {
        printf("pixfuse %s\n", pxf_version());
        return EXIT_DONE;
    }
    if (strcmp(args[0], "--help") == 0 || strcmp(args[0], "-h") == 0 ||
        strcmp(args[0], "help") == 0) {
        command = find_command(args[1]);
        fputs(command ? command->help : general_help, stdout);
        return EXIT_DONE;
    }
    complain("'%s' is not a command%s; start with run, ops, explain or info", args[0],
             pxf_hint_for(args[0], "run ops explain info help --version").text);
    return EXIT_REFUSED;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs(general_help, stderr);
        return EXIT_REFUSED;
    }
    exit_status status = dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output");
        return EXIT_INCOMPLETE;
    }
    return (int)status;
}
