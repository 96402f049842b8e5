#include "common/torch/steps.h"

#include <stdlib.h>

#include "common/torch/owner_lookups.h"

enum { ID_LIMIT = 64 };

static uint32_t number_of(const char *id)
{
    char *end;
    unsigned long long number = strtoull(id, &end, 10);
    return *id >= '0' && *id <= '9' && !*end && number < NONE ? (uint32_t)number : NONE;
}

size_t steps_add(struct steps *steps, const struct raw_operator *op, const struct text *name,
                 uint32_t *number)
{
    const char *id = strrchr(name->bytes, '#') + 1;
    *number = number_of(id);
    if (steps->all.count == STEP_LIMIT) {
        steps->left_out++;
        return NO_STEP;
    }
    struct record record;
    record_init(&record, RECORD_PROFILER_STEP);
    struct profiler_step *step = &record.profiler_step;
    step->start_ns = operator_start(op);
    step->duration_ns = op->end_ns - step->start_ns;
    step->id = text_new(&steps->ids, id, strnlen(id, ID_LIMIT));
    step->number = *number;
    step->thread = op->thread;
    *ARRAY_PUSH(steps->all) = *step;
    return steps->all.count - 1;
}

/* Widens the span from `*first_ns` to `*last_ns` to hold another. A span that ends at 0 is still empty. */
static void widen(int64_t *first_ns, int64_t *last_ns, int64_t start_ns, int64_t end_ns)
{
    *first_ns = *last_ns ? MIN(*first_ns, start_ns) : start_ns;
    *last_ns = MAX(*last_ns, MIN(end_ns, TIME_LIMIT - 1));
}

void steps_add_kernel(struct steps *steps, size_t index, int64_t start_ns, int64_t end_ns)
{
    if (index != NO_STEP)
        widen(&steps->all.items[index].device_start_ns, &steps->all.items[index].device_end_ns, start_ns,
              end_ns);
}

void steps_finish(struct steps *steps, struct sorter *call_spans)
{
    for (size_t i = 0; i < steps->all.count; i++) {
        struct profiler_step *step = &steps->all.items[i];
        int64_t end_ns = step->start_ns + step->duration_ns;
        for (const struct call_span *call;
             (call = sorter_peek(call_spans)) && (int64_t)call->key.major <= end_ns; sorter_drop(call_spans))
            if ((int64_t)call->key.major >= step->start_ns && (int64_t)call->key.minor <= end_ns)
                widen(&step->task_start_ns, &step->task_end_ns, call->start_ns, call->end_ns);
        if (!step->task_end_ns)
            step->task_start_ns = step->start_ns;
        step->task_end_ns = MAX(step->task_end_ns, end_ns);
        if (step->device_end_ns)
            step->device_end_ns = MAX(step->device_end_ns, end_ns);
    }
}
