/*
 * The inner loops, as a table of functions. portable/ defines what each one does, and every
 * instruction set gives the same bits. No pointer need be aligned, and unless a comment says
 * otherwise a slot touches only the `count` items that it is asked for.
 */
#ifndef PXF_CPU_SLOTS_H
#define PXF_CPU_SLOTS_H

#include "cpu/slots/bilateral.h"
#include "cpu/slots/canny.h"
#include "cpu/slots/demosaic.h"
#include "cpu/slots/detail.h"
#include "cpu/slots/jpeg.h"
#include "cpu/slots/measure.h"
#include "cpu/slots/roll.h"
#include "cpu/slots/shortcuts.h"
#include "cpu/slots/stages.h"
#include "cpu/slots/subsample.h"
#include "cpu/slots/warp.h"

enum {
    PXF_DTYPES = PXF_F32 + 1
};

/* For making a function of each, and for putting those in the table. */
/* clang-format off */
#define PXF_EACH_DTYPE(f) f(u8, PXF_U8) f(i8, PXF_I8) f(u16, PXF_U16) f(i16, PXF_I16) \
                          f(f16, PXF_F16) f(bf16, PXF_BF16) f(f32, PXF_F32)
#define PXF_EACH_WIDE_SUM(f) f(bytes, PXF_SUM_BYTES) f(words, PXF_SUM_WORDS) \
                             f(pillow, PXF_SUM_PILLOW) f(floats, PXF_SUM_FLOATS)
/* clang-format on */

enum {
    PXF_WINDOW = 16, /* the bytes that one shuffle chooses from */
    PXF_WIDE_WINDOW = 64,
    PXF_WINDOW_SUMS = 4,
    PXF_GROUP = 8, /* windows whose terms lie together */
    /* Windows: a sweep reads a multiple of this many, wherever its outputs end. */
    PXF_SWEEP_UNIT = 16,
    PXF_SWEEP_SLACK = 128 /* bytes after a row of words, or after twins, that a sweep may spoil */
};

/*
 * A filter along a row, for any number of channels. Each window slides over the row from its
 * offset, `advance` bytes at a step. At each step its shuffle picks the samples for four sums, a
 * pair or a float for each. Where a window makes one or two outputs, the sums share the taps
 * among them, and output i is the total of the sums whose index is i modulo `outputs`. A split
 * sum has eight sums to a window, and makes six or eight outputs in one or two steps.
 */
typedef struct pxf_sweep {
    const int32_t *offsets;
    const uint8_t *shuffles; /* [window][PXF_WINDOW]; the top bit gives a zero */
    const pxf_term *terms;   /* [group][step][part][window][sum] */
    int32_t outputs, steps, advance;
    bool wide;   /* each four windows share an offset, and choose from PXF_WIDE_WINDOW bytes */
    bool halved; /* of a split sum: each half of a window has an offset, and half of its outputs */
    pxf_finish finish;
    ptrdiff_t ahead; /* bytes to a row that will be swept soon, to prefetch */
    /* Bytes to a second row and to its results. Unless `out` is 0, a sweep that pxf_may_sweep_twins
     * does both. */
    struct {
        ptrdiff_t row, out;
    } twin;
} pxf_sweep;

/* Such sweeps make a resize's first direction, whose rows have slack. */
static inline bool pxf_may_sweep_twins(pxf_sum_kind kind, pxf_finish_kind finish)
{
    return finish == PXF_SHIFT_TO_WORD || kind == PXF_SUM_PILLOW;
}

/* Each of a row's windows is shuffled, and stored whole `bytes` after the one before it. */
typedef struct pxf_pick {
    const int32_t *offsets;
    const uint8_t *shuffles;
    int32_t bytes, windows;
    int32_t overlap; /* the last is stored so much earlier */
} pxf_pick;

/* Packed bytes or floats to planes of floats, through a clamp to bytes and an affine stage. */
typedef struct pxf_spread {
    pxf_dtype dtype;
    int32_t lanes;
    bool backwards, clamps;
    float a[PXF_MAX_LANES], b[PXF_MAX_LANES];
} pxf_spread;

