#include "tools/prof-comm/steps/step_db.h"

#include "common/analysis/steps.h"
#include "common/stream/device_states.h"
#include "tools/prof-comm/output/formats.h"
#include "tools/prof-comm/steps/link_picks.h"

struct step_db step_db_new(const struct prologue *prologue)
{
    return (struct step_db){
        .prologue = prologue, .groups = step_groups_new(prologue, SPAN_TASKS), .devices = MAP_OF(bool)};
}

static void add_to_step(struct step_db *db, size_t step, const struct record *record)
{
    const struct timed *work = &record->timed;
    bool is_collective = record->type == RECORD_COMM_OP;
    struct step_times *times = step_times_of(&db->times, work->device, step);
    step_times_add_work(times, work, is_collective);
    if (is_collective && is_bubble(record->comm_op.name))
        step_times_count(times, &times->bubble_ns, work->start_ns, work->start_ns + work->duration_ns);
}

/* Where spans overlap, work counts for each step in which it starts. */
void step_db_add_work(struct step_db *db, const struct record *record)
{
    if (record->type == RECORD_TASK && !record->task.is_operator)
        return;
    state_of_device_or_die(&db->devices, record->timed.device, TOO_MANY_TASK_DEVICES);
    const struct step_spans *spans = &db->groups.spans;
    if (!spans->count)
        add_to_step(db, 0, record);
    int64_t start_ns = record->timed.start_ns;
    for (const struct step_span *span = step_span_at(spans, start_ns, END_EXCLUDED); span;
         span = step_span_after(spans, span, start_ns, END_EXCLUDED))
        add_to_step(db, (size_t)(span - spans->items), record);
}

static void write_step_row(const struct step_db *db, struct db_table *table, uint32_t device, size_t index)
{
    static const struct step_times nothing;
    const struct step_times *times = map_find(&db->times, device, index);
    const struct profiler_step *step = step_groups_step(&db->groups, index);
    int64_t columns[STEP_TIME_COLUMNS];
    size_t known = step_times_columns(times ? times : &nothing, db->prologue, step, columns);
    db_integer(table, device);
    if (step)
        db_text(table, step->id);
    else
        db_null(table);
    for (size_t i = 0; i < STEP_TIME_COLUMNS; i++)
        if (i < known)
            db_real(table, (double)columns[i] / 1000);
        else
            db_null(table);
    db_end_row(table);
}

void write_step_trace_time(const struct step_db *db, struct database *database)
{
    struct db_table *table = database_table(
        database, "StepTraceTime",
        "deviceId INTEGER, step TEXT, computing NUMERIC, communication_not_overlapped NUMERIC, "
        "overlapped NUMERIC, communication NUMERIC, free NUMERIC, stage NUMERIC, bubble NUMERIC, "
        "communication_not_overlapped_and_exclude_receive NUMERIC, preparing NUMERIC");
    db_require(table);
    for (size_t i = 0; i < db->devices.count; i++)
        for (size_t step = 0; step < step_groups_count(&db->groups); step++)
            write_step_row(db, table, (uint32_t)map_key_at(&db->devices, i)[0], step);
}

static void write_class(struct step_groups *groups, const struct analyzer_tables *tables, uint32_t device,
                        size_t step, enum op_class class)
{
    struct link_picks *picks = link_picks_new();
    for (struct analysis *analysis; (analysis = step_groups_take(groups, device, step, class));) {
        if (tables->time)
            write_time_and_bandwidth_rows(tables, analysis);
        if (tables->matrix)
            link_picks_add(picks, analysis);
    }
    for (const struct link_pick *pick; (pick = link_picks_next(picks));)
        write_matrix_row(tables, pick->title, pick->group, &pick->pair, pick->op_name ? pick->op_name : "");
    link_picks_free(picks);
}

void write_step_operators(struct step_db *db, uint32_t device, struct database *database,
                          const struct file_options *options)
{
    struct analyzer_tables tables =
        create_analyzer_tables(database, options->communication, options->matrix, true);
    struct arena arena = {0};
    for (size_t step; step_groups_next_step(&db->groups, device, &step); arena_clear(&arena)) {
        tables.step = step_groups_label(&db->groups, step, &arena)->bytes;
        for (enum op_class class = 0; class < CLASS_COUNT; class ++) {
            tables.class = class_names[class];
            write_class(&db->groups, &tables, device, step, class);
        }
    }
    arena_free(&arena);
}

void step_db_free(struct step_db *db)
{
    step_groups_free(&db->groups);
    map_free(&db->times);
    map_free(&db->devices);
}
