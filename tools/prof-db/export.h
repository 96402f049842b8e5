/* One database in the vendor's schema, and what each kind of record becomes in it. */
#ifndef PROF_DB_EXPORT_H
#define PROF_DB_EXPORT_H

#include "common/analysis/overlap.h"
#include "common/stream/stream.h"
#include "tools/prof-db/samples.h"
#include "tools/prof-db/strings.h"

enum table_id {
    TABLE_CALLS,
    TABLE_TASKS,
    TABLE_OPERATORS,
    TABLE_SCHEDULERS,
    TABLE_METRICS,
    TABLE_COPIES,
    TABLE_COMM_OPS,
    TABLE_COMM_TASKS,
    TABLE_MARKS,
    TABLE_MEMORY,
    TABLE_OVERLAP,
    TABLE_COUNT
};

struct export
{
    const struct prologue *prologue;
    struct database *database;
    struct strings *strings;
    struct db_table *tables[TABLE_COUNT];
    int64_t unknown_id; /* of "N/A" */

    struct samples *samples;
    struct overlap overlap;
    int64_t overlap_count, device_mark_count;

    /* tasks.c */
    struct metric_plan *plan;
    int64_t *metric_ids; /* of each column's name; -1 if it is not stored */
    struct sorter *copies;
};

/* Starts a staged file (common/base/files.h) for the capture, or for the part of it that the caller adds. */
struct export *export_new(const char *path, const struct prologue *prologue);
/* Takes timed records, in the stream's order. */
void export_add(struct export *export, const struct record *record);
/* Completes the file and frees the export. */
void export_finish(struct export *export);

/* The id of the text, or of "N/A" for an empty one. */
static inline int64_t known_text_id(struct export *export, struct text *text)
{
    return text->length > 0 ? text_id(export->strings, text) : export->unknown_id;
}

static inline int64_t connection_id(const struct origin *origin)
{
    return origin->connection ? (int64_t)origin->connection : -1;
}

/* description.c: the capture, and the constant tables. */
void write_description(struct database *database, const struct prologue *prologue);
/* Its id in ENUM_MEMCPY_OPERATION. */
int64_t copy_direction_id(const struct text *direction);

/* tasks.c */
void begin_tasks(struct export *export);
void write_task(struct export *export, const struct task *task);
void write_device_mark(struct export *export, const struct mark *mark);
void finish_tasks(struct export *export);

/* host.c */
void write_call(struct export *export, const struct api *call);
void write_mark(struct export *export, const struct mark *mark);
void write_memory(struct export *export, const struct memory *memory);
/* It joins an annotation's row in MSTX_EVENTS to its rows in TASK. */
int64_t mark_connection_id(const struct mark *mark);

/* collectives.c */
void write_comm_op(struct export *export, const struct comm_op *op);
void write_comm_task(struct export *export, const struct comm_task *task);

#endif