/*
 * Any columns of a row of 4:2:0 bytes, through a matrix and a clamp to bytes, four to a window.
 * The tables go on to a multiple of PXF_YUV_UNIT pixels.
 */
typedef struct pxf_yuv {
    const uint8_t *luma;
    const uint8_t *chroma[2][2]; /* [upper or lower][U or V]; V is null where it is interleaved */
    int32_t quarters;            /* of the lower row */
    const int32_t *luma_offsets, *chroma_offsets;
    /* A dword to a pixel: its Y; two U and two V, as interleaved; and their quarters. */
    const uint8_t *luma_shuffles, *chroma_shuffles, *chroma_weights;
    const float *matrix;
    bool clamps;
    bool packs; /* the first plane takes whole pixels, and there are no others */
    ptrdiff_t luma_ahead, chroma_ahead; /* bytes to the rows to prefetch */
} pxf_yuv;

enum {
    PXF_YUV_UNIT = 16
};

typedef struct pxf_slots {
    void (*decode[PXF_DTYPES])(void *floats, const void *samples, size_t count);
    void (*encode[PXF_DTYPES])(void *samples, const void *floats, size_t count);
    /* Between packed pixels of 2 to 4 lanes and planes, for samples of `size` bytes. */
    void (*split)(uint8_t *const *planes, const uint8_t *pixels, int lanes, int size, size_t count);
    void (*merge)(uint8_t *pixels, const uint8_t *const *planes, int lanes, int size, size_t count);
    /* Pixels of any type and lanes, last first. */
    void (*reverse)(uint8_t *out, const uint8_t *in, int size, size_t count);

    /* Decode, affine stage and encode in one, where no result reaches 2^31. */
    void (*affine_bytes)(uint8_t *out, const uint8_t *in, float a, float b, size_t count);
    void (*spread)(uint8_t *const *planes, const uint8_t *pixels, const pxf_spread *spread,
                   size_t count);
    void (*look_up_bytes)(uint8_t *out, const uint8_t *in, const uint8_t table[PXF_LEVELS],
                          size_t count);
    /* A window reads 16 bytes of each row; 8 where U and V have a plane each. */
    void (*yuv)(uint8_t *const *planes, const pxf_yuv *yuv, size_t count);

    pxf_fir_slot *fir[PXF_SUM_KINDS];
    void (*sweep[PXF_SUM_KINDS])(void *out, const uint8_t *row, const pxf_sweep *sweep,
                                 size_t count);
    /* pxf_opencv_byte of two rows of words that have lost their four low bits already. */
    pxf_fir_slot *opencv_down;
    /* Adds the first row of bytes to the words that `out` holds, and takes the second away. */
    pxf_fir_slot *slide_words;
    /* Of 3, 5 or more rows, in 16 bits: (sum + bias) * (uint16_t)pair[0] >> (16 + shift). */
    pxf_fir_slot *mean_words;
    /* Writes the same to each of `copies` rows. */
    void (*pick)(uint8_t *out, ptrdiff_t stride, int32_t copies, const uint8_t *row,
                 const pxf_pick *pick);

    /* Of an odd number of rows: up to 255 of bytes. Floats are in IEEE 754's total order. */
    pxf_fir_slot *median_bytes, *median_floats;
    pxf_roll_slot *roll[PXF_ROLL_KINDS];

    pxf_bilateral_slots bilateral;
    pxf_canny_slots canny;
    pxf_demosaic_slots demosaic;
    pxf_jpeg_slots jpeg;
    pxf_measure_slots measure;
    pxf_shortcut_slots shortcuts;
    pxf_detail_slots detail;
    pxf_stage_slots stages;
    pxf_subsample_slots subsample;
    pxf_warp_slots warp;

    bool sweeps_wide;     /* whether a sweep may be given wide windows, and is quicker for it */
    bool prefetches_near; /* Intel's L2 follows several long rows by itself; AMD's does not */
    /*
     * Copies whole, aligned cache lines past the caches. A last call, with none, is a fence.
     * Null where the instruction set has no such stores.
     */
    void (*stream)(uint8_t *out, const uint8_t *in, size_t size);
} pxf_slots;

