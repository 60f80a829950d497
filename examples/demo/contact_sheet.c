/* Lays the first pictures of one folder beside their namesakes in another, on one sheet. */
#include "../example.h"

#include <pixfuse/io.h>

#include <dirent.h>

enum {
    TILE = 224,
    GAP = 6,     /* between a picture and its result */
    MARGIN = 24, /* around a pair */
    PAIR_WIDTH = 2 * TILE + GAP + MARGIN,
    PAIR_HEIGHT = TILE + MARGIN,
    COLUMNS = 2,
    MAX_PAIRS = 12,
    WIDTH = MARGIN + COLUMNS * PAIR_WIDTH,
    MAX_HEIGHT = MARGIN + MAX_PAIRS / COLUMNS * PAIR_HEIGHT,
    PAPER = 235
};

static uint8_t sheet[MAX_HEIGHT][WIDTH][3];

/* Null if the file is not there, or is no picture. */
static pxf_picture *read_in(const char *folder, const char *name)
{
    char *path = NULL;
    pxf_picture *picture = NULL;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return NULL;
    pxf_read(&picture, path, NULL);
    free(path);
    return picture;
}

/* A tile is an image of its own that has the sheet's row stride, so the result lands in place. */
static void paste(pxf_context *ctx, const pxf_picture *picture, int x, int y)
{
    pxf_image tile = pxf_image_at(sheet[y][x], TILE, TILE, sizeof sheet[0]);
    pxf_batch src = pxf_picture_batch(picture);
    pxf_batch dst = pxf_image_list(&tile, 1, 3, PXF_U8, PXF_HWC);
    pxf_op ops[] = {
        pxf_convert(PXF_U8),
        pxf_convert_color(PXF_COLOR_ANY, PXF_COLOR_RGB),
        pxf_letterbox(TILE, TILE, pxf_all(PAPER)),
    };
    check(pxf_run(ctx, &src, &dst, ops, 3, NULL));
}

static bool paste_pair(pxf_context *ctx, char *const folders[2], const char *name, int place)
{
    pxf_picture *after = read_in(folders[1], name);
    pxf_picture *before = after ? read_in(folders[0], name) : NULL;
    bool found = before != NULL;
    if (found) {
        int x = MARGIN + place % COLUMNS * PAIR_WIDTH;
        int y = MARGIN + place / COLUMNS * PAIR_HEIGHT;
        paste(ctx, before, x, y);
        paste(ctx, after, x + TILE + GAP, y);
    }
    pxf_picture_destroy(before);
    pxf_picture_destroy(after);
    return found;
}

static int paste_pairs(char *const folders[2])
{
    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_CPU));
    struct dirent **entries = NULL;
    int count = scandir(folders[1], &entries, NULL, alphasort);
    int pairs = 0;
    for (int i = 0; i < count; i++) {
        if (pairs < MAX_PAIRS)
            pairs += paste_pair(ctx, folders, entries[i]->d_name, pairs);
        free(entries[i]);
    }
    free(entries);
    pxf_context_destroy(ctx);
    return pairs;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "Usage: contact_sheet BEFORE_FOLDER AFTER_FOLDER SHEET.png\n");
        return EXIT_FAILURE;
    }
    memset(sheet, PAPER, sizeof sheet);
    int pairs = paste_pairs(argv + 1);
    if (pairs == 0) {
        fprintf(stderr, "No picture in %s has a namesake in %s\n", argv[2], argv[1]);
        return EXIT_FAILURE;
    }
    int height = MARGIN + (pairs + COLUMNS - 1) / COLUMNS * PAIR_HEIGHT;
    pxf_batch image = pxf_tensor(sheet, 1, WIDTH, height, 3, PXF_U8, PXF_HWC);
    check(pxf_write(argv[3], &image, NULL));
    printf("Before and after, side by side: %s\n", argv[3]);
    return EXIT_SUCCESS;
}
