#include "tools/prof-timeline/fit/thin.h"

#include <stdlib.h>

#include "common/base/files.h"
#include "common/base/heap.h"

enum { NOTE_BATCH = 256 };

/* Short neighbours, on their way to become one slice. */
struct run {
    struct merged_slice slice; /* its count is 0 if there is no run */
    uint64_t offset;
    int64_t cell_end_ns, parent_end_ns;
    int64_t chief_ns;
};

/* How long the outermost slices of one name last in a run. */
struct share {
    uint64_t run_number;
    uint32_t name;
    int64_t ns;
};

/* The points of a counter in one cell. */
struct cell {
    uint32_t value_count; /* 0 if there is no cell */
    int64_t end_ns;
    struct note least[COUNTER_VALUE_LIMIT], greatest[COUNTER_VALUE_LIMIT], last;
};

struct pass {
    struct notes *notes;
    struct outcome outcome; /* without pieces if only its size is wanted */

    uint32_t lane;
    ARRAY(int64_t) open_ends; /* a heap of the ends of the lane's copied slices */
    struct run run;
    struct share *shares; /* by the remainder of the name's number */
    struct cell cell;
};

static void copy(struct pass *pass, const struct note *note)
{
    pass->outcome.size += note->size;
    if (pass->outcome.pieces)
        sorter_add(pass->outcome.pieces, note->offset, note->size, sizeof(struct piece));
}

static int64_t end_of_cell(const struct pass *pass, int64_t time_ns)
{
    uint64_t width = pass->outcome.grain.cell_ns;
    return (int64_t)MIN(((uint64_t)time_ns / width + 1) * width, INT64_MAX);
}

/* Slices. */

static void end_run(struct pass *pass)
{
    struct merged_slice *slice = &pass->run.slice;
    if (!slice->count)
        return;
    pass->outcome.size += merged_size(pass->notes, slice);
    pass->outcome.merged_slices++;
    if (pass->outcome.pieces) {
        /* It sorts before a copy with the same offset: it was drawn earlier, and its text was dropped. */
        struct piece *piece =
            sorter_add(pass->outcome.pieces, pass->run.offset, 0, sizeof *piece + sizeof *slice);
        *piece->merged = *slice;
    }
    slice->count = 0;
}

static bool is_earlier(const void *a, const void *b)
{
    return *(const int64_t *)a < *(const int64_t *)b;
}

/* Returns the first end of a copied slice after that time. */
static int64_t next_open_end(struct pass *pass, int64_t time_ns)
{
    while (pass->open_ends.count && pass->open_ends.items[0] <= time_ns)
        HEAP_DROP(pass->open_ends, is_earlier);
    return pass->open_ends.count ? pass->open_ends.items[0] : INT64_MAX;
}

static int64_t end_of_slice(const struct note *slice)
{
    return slice->start_ns + MIN(slice->duration_ns, INT64_MAX - slice->start_ns);
}

static void copy_slice(struct pass *pass, const struct note *slice)
{
    struct run *run = &pass->run;
    if (run->slice.count && run->slice.end_ns > slice->start_ns) { /* they overlap without nesting */
        run->slice.busy_ns -= run->slice.end_ns - slice->start_ns;
        run->slice.end_ns = slice->start_ns;
    }
    end_run(pass);
    int64_t end_ns = end_of_slice(slice);
    next_open_end(pass, slice->start_ns);
    HEAP_PUSH(pass->open_ends, &end_ns, is_earlier);
    pass->outcome.copied_slices++;
    copy(pass, slice);
}

static void credit_name(struct pass *pass, uint32_t name, int64_t ns)
{
    struct share *share = &pass->shares[name % RECENT_NAME_LIMIT];
    uint64_t run_number = pass->outcome.merged_slices + 1;
    if (share->run_number != run_number || share->name != name)
        *share = (struct share){run_number, name, 0};
    share->ns += ns;
    if (share->ns > pass->run.chief_ns) {
        pass->run.slice.chief = name;
        pass->run.chief_ns = share->ns;
    }
}

