/*
 * How the stencil kernel's rows come and go: a band at a time, with a team of threads to each row,
 * so that addresses, borders and misalignment are worked out once for several rows.
 */
#pragma once

#include "gpu/kernels/output.cuh"
#include "gpu/kernels/tile.cuh"

constexpr int RUN = FORM.run;
constexpr pxf_stencil_layout LAYOUT =
    pxf_lay_out_stencil(FORM.stencil, FORM.arithmetic, STEP_LANES, RUN, FORM.target);
constexpr int ROW_WORDS = LAYOUT.row_words;
constexpr int RING_ROWS = LAYOUT.ring_rows;
constexpr int BAND = FORM.stencil.band;
constexpr int TEAM = WARP / BAND;
constexpr int ASKS = (LAYOUT.row_runs + TEAM - 1) / TEAM;

/* Threads that are left over have a row of BAND or more. */
PXF_INLINE int row_in_band()
{
    return (int)((uint32_t)lane_index() / TEAM);
}

PXF_INLINE int place_in_team()
{
    return (int)((uint32_t)lane_index() % TEAM);
}

/* The step's input on its way to a ring. A band is asked for before the last one is filtered. */
struct row_feed {
    tile ring;
    span columns, real;
    span plain_rows, plain_runs; /* most rows need no border, and all of those have the same runs */
    /* Of the row that this thread has asked for. */
    bool wanted, is_fill;
    place row;
    span runs;
    asked_run<SOURCE, TILE_RUN> asked[ASKS];

    PXF_METHOD row_feed(const job &j, tile ring, span columns) : ring(ring), columns(columns)
    {
        const pxf_axis *frame = j.geometry.before;
        real = intersection(columns, real_positions(FORM.before, frame[PXF_X]));
        plain_rows = intersection(real_positions(FORM.before, frame[PXF_Y]),
                                  positions_of(frame[PXF_Y], {1, j.source.height - 1}));
        plain_runs = runs_of(j, 1);
        wanted = is_fill = false;
        row = {};
        runs = {};
    }

    PXF_METHOD span runs_of(const job &j, int source_row) const
    {
        return length_of(real) > 0 ? whole_runs(j, ring, real, source_row) : span{0, 0};
    }

    PXF_METHOD void find_row(const job &j, int y)
    {
        is_fill = false;
        if (holds(plain_rows, y)) {
            row = {pxf_axis_coordinate(j.geometry.before[PXF_Y], y), false};
            runs = plain_runs;
            return;
        }
        is_fill = is_border_fill(j, PXF_Y, y);
        row = locate(j, PXF_Y, fold_position(j, PXF_Y, y));
        runs = is_fill || row.in_padding ? span{0, 0} : runs_of(j, row.at);
    }

    PXF_METHOD int first_column(const job &j) const
    {
        return coordinates_of(j.geometry.before[PXF_X], {ring.left, ring.left + TILE_RUN}).begin;
    }

    /* A run that cannot be read gives way to one that can: loads behind branches wait in turn. */
    PXF_METHOD int offset_of(const job &j, int ask) const
    {
        int index = pxf_min(pxf_max(place_in_team() + ask * TEAM, runs.begin), runs.end - 1);
        return index * TILE_RUN * j.geometry.before[PXF_X].step;
    }

    PXF_METHOD void ask(const job &j, span rows)
    {
        wanted = row_in_band() < pxf_min(length_of(rows), BAND);
        runs = {};
        if (wanted)
            find_row(j, rows.begin + row_in_band());
        if (length_of(runs) <= 0)
            return;
        FOR_UNROLLED (int i = 0; i < ASKS; i++)
            ask_for_run(j.source, first_column(j), row.at, asked[i], offset_of(j, i));
    }

    PXF_METHOD void take_runs(const job &j, uint32_t *words) const
    {
        FOR_UNROLLED (int i = 0; i < ASKS; i++)
            if ((i + 1) * TEAM <= LAYOUT.row_runs || place_in_team() + i * TEAM < LAYOUT.row_runs)
                put_run_in_tile(j, take_run(asked[i]), first_column(j) + offset_of(j, i), row.at,
                                words, place_in_team() + i * TEAM);
    }

