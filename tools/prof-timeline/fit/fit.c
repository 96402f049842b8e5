#include "tools/prof-timeline/fit/fit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/files.h"
#include "tools/prof-timeline/fit/search.h"

enum {
    ACCOUNT_BYTES = 400, /* the most that write_account writes */
    WINDOW_BYTES = 64 << 10,
};

/*
 * The part of the draft's text that was read last. It only moves forward, so the text before it is discarded,
 * and the result takes over that room on the disk and in the page cache.
 */
struct window {
    uint64_t offset, size;
    char bytes[WINDOW_BYTES];
};

static void copy_text(const struct notes *notes, struct window *window, uint64_t offset, uint64_t size,
                      struct out *out)
{
    for (uint64_t part; size; offset += part, size -= part) {
        if (offset - window->offset >= window->size) {
            discard_behind(notes->text_fd, window->offset, offset);
            window->offset = offset;
            window->size = MIN(notes->text_size - offset, WINDOW_BYTES);
            read_all_at(notes->text_fd, window->bytes, window->size, (off_t)offset, scratch_name);
        }
        part = MIN(size, window->offset + window->size - offset);
        out_bytes(out, window->bytes + (offset - window->offset), part);
    }
}

/* The first event tells what the trace lacks, for whoever gets the file without the message. */
static void write_account(const struct notes *notes, const struct outcome *outcome, struct out *out)
{
    const uint64_t *lane = map_key_at(&notes->lanes, 0);
    out_format(out,
               "[\n{\"name\":\"fit\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"ph\":\"M\",\"args\":{"
               "\"plain size\":%" PRIu64 ",\"exact slices\":%" PRIu64 ",\"merged slices\":%" PRIu64
               ",\"dropped points\":%" PRIu64 ",\"dropped arrow ends\":%" PRIu64 ",\"longest merged(us)\":",
               lane[0], lane[1], notes->plain_size, outcome->copied_slices,
               notes->slice_count - outcome->copied_slices, notes->point_count - outcome->points,
               notes->arrow_end_count - outcome->arrow_ends);
    out_micros(out, outcome->longest_merged_ns);
    out_string(out, ",\"cell(us)\":");
    if (outcome->grain.cell_ns == CELL_LIMIT)
        out_string(out, "null");
    else
        out_micros(out, (int64_t)outcome->grain.cell_ns);
    out_string(out, "}}");
}

static void tell_what_was_merged(const struct notes *notes, const struct outcome *outcome, const char *name)
{
    warning("%s: to fit %" PRIu64 " bytes into %" PRIu64 ", merged %" PRIu64 " slices of up to %.3f us into "
            "%" PRIu64 "; kept %" PRIu64 " slices exactly, %" PRIu64 " of %" PRIu64 " counter points and "
            "%" PRIu64 " of %" PRIu64 " arrow ends; to zoom in, cut with prof-range or prof-iter",
            name, notes->plain_size, notes->limit, notes->slice_count - outcome->copied_slices,
            (double)outcome->longest_merged_ns / 1000, outcome->merged_slices, outcome->copied_slices,
            outcome->points, notes->point_count, outcome->arrow_ends, notes->arrow_end_count);
}

static _Noreturn void refuse_limit(struct notes *notes, const char *name)
{
    uint64_t least =
        MIN(thinned_size(notes, COARSEST_GRAIN, 1, UINT64_MAX) + ACCOUNT_BYTES, notes->plain_size);
    die("%s: %" PRIu64 " bytes cannot hold the tracks' names, a slice of each lane and the counters' peaks; "
        "give --fit %" PRIu64 "K or more, or draw fewer ranks or tracks",
        name, notes->limit, (least + 1023) / 1024);
}

static void write_thinned(struct notes *notes, struct window *window, struct out *out)
{
    struct outcome outcome;
    if (!thin_to_fit(notes, notes->limit - ACCOUNT_BYTES, &outcome))
        refuse_limit(notes, out->name);
    write_account(notes, &outcome, out);
    uint64_t expected_size = out_size(out) + outcome.size;
    for (const struct piece *piece; (piece = sorter_next(outcome.pieces));) {
        if (piece->key.minor == 0) {
            write_merged(notes, piece->merged, out);
        } else if (piece->key.major == 0) { /* the account has taken the opening bracket */
            out_char(out, ',');
            copy_text(notes, window, 1, piece->key.minor - 1, out);
        } else {
            copy_text(notes, window, piece->key.major, piece->key.minor, out);
        }
    }
    if (out_size(out) != expected_size) /* merged_size and write_merged disagree */
        abort();
    sorter_free(outcome.pieces);
    tell_what_was_merged(notes, &outcome, out->name);
}

void write_fitted(struct draft *draft, struct out *out)
{
    struct notes notes = draft_finish(draft);
    struct window *window = xcalloc(1, sizeof *window);
    if (notes.plain_size <= notes.limit)
        copy_text(&notes, window, 0, notes.text_size, out);
    else
        write_thinned(&notes, window, out);
    free(window);
    notes_free(&notes);
}
