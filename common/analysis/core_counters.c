#include "common/analysis/core_counters.h"

#include <math.h>
#include <stdlib.h>

enum { COUNTER_LIMIT = 16 }; /* no chip has more than ten */

/* A list of weights without its zeros. */
struct sum {
    unsigned count;
    uint8_t counters[COUNTER_LIMIT];
    double weights[COUNTER_LIMIT];
};

struct step {
    uint32_t formula;
    bool vector;
    double scale;
    struct sum weights, divisor, other_divisor;
};

struct side {
    double cycles, time_ns, values[COUNTER_LIMIT];
};

struct metric_plan {
    const struct prologue *prologue;
    struct step *steps;
    double *values;
};

static struct sum plan_sum(const struct numbers *weights)
{
    struct sum sum = {0};
    for (size_t i = 0; i < weights->count && i < COUNTER_LIMIT; i++) {
        if (weights->values[i]) {
            sum.counters[sum.count] = (uint8_t)i;
            sum.weights[sum.count++] = (double)weights->values[i];
        }
    }
    return sum;
}

struct metric_plan *metric_plan_new(const struct prologue *prologue)
{
    size_t count = prologue->columns.count;
    struct metric_plan *plan = xmalloc(sizeof *plan);
    *plan = (struct metric_plan){prologue, xcalloc(count, sizeof *plan->steps),
                                 xcalloc(count, sizeof *plan->values)};
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &prologue->columns.items[i];
        plan->steps[i] = (struct step){column->formula,
                                       column->vector,
                                       column->scale,
                                       plan_sum(&column->weights),
                                       plan_sum(&column->divisor),
                                       plan_sum(&column->other_divisor)};
    }
    return plan;
}

static inline double total(const struct sum *sum, const struct side *side)
{
    double value = 0;
    for (unsigned i = 0; i < sum->count; i++)
        value += sum->weights[i] * side->values[sum->counters[i]];
    return value;
}

static inline double over(double dividend, double divisor)
{
    return divisor == 0 ? 0 : dividend / divisor;
}

static double evaluate(const struct metric_plan *plan, const struct step *step, const struct side *side,
                       const struct task *task)
{
    const struct device *device;
    double sum = total(&step->weights, side);
    switch (step->formula) {
    case FORMULA_TIME:
        return side->time_ns;
    case FORMULA_CYCLES:
        return side->cycles;
    case FORMULA_RATIO:
        return over(sum, side->cycles);
    case FORMULA_PIPE_TIME:
        return over(sum, side->cycles) * side->time_ns;
    case FORMULA_QUOTIENT:
        return over(sum, MAX(total(&step->divisor, side), total(&step->other_divisor, side)));
    case FORMULA_SUM:
        return sum * step->scale;
    case FORMULA_COUNT:
        return sum;
    case FORMULA_BANDWIDTH:
        device = prologue_device(plan->prologue, task->device);
        return device ? over(sum * step->scale * device->core_mhz * 1e6, side->cycles) : 0;
    case FORMULA_UTILIZATION:
        device = prologue_device(plan->prologue, task->device);
        return device ? over(1e5 * side->cycles,
                             device->core_mhz * device->cube_cores * (double)task->duration_ns)
                      : 0;
    default:
        return 0;
    }
}

/* False if everything is zero, as on the idle side of most kernels. */
static bool load_side(struct side *side, const struct counters *counters)
{
    side->cycles = (double)counters->cycles;
    side->time_ns = (double)counters->time_ps / 1000;
    for (size_t i = 0; i < COUNTER_LIMIT; i++)
        side->values[i] = i < counters->values.count ? (double)(uint64_t)counters->values.values[i] : 0;
    return counters->cycles || counters->time_ps || counters->values.count;
}

const double *metric_plan_evaluate(struct metric_plan *plan, const struct task *task)
{
    struct side sides[2];
    bool active[2] = {load_side(&sides[0], &task->cube), load_side(&sides[1], &task->vector)};
    for (size_t i = 0; i < plan->prologue->columns.count; i++) {
        const struct step *step = &plan->steps[i];
        double value = active[step->vector] ? evaluate(plan, step, &sides[step->vector], task) : 0;
        plan->values[i] = isfinite(value) ? value : 0;
    }
    return plan->values;
}

void metric_plan_free(struct metric_plan *plan)
{
    if (!plan)
        return;
    free(plan->steps);
    free(plan->values);
    free(plan);
}