/* The instruction sets of this kind of processor. Each presumes those before it. */
typedef enum pxf_isa {
    PXF_ISA_C,
#ifdef __aarch64__
    PXF_ISA_NEON,
#else
    PXF_ISA_AVX2,
    PXF_ISA_AVX512,
#endif
    PXF_ISAS
} pxf_isa;

const char *pxf_isa_name(pxf_isa isa);
/* Every name, as a message lists them. */
const char *pxf_isa_choices(void);
/* The best that this build has and this processor runs. */
pxf_isa pxf_best_isa(void);
void pxf_slots_init(pxf_slots *slots, pxf_isa isa);

/* The families of slots. Each is a file in portable/, and one in vector/ for every set. */
/* clang-format off */
#define PXF_EACH_SLOT_FAMILY(f, set) \
    f(bilateral, set) f(canny, set) f(demosaic, set) f(detail, set) f(effects, set) \
    f(jpeg, set) f(layout, set) f(measure, set) f(median, set) f(roll, set) \
    f(shortcuts, set) f(stages, set) f(subsample, set) f(sums, set) f(warp, set)
#define PXF_DECLARE_SLOT_FAMILY(family, set) void pxf_fill_##family##_##set(pxf_slots *slots);
PXF_EACH_SLOT_FAMILY(PXF_DECLARE_SLOT_FAMILY, c)
PXF_EACH_SLOT_FAMILY(PXF_DECLARE_SLOT_FAMILY, avx2)
PXF_EACH_SLOT_FAMILY(PXF_DECLARE_SLOT_FAMILY, avx512)
PXF_EACH_SLOT_FAMILY(PXF_DECLARE_SLOT_FAMILY, neon)
/* clang-format on */

void pxf_split_portably(uint8_t *const *planes, const uint8_t *pixels, int lanes, int size,
                        size_t count);
void pxf_merge_portably(uint8_t *pixels, const uint8_t *const *planes, int lanes, int size,
                        size_t count);

/* Items of `size` bytes between any strides, which no vector helps with. */
void pxf_copy_strided(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in, ptrdiff_t in_stride,
                      int size, size_t count);

PXF_INLINE int pxf_sum_sample_size(pxf_sum_kind kind)
{
    return kind == PXF_SUM_FLOATS ? 4 : kind == PXF_SUM_WORDS ? 2 : 1;
}

PXF_INLINE int pxf_finish_size(pxf_finish_kind kind)
{
    return kind == PXF_SCALE_TO_FLOAT ? 4 : kind == PXF_SHIFT_TO_WORD ? 2 : 1;
}

/* The taps in one term, and the terms that those taps need. */
PXF_INLINE int pxf_term_taps(pxf_sum_kind kind)
{
    return kind == PXF_SUM_FLOATS ? 1 : 2;
}

PXF_INLINE int pxf_term_parts(pxf_sum_kind kind)
{
    return kind == PXF_SUM_PILLOW || kind == PXF_SUM_SPLIT ? 2 : 1;
}

PXF_INLINE int pxf_window_sums(pxf_sum_kind kind)
{
    return kind == PXF_SUM_SPLIT ? 2 * PXF_WINDOW_SUMS : PXF_WINDOW_SUMS;
}

/* The bytes that are read at each offset. Three outputs, which make a pixel, need only 8. */
PXF_INLINE int pxf_sweep_span(const pxf_sweep *sweep)
{
    return sweep->wide ? PXF_WIDE_WINDOW : PXF_WINDOW >> (sweep->halved && sweep->outputs == 6);
}

/* Moves a sweep's tables on by whole groups of windows. */
PXF_INLINE void pxf_sweep_skip(pxf_sweep *sweep, pxf_sum_kind kind, size_t windows)
{
    sweep->offsets += windows << sweep->halved;
    sweep->shuffles += windows * PXF_WINDOW;
    sweep->terms += windows * PXF_WINDOW_SUMS * sweep->steps * pxf_term_parts(kind);
}

#endif
