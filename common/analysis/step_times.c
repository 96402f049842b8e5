#include "common/analysis/step_times.h"

/* So many rows take about 40 MB. */
enum { ROW_LIMIT = 1 << 18 };

struct step_times *step_times_of(struct map *rows, uint32_t device, size_t step)
{
    rows->value_size = sizeof(struct step_times);
    struct step_times *times = map_insert(rows, device, step, NULL);
    if (rows->count > ROW_LIMIT)
        die("a capture's devices have more than %d steps in all; select some with prof-iter", ROW_LIMIT);
    return times;
}

static void widen(struct step_times *times, int64_t start_ns, int64_t end_ns)
{
    times->start_ns = times->end_ns ? MIN(times->start_ns, start_ns) : start_ns;
    times->end_ns = MAX(times->end_ns, end_ns);
}

void step_times_count(struct step_times *times, int64_t *sum, int64_t start_ns, int64_t end_ns)
{
    end_ns = MIN(end_ns, TIME_LIMIT - 1);
    widen(times, start_ns, end_ns);
    *sum = MIN(*sum + (end_ns - start_ns), TIME_LIMIT - 1);
    bool is_work = sum == &times->computing_ns || sum == &times->communication_ns;
    if (is_work && (!times->first_work_ns || start_ns < times->first_work_ns))
        times->first_work_ns = start_ns;
}

void step_times_add_work(struct step_times *times, const struct timed *work, bool is_collective)
{
    int64_t start_ns = work->start_ns, end_ns = MIN(start_ns + work->duration_ns, TIME_LIMIT - 1);
    if (times->end_ns)
        times->free_ns += MAX(start_ns - times->end_ns, 0);
    int64_t *until_ns = is_collective ? &times->communicating_until_ns : &times->computing_until_ns;
    step_times_count(times, is_collective ? &times->communication_ns : &times->computing_ns,
                     MAX(start_ns, *until_ns), MAX(end_ns, *until_ns));
    *until_ns = MAX(end_ns, *until_ns);
    times->exposed_ns = times->end_ns - times->start_ns - times->free_ns - times->computing_ns;
}

bool is_bubble(const struct text *name)
{
    return name->bytes[0] == 'h' && text_starts_with(name, "hcom_receive");
}

void step_times_columns(const struct step_times *times, const struct prologue *prologue,
                        const struct profiler_step *step, int64_t columns[STEP_TIME_COLUMNS])
{
    int64_t host_start_ns = step ? step->start_ns : 0;
    if (!step && prologue->frameworks.count)
        host_start_ns = prologue->frameworks.items[0].first_operator_ns;
    const int64_t values[STEP_TIME_COLUMNS] = {
        times->computing_ns,
        times->exposed_ns,
        times->communication_ns - times->exposed_ns,
        times->communication_ns,
        times->free_ns,
        times->end_ns - times->start_ns - times->bubble_ns,
        times->bubble_ns,
        MAX(times->exposed_ns - times->bubble_ns, 0),
        host_start_ns && times->first_work_ns ? times->first_work_ns - host_start_ns : 0,
    };
    memcpy(columns, values, sizeof values);
}
