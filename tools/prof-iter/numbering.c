#include "tools/prof-iter/numbering.h"

#include "common/stream/record_sort.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-iter/catalog.h"

/* The major key is its start. */
struct step {
    struct sort_key key;
    int64_t end_ns;
    uint32_t device, number;
};

struct numbering {
    struct sorter *coming; /* struct step */
    struct map current;    /* struct step, by device */
};

static void add_iteration(struct sorter *iterations, const struct record *record)
{
    sorter_add_record(iterations, (uint64_t)(record->iteration.start_ns + record->iteration.duration_ns), 0,
                      record);
}

static void add_step(const struct catalog_entry *entry, struct sorter *iterations, struct sorter *coming)
{
    struct record record;
    record_init(&record, RECORD_ITERATION);
    record.iteration.start_ns = entry->start_ns;
    record.iteration.duration_ns = entry->duration_ns;
    record.iteration.device = entry->device;
    record.iteration.number = entry->number;
    record.iteration.previous_end_ns = entry->number > 1 ? entry->start_ns : 0;
    add_iteration(iterations, &record);

    struct step *step = sorter_add(coming, (uint64_t)entry->start_ns, 0, sizeof *step);
    step->end_ns = entry->start_ns + entry->duration_ns;
    step->device = entry->device;
    step->number = entry->number;
}

static uint32_t step_at(struct numbering *numbering, const struct timed *work)
{
    for (const struct step *next;
         (next = sorter_peek(numbering->coming)) && (int64_t)next->key.major <= work->start_ns;
         sorter_drop(numbering->coming))
        *(struct step *)map_insert(&numbering->current, next->device, 0, NULL) = *next;
    const struct step *step = map_find(&numbering->current, work->device, 0);
    return step && work->start_ns <= step->end_ns ? step->number : NONE;
}

static void write_numbered(struct numbering *numbering, const struct record *record,
                           struct stream_writer *writer)
{
    if (record->type != RECORD_TASK && record->type != RECORD_COMM_OP && record->type != RECORD_COMM_TASK) {
        stream_write(writer, record);
        return;
    }
    struct record work = *record;
    struct origin *origin = work.type == RECORD_TASK      ? &work.task.origin
                            : work.type == RECORD_COMM_OP ? &work.comm_op.origin
                                                          : &work.comm_task.origin;
    origin->step = step_at(numbering, &work.timed);
    stream_write(writer, &work);
}

void number_steps(struct sorter *catalog, const struct prologue *prologue, struct stream_reader *reader,
                  struct stream_writer *writer)
{
    struct numbering numbering = {sorter_new(sizeof(struct step)), MAP_OF(struct step)};
    struct sorter *iterations = sorter_new(0);
    const struct record *record;

    for (const struct catalog_entry *entry; (entry = sorter_next(catalog));)
        add_step(entry, iterations, numbering.coming);
    sorter_rewind(catalog);
    while ((record = stream_next(reader)) && record->type == RECORD_ITERATION)
        if (record->iteration.model != NONE)
            add_iteration(iterations, record);

    stream_write_prologue(writer, prologue);
    write_sorted_records(iterations, writer);
    for (; record; record = stream_next(reader))
        write_numbered(&numbering, record, writer);
    sorter_free(numbering.coming);
    map_free(&numbering.current);
}