static void merge_slice(struct pass *pass, const struct note *slice)
{
    struct run *run = &pass->run;
    int64_t start_ns = slice->start_ns;
    if (start_ns >= run->slice.end_ns && (start_ns >= run->cell_end_ns || start_ns >= run->parent_end_ns))
        end_run(pass);
    if (!run->slice.count)
        *run = (struct run){
            .slice = {.start_ns = start_ns, .end_ns = start_ns, .lane = slice->lane, .chief = slice->name},
            .offset = slice->offset,
            .cell_end_ns = end_of_cell(pass, start_ns),
            .parent_end_ns = next_open_end(pass, start_ns)};
    run->slice.count++;
    pass->outcome.longest_merged_ns = MAX(pass->outcome.longest_merged_ns, slice->duration_ns);
    int64_t end_ns = MIN(end_of_slice(slice), run->parent_end_ns);
    if (end_ns <= run->slice.end_ns)
        return;
    int64_t added_ns = end_ns - MAX(start_ns, run->slice.end_ns);
    run->slice.end_ns = end_ns;
    run->slice.busy_ns += added_ns;
    credit_name(pass, slice->name, added_ns);
}

static void begin_lane(struct pass *pass, uint32_t lane)
{
    end_run(pass);
    pass->lane = lane;
    pass->open_ends.count = 0;
}

static void add_slice(struct pass *pass, const struct note *slice)
{
    if (slice->lane != pass->lane)
        begin_lane(pass, slice->lane);
    if (slice_weight(slice->start_ns, slice->duration_ns) >= pass->outcome.grain.weight)
        copy_slice(pass, slice);
    else
        merge_slice(pass, slice);
}

/* Counters. A viewer holds a value until the next point, so without a cell's last its peak would seem to
 * stay. */

static void end_cell(struct pass *pass)
{
    struct cell *cell = &pass->cell;
    const struct note *chosen[2 * COUNTER_VALUE_LIMIT + 1];
    size_t count = 0;
    for (uint32_t i = 0; i < cell->value_count; i++) {
        chosen[count++] = &cell->least[i];
        chosen[count++] = &cell->greatest[i];
    }
    if (count)
        chosen[count++] = &cell->last;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (chosen[first]->offset != chosen[i]->offset)
            first++;
        if (first == i) {
            pass->outcome.points++;
            copy(pass, chosen[i]);
        }
    }
    cell->value_count = 0;
}

static void add_value(struct pass *pass, const struct note *note)
{
    struct cell *cell = &pass->cell;
    uint32_t place = note->name;
    if (note->lane != cell->last.lane || note->start_ns >= cell->end_ns)
        end_cell(pass);
    if (!cell->value_count)
        cell->end_ns = end_of_cell(pass, note->start_ns);
    bool is_first = place == cell->value_count;
    if (is_first || note->value < cell->least[place].value)
        cell->least[place] = *note;
    if (is_first || note->value > cell->greatest[place].value)
        cell->greatest[place] = *note;
    cell->value_count += is_first;
    cell->last = *note;
}

static void add_note(struct pass *pass, const struct note *note)
{
    if (note->kind == NOTE_SLICE) {
        add_slice(pass, note);
    } else if (note->kind == NOTE_VALUE) {
        add_value(pass, note);
    } else if (note->weight >= pass->outcome.grain.weight) {
        pass->outcome.arrow_ends += note->kind == NOTE_ARROW;
        copy(pass, note);
    }
}

static struct outcome run_pass(struct pass pass, unsigned stride, uint64_t enough)
{
    const struct notes *notes = pass.notes;
    struct note batch[NOTE_BATCH];
    pass.lane = UINT32_MAX;
    pass.shares = xcalloc(RECENT_NAME_LIMIT, sizeof *pass.shares);
    for (uint64_t first = 0; first < notes->count && pass.outcome.size <= enough;
         first += (uint64_t)stride * NOTE_BATCH) {
        size_t count = MIN(notes->count - first, NOTE_BATCH);
        read_all_at(notes->file->fd, batch, count * sizeof *batch, (off_t)(first * sizeof *batch),
                    scratch_name);
        for (size_t i = 0; i < count; i++)
            add_note(&pass, &batch[i]);
        /* A sample must not count what only its gaps would end, or wide cells would seem to save nothing. */
        if (stride > 1) {
            pass.run.slice.count = 0;
            pass.cell.value_count = 0;
        }
    }
    end_run(&pass);
    end_cell(&pass);
    free(pass.open_ends.items);
    free(pass.shares);
    return pass.outcome;
}

uint64_t thinned_size(struct notes *notes, struct grain grain, unsigned stride, uint64_t enough)
{
    return run_pass((struct pass){.notes = notes, .outcome.grain = grain}, stride, enough).size;
}

struct outcome thin(struct notes *notes, struct grain grain)
{
    return run_pass((struct pass){.notes = notes, .outcome = {.grain = grain, .pieces = sorter_new(0)}}, 1,
                    UINT64_MAX);
}
