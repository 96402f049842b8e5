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
    size_t index; /* among the prologue's */
    uint32_t formula;
    double scale;
    struct weighted_sum weights, divisor, other_divisor;
};

/* What one kind of core, cube or vector, counted during a task. */
struct core_counts {
    double cycles, time_ns, values[COUNTER_LIMIT];
};

typedef ARRAY(struct planned_column) column_list;

struct counter_plan {
    const struct prologue *prologue;
    column_list cube, vector, given;
    size_t counter_count; /* no sum has a weight for any later counter */
    double *values;
};

static struct weighted_sum plan_sum(struct counter_plan *plan, const struct numbers *weights)
{
    struct weighted_sum sum = {0};
    for (size_t i = 0; i < weights->count && i < COUNTER_LIMIT; i++) {
        if (weights->values[i]) {
            plan->counter_count = MAX(plan->counter_count, i + 1);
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
    *plan = (struct counter_plan){.prologue = prologue, .values = xcalloc(count, sizeof *plan->values)};
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &prologue->columns.items[i];
        column_list *list = column->is_given ? &plan->given : column->vector ? &plan->vector : &plan->cube;
        *ARRAY_PUSH(*list) = (struct planned_column){i,
                                                     column->formula,
                                                     column->scale,
                                                     plan_sum(plan, &column->weights),
                                                     plan_sum(plan, &column->divisor),
                                                     plan_sum(plan, &column->other_divisor)};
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

static void set_value(struct counter_plan *plan, const struct planned_column *column, double value)
{
    plan->values[column->index] = isfinite(value) ? value : 0;
}

/* Most kernels leave one of the two kinds of core idle, and its columns stay 0. */
static void evaluate_core(struct counter_plan *plan, const column_list *columns,
                          const struct counters *counters, const struct task *task)
{
    if (!counters->cycles && !counters->time_ps && !counters->values.count)
        return;
    struct core_counts counts;
    counts.cycles = (double)counters->cycles;
    counts.time_ns = (double)counters->time_ps / 1000;
    for (size_t i = 0; i < plan->counter_count; i++)
        counts.values[i] = i < counters->values.count ? (double)(uint64_t)counters->values.values[i] : 0;
    for (const struct planned_column *column = columns->items, *end = column + columns->count; column != end;
         column++)
        set_value(plan, column, evaluate(plan, column, &counts, task));
}

const double *counter_plan_evaluate(struct counter_plan *plan, const struct task *task)
{
    memset(plan->values, 0, plan->prologue->columns.count * sizeof *plan->values);
    evaluate_core(plan, &plan->cube, &task->cube, task);
    evaluate_core(plan, &plan->vector, &task->vector, task);
    for (size_t i = 0; i < plan->given.count; i++) {
        const struct planned_column *column = &plan->given.items[i];
        if (column->index < task->given.count)
            set_value(plan, column, column->scale * (double)task->given.values[column->index]);
    }
    return plan->values;
}

void counter_plan_free(struct counter_plan *plan)
{
    if (!plan)
        return;
    free(plan->cube.items);
    free(plan->vector.items);
    free(plan->given.items);
    free(plan->values);
    free(plan);
}
