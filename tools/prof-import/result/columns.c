#include "tools/prof-import/result/columns.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

enum { NAME_LIMIT = 128 };

/* The first pattern that matches a name holds. A scale of 0.001 keeps times in picoseconds. */
static const struct metric_kind {
    const char *pattern, *unit;
    enum formula formula;
    double scale;
} kinds[] = {
    {"*total_time", "(us)", FORMULA_TIME, 1e-3},
    {"*total_cycles", "", FORMULA_CYCLES, 1},
    {"cube_utilization", "(%)", FORMULA_UTILIZATION, 1e-9},
    {"*_time", "(us)", FORMULA_PIPE_TIME, 1e-3},
    {"*_ratio", "", FORMULA_RATIO, 1e-9},
    {"*_rate", "", FORMULA_QUOTIENT, 1e-9},
    {"*_bw?(_*)", "(GB/s)", FORMULA_BANDWIDTH, 1e-9},
    {"*_datas", "(KB)", FORMULA_SUM, 1e-3},
    {"@(*_fops|*_hit|*_miss*|*_victim|?(ai?_)r+([0-9a-f]))", "", FORMULA_COUNT, 1},
    {"*", "", FORMULA_QUOTIENT, 1e-6},
};

/* Some releases add "_extra" to the names of the cube's pipes. */
static char *plain_name(const char *name)
{
    char *plain = xasprintf("%.*s", NAME_LIMIT, name);
    char *extra = strstr(plain, "_extra");
    if (extra && !extra[strlen("_extra")])
        *extra = '\0';
    return plain;
}

struct column column_named(struct text_pool *texts, const char *name)
{
    char *plain = plain_name(name);
    const char *stored = strcmp(plain, "aicore_time") == 0 ? "aic_total_time"
                         : strcmp(plain, "aiv_time") == 0  ? "aiv_total_time"
                                                           : plain;
    const struct metric_kind *kind = kinds;
    while (fnmatch(kind->pattern, stored, FNM_EXTMATCH) != 0)
        kind++;
    struct record record;
    record_init(&record, RECORD_COLUMN);
    struct column *column = &record.column;
    column->vector = strncmp(stored, "aiv_", strlen("aiv_")) == 0;
    column->name = kind->formula == FORMULA_UTILIZATION ? &empty_text : text_intern_string(texts, stored);
    const char *heading = kind->formula != FORMULA_TIME ? stored
                          : column->vector              ? "aiv_time"
                                                        : "aicore_time";
    column->heading = text_format(&texts->arena, "%s%s", heading, kind->unit);
    column->formula = kind->formula;
    column->scale = kind->scale;
    column->is_given = true;
    free(plain);
    return *column;
}

int64_t column_given(const struct column *column, double value)
{
    double units = value / column->scale;
    return fabs(units) < (double)TIME_LIMIT ? llrint(units) : 0;
}

void set_counters(struct task *task, const struct prologue *prologue, const int64_t *given)
{
    task->has_counters = true;
    task->given = (struct numbers){given, prologue->columns.count};
    for (size_t i = 0; i < prologue->columns.count; i++) {
        const struct column *column = &prologue->columns.items[i];
        struct counters *counters = column->vector ? &task->vector : &task->cube;
        if (column->formula == FORMULA_TIME)
            counters->time_ps = (uint64_t)MAX(given[i], 0);
        else if (column->formula == FORMULA_CYCLES)
            counters->cycles = (uint64_t)MAX(given[i], 0);
    }
}