    /* What no run holds, over the rubbish that runs bring along from beyond the real columns. */
    PXF_METHOD void take_rest(const job &j, uint32_t *words) const
    {
        span done = intersection(
            real, {ring.left + runs.begin * TILE_RUN, ring.left + runs.end * TILE_RUN});
        int skipped = pxf_max(length_of(done), 0);
        FOR_ROLLED (int left = columns.begin + place_in_team(); left < columns.end - skipped;
                    left += TEAM) {
            int x = left < done.begin ? left : left + skipped;
            put_in_tile(words, x - ring.left,
                        is_fill || is_border_fill(j, PXF_X, x)
                            ? border_fill(j)
                            : input_at(j, locate(j, PXF_X, fold_position(j, PXF_X, x)), row));
        }
    }

    /* Puts the band that was asked for in the ring, from `slot` on. */
    PXF_METHOD void take(const job &j, int slot) const
    {
        uint32_t *words = ring.words + (slot + row_in_band()) * ROW_WORDS;
        if (length_of(runs) > 0)
            take_runs(j, words);
        sync_warp();
        if (wanted)
            take_rest(j, words);
    }
};

/* The results on their way to the target, through a buffer for each row of a band. */
struct row_drain {
    typedef raw_run<TARGET, RUN> run_t;
    typedef row_buffer<RUN * WARP> buffer_t;
    span columns; /* of the target */

    static PXF_METHOD bool goes_by_pixel(const job &j)
    {
        return format<TARGET>::STRIDED || j.geometry.after[PXF_X].step < 0;
    }

    static PXF_METHOD void put(int in_band, const run_t &run)
    {
        constexpr int GRANULE = granule_of(run_t::WORDS);
        char *to = row_buffer_at<RUN * WARP>(in_band).memory + 4 * run_t::WORDS * lane_index();
        FOR_UNROLLED (int p = 0; p < run_t::PLANES; p++) {
            FOR_UNROLLED (int k = 0; k < run_t::WORDS; k += GRANULE)
                store_chunk<GRANULE>(to + p * buffer_t::PLANE_BYTES + 4 * k, run.words[p] + k);
        }
    }

    PXF_METHOD void put(const job &j, int in_band, int y, const pixel v[RUN]) const
    {
        if (goes_by_pixel(j)) {
            store_runs_by_pixel<RUN>(j, columns, y, v, j.geometry.after[PXF_X].step < 0);
            return;
        }
        run_t run;
        FOR_UNROLLED (int k = 0; k < run_t::PLANES * run_t::WORDS; k++)
            run.words[k / run_t::WORDS][k % run_t::WORDS] =
                encode_word(v, k / run_t::WORDS, k % run_t::WORDS);
        put(in_band, run);
    }

    /* L2 is limited by its requests, so each store must cover as much of a row as it can. */
    static constexpr int LAST_CHUNK = buffer_t::PLANE_BYTES - 32;
    static constexpr int WRITERS = LAST_CHUNK < 8 * 16 ? 8 : BAND > 1 ? 16 : WARP;

    static PXF_METHOD void write_share(const char *from, char *to, int bytes)
    {
        constexpr int TURNS = LAST_CHUNK / (16 * WRITERS) + 1;
        int writer = lane_index() & (WRITERS - 1);
        int head = pxf_min((int)(-(uint64_t)to % 16), bytes);
        int body = (bytes - head) & ~15;
        char *aligned = kept(to + head + 16 * writer);
        FOR_UNROLLED (int i = 0; i < TURNS; i++) {
            int at = 16 * (writer + i * WRITERS);
            uint32_t words[4];
            skewed_words<4> asked;
            ask_for_words(from + pxf_min(at, LAST_CHUNK), head, asked);
            take_words(asked, words);
            if (at < body)
                store_chunk<4>(aligned + 16 * i * WRITERS, words);
        }
        FOR_ROLLED (int k = writer; k < bytes - body; k += WRITERS) {
            int at = k < head ? k : k + body;
            to[at] = from[at];
        }
    }

    /* The band's first row is the result's `top`, and those within `rows` have been put. */
    PXF_METHOD void flush(const job &j, int top, span rows) const
    {
        sync_warp();
        FOR_UNROLLED (int first = 0; first < BAND; first += WARP / WRITERS) {
            int r = first + (int)((uint32_t)lane_index() / WRITERS);
            if (goes_by_pixel(j) || r >= BAND || !holds(rows, top + r))
                continue;
            int y = position_of(j, PXF_Y, top + r);
            FOR_UNROLLED (int p = 0; p < run_t::PLANES; p++)
                write_share(row_buffer_at<RUN * WARP>(r).memory + p * buffer_t::PLANE_BYTES,
                            sample_address<TARGET>(j.target, columns.begin, y, p),
                            length_of(columns) * format<TARGET>::PIXEL_BYTES);
        }
    }
};
