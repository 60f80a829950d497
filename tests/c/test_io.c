/* The codec library's interface. tests/cli has Pillow and OpenCV judge its pixels. */
#include "support/check.h"

#include "io/codec.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WIDTH = 13,
    HEIGHT = 7,
    STRIDE = WIDTH * 8 + 3, /* odd, so that 16-bit rows are not aligned */
    MAX_FILE = 4096
};

static uint8_t noise[HEIGHT * STRIDE];

static pxf_batch noise_image(int32_t channels, pxf_dtype dtype)
{
    return pxf_tensor(noise, 1, WIDTH, HEIGHT, channels, dtype, PXF_HWC);
}

/* Reads a file and removes it. */
static size_t take_file(const char *path, uint8_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!CHECK(file, "%s is not there", path))
        return 0;
    size_t size = fread(bytes, 1, MAX_FILE, file);
    fclose(file);
    unlink(path);
    return size;
}

/* Counts hidden ones too. */
static int files_here(void)
{
    int count = -2;
    DIR *folder = opendir(".");
    if (!folder)
        return -1;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static bool skipped_for_want_of(pxf_file_format format)
{
    if (pxf_file_format_lacks(format))
        skip_test("a codec was absent from the build");
    return pxf_file_format_lacks(format);
}

static void check_round_trip(const char *path, int32_t channels, pxf_dtype dtype)
{
    uint8_t *last_row = noise + (HEIGHT - 1) * STRIDE;
    pxf_batch image = noise_image(channels, dtype);
    image.first = pxf_image_at(last_row, WIDTH, HEIGHT, -STRIDE);
    pxf_picture *picture = NULL;
    if (!CHECK_OK(pxf_write(path, &image, NULL)) || !CHECK_OK(pxf_read(&picture, path, NULL)))
        return;
    size_t row_size = WIDTH * channels * pxf_dtype_size(dtype);
    bool fits = picture->size == row_size * HEIGHT && picture->shape.dtype == dtype &&
                picture->format == pxf_file_format_of(path);
    for (int y = 0; y < HEIGHT; y++)
        CHECK(fits && memcmp(pxf_picture_row(picture, y), last_row - y * STRIDE, row_size) == 0,
              "%s, %d channels of %s: row %d", path, channels, pxf_dtype_name(dtype), y);
    pxf_picture_destroy(picture);
    unlink(path);
}

static void lossless_formats_keep_bottom_up_rows(void)
{
    if (skipped_for_want_of(PXF_FILE_PNG))
        return;
    for (int32_t channels = 1; channels <= 4; channels++) {
        check_round_trip("a.png", channels, PXF_U8);
        check_round_trip("a.PNG", channels, PXF_U16);
    }
    for (int32_t channels = 1; channels <= 3; channels += 2) {
        check_round_trip("a.pnm", channels, PXF_U8);
        check_round_trip("a.ppm", channels, PXF_U16);
    }
}

static void check_damage(const char *path)
{
    uint8_t bytes[MAX_FILE] = {0};
    pxf_batch image = noise_image(3, PXF_U8);
    CHECK_OK(pxf_write(path, &image, NULL));
    size_t size = take_file(path, bytes);
    pxf_read_options options = pxf_read_defaults();
    options.max_pixels = 1 << 16;

    for (size_t i = 0; i < size; i++) {
        pxf_picture *picture = NULL;
        pxf_status status = pxf_read_bytes(&picture, bytes, i, &options);
        CHECK(status != PXF_OK && !picture, "%s was read from its first %zu bytes", path, i);
        CHECK(i < PXF_SNIFF_SIZE || strstr(pxf_last_error(), "truncated"), "%s cut at %zu: %s",
              path, i, pxf_last_error());

        bytes[i] ^= 0x55;
        status = pxf_read_bytes(&picture, bytes, size, &options);
        CHECK((status == PXF_OK) == (picture != NULL), "%s changed at %zu", path, i);
        pxf_picture_destroy(picture);
        bytes[i] ^= 0x55;
    }
}

static void a_file_cut_or_changed_anywhere_is_survived(void)
{
    if (skipped_for_want_of(PXF_FILE_JPEG) || skipped_for_want_of(PXF_FILE_PNG))
        return;
    check_damage("a.jpg");
    check_damage("a.png");
    check_damage("a.pnm");
    check_damage("a.npy");
    if (!pxf_file_format_lacks(PXF_FILE_WEBP))
        check_damage("a.webp");
}

#define BYTES(literal) literal, sizeof(literal) - 1

static void pnm_as_people_write_it(void)
{
    static const struct {
        const char *file;
        size_t size;
        uint16_t expected[3];
    } cases[] = {
        {BYTES("P1\n3 1\n010"), {255, 0, 255}},
        {BYTES("P4 1 3\n\x80\x7f\xff"), {0, 255, 0}},
        {BYTES("P2\n3 1\n15\n0 7 15"), {0, 119, 255}},
        {BYTES("\xEF\xBB\xBFP2\r\n# made by hand\r\n3 1\r\n255\r\n1\t2 003 # end\r\n"), {1, 2, 3}},
        {BYTES("P3#a\r1#b\r1\r1023\r0 512 1023\r"), {0, 32800, 65535}},
        {BYTES("P5\n3 1\n255\n\n #"), {'\n', ' ', '#'}},
        {BYTES("P5\r\n3 1\r\n255\r\n\nab"), {'\n', 'a', 'b'}},
        {BYTES("P5\r3 1\r255\r\nab"), {'\n', 'a', 'b'}},
        {BYTES("P6 1 1 65535\n\x01\x02\x00\xff\xff\x00"), {0x0102, 0x00FF, 0xFF00}},
        {BYTES("P6 1 1 255\nabcP6 1 1 255\ndef"), {'a', 'b', 'c'}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pxf_picture *picture = NULL;
        if (!CHECK_OK(pxf_read_bytes(&picture, cases[i].file, cases[i].size, NULL)))
            continue;
        for (int k = 0; k < 3; k++) {
            int sample = picture->shape.dtype == PXF_U8 ? ((uint8_t *)picture->data)[k]
                                                        : ((uint16_t *)picture->data)[k];
            CHECK(sample == cases[i].expected[k], "case %zu: sample %d is %d", i, k, sample);
        }
        pxf_picture_destroy(picture);
    }
}

static void a_wrong_file_is_refused_with_its_cause(void)
{
    static const char *const cases[][2] = {
        {"P2 0 1 255 ", "claims to be 0x1"},
        {"P2 -1 1 255 0", "the width"},
        {"P2 1 99999999999999999999 255 0", "the height"},
        {"P5 16000000 16000000 255 ", "over the limit"},
        {"P2 1 1 0 0", "maxval"},
        {"P2 1 1 65536 0", "maxval"},
        {"P2 2 1 255 1,2", "the sample at byte"},
        {"P2 1 1 15 16", "above the maxval"},
        {"P5 1 1 15 a", "above the maxval"},
        {"P1 1 1 2", "only 0 and 1"},
        {"P2 1 1 255 1 2", "more samples"},
        {"P5 2 1 255 \nab", "more samples"},
        {"P4 9 1 a", "truncated"},
        {"GIF89a", "GIF files cannot be read"},
        {"Plain words", "not a JPEG, PNG, PNM, BMP"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pxf_picture *picture = NULL;
        CHECK_REFUSED(pxf_read_bytes(&picture, cases[i][0], strlen(cases[i][0]), NULL),
                      cases[i][1]);
    }
}

static const uint8_t exif_turned[] = {'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12,
                                      1,   3,   0,  1, 0, 0, 0, 6, 0, 0, 0};

static void damaged_exif_means_upright(void)
{
    CHECK(pxf_exif_orientation(exif_turned, sizeof exif_turned) == 6, "whole");
    for (size_t size = 0; size < sizeof exif_turned; size++)
        CHECK(pxf_exif_orientation(exif_turned, size) == PXF_UPRIGHT, "cut at %zu", size);
    uint8_t astray[sizeof exif_turned];
    memcpy(astray, exif_turned, sizeof astray);
    memset(astray + 4, 0xFF, 4);
    CHECK(pxf_exif_orientation(astray, sizeof astray) == PXF_UPRIGHT, "an offset past the end");
}

/* Chroma that is subsampled, in blocks that no region lines up with. Gives the file's size. */
static size_t make_turned_jpeg(uint8_t *file, int orientation)
{
    enum {
        EXIF_AT = 12
    };
    static uint8_t pixels[45][70][3];
    for (size_t i = 0; i < sizeof pixels; i++)
        (&pixels[0][0][0])[i] = noise[i % 701];
    pxf_batch image = pxf_tensor(pixels, 1, 70, 45, 3, PXF_U8, PXF_HWC);
    pxf_write_options options = pxf_write_defaults();
    options.quality = 50;
    CHECK_OK(pxf_write("a.jpg", &image, &options));
    size_t start = EXIF_AT + sizeof exif_turned - 2;
    size_t size = start + take_file("a.jpg", file + start);
    memcpy(file,
           "\xFF\xD8\xFF\xE1\0\x1E"
           "Exif\0",
           EXIF_AT);
    memcpy(file + EXIF_AT, exif_turned, sizeof exif_turned);
    *(uint8_t *)memchr(file + EXIF_AT, 6, sizeof exif_turned) = (uint8_t)orientation;
    return size;
}

static void flags_choose_the_header_or_the_stored_rows(void)
{
    if (skipped_for_want_of(PXF_FILE_JPEG))
        return;
    uint8_t file[2 * MAX_FILE];
    size_t size = make_turned_jpeg(file, 6);
    pxf_read_options options = pxf_read_defaults();
    for (; options.flags <= (PXF_READ_HEADER | PXF_READ_AS_STORED); options.flags++) {
        pxf_picture *picture = NULL;
        if (!CHECK_OK(pxf_read_bytes(&picture, file, size, &options)))
            continue;
        CHECK(picture->shape.width == (options.flags & PXF_READ_AS_STORED ? 70 : 45) &&
                  picture->shape.color == PXF_COLOR_RGB && picture->size == 70 * 45 * 3 &&
                  !picture->data == (bool)(options.flags & PXF_READ_HEADER),
              "flags %u", options.flags);
        pxf_picture_destroy(picture);
    }
}

static void check_part_of(const pxf_picture *whole, const pxf_picture *part, pxf_box asked)
{
    pxf_box got = part->region;
    int32_t shrink = part->shrink;
    CHECK(got.x <= asked.x && got.x + got.width >= asked.x + asked.width && got.y <= asked.y &&
              got.y + got.height >= asked.y + asked.height &&
              got.width < asked.width + 2 * shrink - 1 &&
              got.height < asked.height + 2 * shrink - 1,
          "the region is not about what was asked for");
    /* Where the stored image's last, partial pixel comes first, the others start a little early. */
    size_t left = (size_t)(got.x + shrink - 1) / shrink;
    size_t top = (size_t)(got.y + shrink - 1) / shrink;
    for (int32_t y = 0; y < part->shape.height; y++)
        if (!CHECK(memcmp(pxf_picture_row(part, y), pxf_picture_row(whole, top + y) + 3 * left,
                          3 * (size_t)part->shape.width) == 0,
                   "orientation %d, shrink %d: row %d of (%d, %d, %d, %d)", part->orientation,
                   shrink, y, got.x, got.y, got.width, got.height))
            return;
}

static void a_region_has_the_pixels_of_the_whole(void)
{
    if (skipped_for_want_of(PXF_FILE_JPEG))
        return;
    uint8_t file[2 * MAX_FILE];
    uint64_t seed = 2;
    for (int trial = 0; trial < 8 * 4; trial++) {
        size_t size = make_turned_jpeg(file, 1 + trial % 8);
        pxf_read_options options = pxf_read_defaults();
        options.max_shrink = (2 << trial / 8) - 1;
        pxf_picture *whole = NULL;
        if (!CHECK_OK(pxf_read_bytes(&whole, file, size, &options)))
            return;
        CHECK(whole->shrink == 1 << trial / 8 && whole->orientation == 1 + trial % 8, "trial %d",
              trial);
        for (int i = 0; i < 30; i++) {
            pxf_box *box = &options.region;
            box->x = (int32_t)(next_random(&seed) % whole->region.width);
            box->y = (int32_t)(next_random(&seed) % whole->region.height);
            box->width = 1 + (int32_t)(next_random(&seed) % (whole->region.width - box->x));
            box->height = 1 + (int32_t)(next_random(&seed) % (whole->region.height - box->y));
            pxf_picture *part = NULL;
            if (CHECK_OK(pxf_read_bytes(&part, file, size, &options)))
                check_part_of(whole, part, *box);
            pxf_picture_destroy(part);
        }
        pxf_picture_destroy(whole);
        options.region.width = 71;
        CHECK_REFUSED(pxf_read_bytes(&whole, file, size, &options), "leaves the");
    }
}

static void wrong_reads_are_refused(void)
{
    pxf_picture *picture = NULL;
    CHECK_REFUSED(pxf_read(NULL, "a.png", NULL), "picture is null");
    CHECK_REFUSED(pxf_read(&picture, NULL, NULL), "is null");
    CHECK_REFUSED(pxf_read(&picture, "absent.png", NULL), "absent.png: cannot open");
    CHECK_REFUSED(pxf_read(&picture, ".", NULL), "cannot read");
    CHECK_REFUSED(pxf_read(&picture, ".", &(pxf_read_options){0}), "pxf_read_defaults");

    struct {
        pxf_read_options known;
        int64_t later;
    } grown = {pxf_read_defaults(), 0};
    grown.known.struct_size = sizeof grown;
    CHECK_OK(pxf_read_bytes(&picture, BYTES("P1 1 1 0"), &grown.known));
    pxf_picture_destroy(picture);
    grown.known.flags = 1 << 20;
    CHECK_REFUSED(pxf_read_bytes(&picture, BYTES("P1 1 1 0"), &grown.known), "unknown bit");
    grown.later = 1;
    CHECK_REFUSED(pxf_read_bytes(&picture, BYTES("P1 1 1 0"), &grown.known), "does not have");
}

#define CHECK_UNWRITTEN(path, change, words)                     \
    do {                                                         \
        pxf_batch image = noise_image(3, PXF_U8);                \
        pxf_write_options options = pxf_write_defaults();        \
        (change);                                                \
        CHECK_REFUSED(pxf_write(path, &image, &options), words); \
    } while (0)

static void wrong_writes_are_refused_and_leave_nothing(void)
{
    if (skipped_for_want_of(PXF_FILE_JPEG) || skipped_for_want_of(PXF_FILE_PNG))
        return;
    static uint8_t long_row[70000];
    CHECK_UNWRITTEN("a.png", image.count = 2, "holds one image");
    CHECK_UNWRITTEN("a.npy", image.count = 0, "empty");
    CHECK_UNWRITTEN("a.npy", image.count = -1, "negative");
    CHECK_UNWRITTEN("a.png", image.struct_size = 0, "pxf_tensor");
    CHECK_UNWRITTEN("a.png", image.first.width = -1, "-1x7");
    CHECK_UNWRITTEN("a.png", image.first.planes[0].data = NULL, "null");
    CHECK_UNWRITTEN("a.png", image.first.planes[0].row_stride = 38, "row_stride 38");
    CHECK_UNWRITTEN("a.png", image.first.planes[0].row_stride = INT64_MAX, "overflow");
    CHECK_UNWRITTEN("a.png", image.first.pixel_stride = 4, "dense");
    CHECK_UNWRITTEN("a.png", image.layout = PXF_CHW, "planes");
    CHECK_UNWRITTEN("a.npy", image.layout = PXF_NV12, "hwc or chw");
    CHECK_UNWRITTEN("a.png", image.color = PXF_COLOR_BGR, "bgr");
    CHECK_UNWRITTEN("a.png", image.dtype = PXF_F32, "f32");
    CHECK_UNWRITTEN("a.jpg", image.dtype = PXF_U16, "u16");
    CHECK_UNWRITTEN("a.npy", image.dtype = PXF_BF16, "bf16");
    CHECK_UNWRITTEN("a.pnm", image.channels = 4, "4 channels");
    CHECK_UNWRITTEN("a.jpg", options.quality = 0, "quality");
    CHECK_UNWRITTEN("a.gif", options.quality = 1, "unknown");
    CHECK_UNWRITTEN("absent/a", options.format = PXF_FILE_PNG, "absent/a: cannot create");
    CHECK_UNWRITTEN("a.jpg", image = pxf_tensor(long_row, 1, 70000, 1, 1, PXF_U8, PXF_HWC),
                    "65500");
    CHECK_UNWRITTEN("pipe.png", mkfifo("pipe.png", 0600), "not a plain file");
    unlink("pipe.png");
    CHECK(files_here() == 0, "%d files were left", files_here());
}

static void a_tensor_appears_only_when_finished(void)
{
    const pxf_shape shape = {2, 1, 3, PXF_U8, PXF_CHW, PXF_COLOR_ANY};
    const pxf_image uneven[] = {pxf_image_at(noise, 2, 1, 0), pxf_image_at(noise, 1, 2, 0)};
    pxf_batch refused = pxf_image_list(uneven, 2, 3, PXF_U8, PXF_CHW);
    pxf_batch spaced = pxf_tensor("abcdef..ghijkl", 2, 2, 1, 3, PXF_U8, PXF_CHW);
    spaced.image_stride = 8;

    pxf_npy_writer *writer = NULL;
    CHECK_OK(pxf_npy_create(&writer, "a.npy", &shape));
    pxf_npy_discard(writer);
    CHECK(files_here() == 0, "a discarded file was left");

    CHECK_OK(pxf_npy_create(&writer, "a.npy", &shape));
    CHECK_OK(pxf_npy_append(writer, &spaced));
    CHECK_REFUSED(pxf_npy_append(writer, &refused), "image 1 is 1x2x3");
    CHECK_OK(pxf_npy_append(writer, &spaced));
    CHECK(access("a.npy", F_OK) != 0, "the file appeared early");
    CHECK_OK(pxf_npy_finish(writer));

    uint8_t bytes[MAX_FILE + 1] = {0};
    take_file("a.npy", bytes);
    CHECK(strstr((char *)bytes + 10, "'shape': (4, 3, 1, 2)"), "%s", bytes + 10);
    CHECK(strcmp((char *)bytes + 128, "abcdefghijklabcdefghijkl") == 0, "%s", bytes + 128);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {
        TEST(lossless_formats_keep_bottom_up_rows),
        TEST(a_file_cut_or_changed_anywhere_is_survived),
        TEST(pnm_as_people_write_it),
        TEST(a_wrong_file_is_refused_with_its_cause),
        TEST(damaged_exif_means_upright),
        TEST(flags_choose_the_header_or_the_stored_rows),
        TEST(a_region_has_the_pixels_of_the_whole),
        TEST(wrong_reads_are_refused),
        TEST(wrong_writes_are_refused_and_leave_nothing),
        TEST(a_tensor_appears_only_when_finished),
    };
    char folder[] = "/tmp/pixfuse-io-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return 1;
    }
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)next_random(&seed);
    int status = run_tests(tests, COUNT_OF(tests), argc, argv);
    rmdir(folder);
    return status;
}
