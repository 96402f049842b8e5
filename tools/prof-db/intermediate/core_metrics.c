/* The vendor lays this table out in three ways, and scripts are written for one chip. */
#include "tools/prof-db/intermediate/core_metrics.h"

#include <stdlib.h>

#include "common/metrics/metrics.h"
#include "common/stream/chip_traits.h"
#include "tools/prof-db/intermediate/raw_clocks.h"

enum layout {
    LAYOUT_TWO_KINDS, /* platform 5, with cube and vector cores */
    LAYOUT_ONE_KIND,  /* platforms 1, 4 and 7 */
    LAYOUT_TIMED      /* platforms 15 and 16 */
};

/* The columns before and after the metrics. */
static const struct {
    const char *before, *after;
} layouts[] = {
    [LAYOUT_TWO_KINDS] =
        {"[task_id] INTEGER, [stream_id] INTEGER, [subtask_id] INTEGER, [batch_id] INTEGER, ", ""},
    [LAYOUT_ONE_KIND] = {"", "[task_id] INT, [stream_id] INT, [core_type] INT, [batch_id] INT, "},
    [LAYOUT_TIMED] = {"",
                      "[task_id] INT, [stream_id] INT, [subtask_id] INT, [task_type] INT, [start_time] INT, "
                      "[end_time] INT, [ffts_type] INT, [core_type] INT, [batch_id] INT, "},
};

enum { MOST_OTHER_COLUMNS = 9, METRIC_LIMIT = DB_COLUMN_LIMIT - MOST_OTHER_COLUMNS };

struct stored_metric {
    size_t index; /* among the prologue's columns */
    bool is_time, is_rounded;
};

struct core_metrics {
    const struct device *device;
    enum layout layout;
    bool has_batches; /* only LAYOUT_ONE_KIND asks */
    struct db_table *table;
    struct stored_metric stored[METRIC_LIMIT];
    size_t count;
};

static bool has_column(const struct prologue *prologue, const char *name)
{
    for (size_t i = 0; i < prologue->columns.count; i++)
        if (text_is(prologue->columns.items[i].name, name))
            return true;
    return false;
}

static enum layout choose_layout(const struct prologue *prologue)
{
    if (chip_traits_of(prologue->capture.chip).has_timed_metrics)
        return LAYOUT_TIMED;
    return has_column(prologue, "total_time") ? LAYOUT_ONE_KIND : LAYOUT_TWO_KINDS;
}

static bool reports_batches(const struct capture *capture)
{
    enum { FIRST_DRIVER_WITH_FLIPS = 0x072211 };
    return chip_traits_of(capture->chip).has_metric_batches &&
           strtoull(capture->driver_version->bytes, NULL, 10) >= FIRST_DRIVER_WITH_FLIPS;
}

/* The vendor marks two ratios of the one group that counts the cube's fixpipe on platform 5. */
static const char *name_suffix(const struct prologue *prologue, enum layout layout, const struct text *name)
{
    bool is_marked = layout == LAYOUT_TWO_KINDS && has_column(prologue, "aic_fixpipe_ratio") &&
                     (text_is(name, "aic_mac_ratio") || text_is(name, "aic_mte1_ratio"));
    return is_marked ? "_extra" : "";
}

/* A name comes from the stream and goes into SQL, so it must be a plain word. */
static bool is_word(const struct text *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return strspn(name->bytes, letters) == name->length;
}

/* Fills `stored`, and returns the definitions of all columns. */
static struct text *choose_columns(struct core_metrics *metrics, const struct prologue *prologue,
                                   struct arena *arena)
{
    const char *after = layouts[metrics->layout].after;
    struct text *list = text_format(arena, "%s", layouts[metrics->layout].before);
    for (size_t i = 0; i < prologue->columns.count; i++) {
        const struct column *column = &prologue->columns.items[i];
        if (column->name->length == 0)
            continue;
        if (metrics->count == METRIC_LIMIT) {
            warning("ai_core_metrics: has room for only the first %d metrics", METRIC_LIMIT);
            break;
        }
        if (!is_word(column->name)) {
            warning("ai_core_metrics: \"%.60s\" is no name for a column, and is left out",
                    column->name->bytes);
            continue;
        }
        const char *suffix = name_suffix(prologue, metrics->layout, column->name);
        const char *name = text_format(arena, "[%.200s%s]", column->name->bytes, suffix)->bytes;
        /* A capture may list one event twice, and a table cannot have two columns of one name. */
        if (strcasestr(list->bytes, name) || strcasestr(after, name))
            continue;
        metrics->stored[metrics->count++] = (struct stored_metric){
            .index = i,
            .is_time = column->formula == FORMULA_TIME || column->formula == FORMULA_PIPE_TIME,
            .is_rounded = column->formula == FORMULA_TIME && metrics->layout != LAYOUT_TWO_KINDS,
        };
        list = text_format(arena, "%s%s NUMERIC, ", list->bytes, name);
    }
    list = text_format(arena, "%s%s", list->bytes, after);
    return text_new(arena, list->bytes, list->length - strlen(", "));
}

struct core_metrics *core_metrics_new(struct database *database, const struct prologue *prologue,
                                      const struct device *device)
{
    struct core_metrics *metrics = xmalloc(sizeof *metrics);
    *metrics = (struct core_metrics){.device = device,
                                     .layout = choose_layout(prologue),
                                     .has_batches = reports_batches(&prologue->capture)};
    struct arena arena = {0};
    metrics->table =
        database_table(database, "ai_core_metrics", choose_columns(metrics, prologue, &arena)->bytes);
    arena_free(&arena);
    return metrics;
}

static void write_metrics(struct core_metrics *metrics, const double *counters)
{
    for (size_t i = 0; i < metrics->count; i++) {
        const struct stored_metric *stored = &metrics->stored[i];
        double value = stored->is_time ? counters[stored->index] / 1000 : counters[stored->index];
        db_real(metrics->table, stored->is_rounded ? round_decimals(value, 2) : value);
    }
}

static bool is_mainly_vector(const struct task *task)
{
    return task->cube.cycles == 0 || text_is(task->core, "MIX_AIV");
}

void core_metrics_add(struct core_metrics *metrics, const struct task *task, const double *counters)
{
    struct db_table *table = metrics->table;
    if (metrics->layout != LAYOUT_TWO_KINDS)
        write_metrics(metrics, counters);
    db_integer(table, task->id);
    db_integer(table, task->stream);
    switch (metrics->layout) {
    case LAYOUT_TWO_KINDS:
        db_integer(table, task->context);
        db_integer(table, task->batch);
        write_metrics(metrics, counters);
        break;
    case LAYOUT_ONE_KIND:
        db_integer(table, 0);
        db_integer(table, metrics->has_batches ? (int64_t)task->batch : -1);
        break;
    case LAYOUT_TIMED:
        db_integer(table, task->context);
        db_integer(table, 0);
        db_integer(table, monotonic_ns(metrics->device, task->start_ns));
        db_integer(table, monotonic_ns(metrics->device, task->start_ns + task->duration_ns));
        db_integer(table, 0);
        db_integer(table, is_mainly_vector(task));
        db_integer(table, task->batch);
        break;
    }
    db_end_row(table);
}
