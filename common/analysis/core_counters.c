#include "common/analysis/core_counters.h"

#include <math.h>
#include <stdlib.h>

enum { COUNTER_LIMIT = 16 }; /* no chip has more than ten */

/* Only the counters whose weight is not zero are listed. */
struct weighted_sum {
    unsigned count;
    uint8_t counters[COUNTER_LIMIT];
    double weights[COUNTER_LIMIT];
};

struct planned_column {
    uint32_t formula;
    bool vector, is_given;
    double scale;
    struct weighted_sum weights, divisor, other_divisor;
};

/* What one kind of core, cube or vector, counted during a task. */
struct core_counts {
    double cycles, time_ns, values[COUNTER_LIMIT];
};

struct counter_plan {
    const struct prologue *prologue;
    struct planned_column *columns;
    double *values;
};

static struct weighted_sum plan_sum(const struct numbers *weights)
{
    struct weighted_sum sum = {0};
    for (size_t i = 0; i < weights->count && i < COUNTER_LIMIT; i++) {
        if (weights->values[i]) {
            sum.counters[sum.count] = (uint8_t)i;
            sum.weights[sum.count++] = (double)weights->values[i];
        }
    }
    return sum;
}

struct counter_plan *counter_plan_new(const struct prologue *prologue)
{
    size_t count = prologue->columns.count;
    struct counter_plan *plan = xmalloc(sizeof *plan);
    *plan = (struct counter_plan){prologue, xcalloc(count, sizeof *plan->columns),
                                  xcalloc(count, sizeof *plan->values)};
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &prologue->columns.items[i];
        plan->columns[i] = (struct planned_column){column->formula,
                                                   column->vector,
                                                   column->is_given,
                                                   column->scale,
                                                   plan_sum(&column->weights),
                                                   plan_sum(&column->divisor),
                                                   plan_sum(&column->other_divisor)};
    }
    return plan;
}

static inline double total(const struct weighted_sum *sum, const struct core_counts *counts)
{
    double value = 0;
    for (unsigned i = 0; i < sum->count; i++)
        value += sum->weights[i] * counts->values[sum->counters[i]];
    return value;
}

static inline double ratio(double dividend, double divisor)
{
    return divisor == 0 ? 0 : dividend / divisor;
}

static double evaluate(const struct counter_plan *plan, const struct planned_column *column,
                       const struct core_counts *counts, const struct task *task)
{
    const struct device *device;
    double sum = total(&column->weights, counts);
    switch (column->formula) {
    case FORMULA_TIME:
        return counts->time_ns;
    case FORMULA_CYCLES:
        return counts->cycles;
    case FORMULA_RATIO:
        return ratio(sum, counts->cycles);
    case FORMULA_PIPE_TIME:
        return ratio(sum, counts->cycles) * counts->time_ns;
    case FORMULA_QUOTIENT:
        return ratio(sum, MAX(total(&column->divisor, counts), total(&column->other_divisor, counts)));
    case FORMULA_SUM:
        return sum * column->scale;
    case FORMULA_COUNT:
        return sum;
    case FORMULA_BANDWIDTH:
        device = prologue_device(plan->prologue, task->device);
        return device ? ratio(sum * column->scale * device->core_mhz * 1e6, counts->cycles) : 0;
    case FORMULA_UTILIZATION:
        device = prologue_device(plan->prologue, task->device);
        return device ? ratio(1e5 * counts->cycles,
                              device->core_mhz * device->cube_cores * (double)task->duration_ns)
                      : 0;
    default:
        return 0;
    }
}

/* Returns false if nothing was counted. Most kernels leave one of the two kinds of core idle. */
static bool load_counts(struct core_counts *counts, const struct counters *counters)
{
    if (!counters->cycles && !counters->time_ps && !counters->values.count)
        return false;
    *counts =
        (struct core_counts){.cycles = (double)counters->cycles, .time_ns = (double)counters->time_ps / 1000};
    for (size_t i = 0, count = MIN(counters->values.count, COUNTER_LIMIT); i < count; i++)
        counts->values[i] = (double)(uint64_t)counters->values.values[i];
    return true;
}

const double *counter_plan_evaluate(struct counter_plan *plan, const struct task *task)
{
    struct core_counts counts[2];
    bool active[2] = {load_counts(&counts[0], &task->cube), load_counts(&counts[1], &task->vector)};
    size_t count = plan->prologue->columns.count;
    memset(plan->values, 0, count * sizeof *plan->values);
    for (size_t i = 0; i < count; i++) {
        const struct planned_column *column = &plan->columns[i];
        if (column->is_given ? i >= task->given.count : !active[column->vector])
            continue;
        double value = column->is_given ? column->scale * (double)task->given.values[i]
                                        : evaluate(plan, column, &counts[column->vector], task);
        if (isfinite(value))
            plan->values[i] = value;
    }
    return plan->values;
}

void counter_plan_free(struct counter_plan *plan)
{
    if (!plan)
        return;
    free(plan->columns);
    free(plan->values);
    free(plan);
}
