#include "common/clocks/align.h"

#include "common/stream/device_clock.h"
#include "common/stream/record_sort.h"
#include "common/stream/scratch_stream.h"

static void move(const struct device *device, int64_t *time_ns)
{
    *time_ns = host_time(device, *time_ns);
}

/* The end is moved on its own, so that work that was back to back stays so under a drift. */
static void move_span(const struct device *device, int64_t *start_ns, int64_t *duration_ns)
{
    int64_t end_ns = host_time(device, MIN(*start_ns + *duration_ns, TIME_LIMIT - 1));
    move(device, start_ns);
    *duration_ns = MAX(end_ns - *start_ns, 0);
}

static void move_list(const struct device *device, struct numbers *times, struct arena *arena)
{
    if (!times->count)
        return;
    int64_t *moved = arena_alloc(arena, times->count * sizeof *moved);
    for (size_t i = 0; i < times->count; i++)
        moved[i] = host_time(device, times->values[i]);
    times->values = moved;
}

static void move_iteration(const struct device *device, struct iteration *iteration, struct arena *arena)
{
    move_span(device, &iteration->start_ns, &iteration->duration_ns);
    move(device, &iteration->forward_ns);
    move(device, &iteration->backward_ns);
    move(device, &iteration->previous_end_ns);
    move(device, &iteration->data_ready_ns);
    move_list(device, &iteration->reduces, arena);
    move_list(device, &iteration->get_nexts, arena);
}

/* Returns whether the record is on a device's clock. Launches and allocations only name a device. */
static bool move_timed(const struct prologue *prologue, struct record *record)
{
    const struct device *device = prologue_device(prologue, record->timed.device);
    switch (record->type) {
    case RECORD_COMM_OP:
        move(device, &record->comm_op.last_task_ns);
        break;
    case RECORD_COMM_TASK:
        move(device, &record->comm_task.op_start_ns);
        move(device, &record->comm_task.op_end_ns);
        move(device, &record->comm_task.last_task_ns);
        break;
    case RECORD_TASK:
    case RECORD_DEVICE_MARK:
    case RECORD_SAMPLE:
        break;
    default:
        return false;
    }
    move_span(device, &record->timed.start_ns, &record->timed.duration_ns);
    return device;
}

/* A step names no device. Its spans move whole with the busiest one, and so hold the same tasks as before. */
static void move_step(const struct device *device, struct profiler_step *step)
{
    move(device, &step->device_start_ns);
    move(device, &step->device_end_ns);
    move(device, &step->task_start_ns);
    move(device, &step->task_end_ns);
}

static void write_description(const struct prologue *prologue, struct stream_writer *writer)
{
    const struct device *busiest = NULL;
    for (size_t i = 0; i < prologue->devices.count; i++)
        if (!busiest || prologue->devices.items[i].clock_launches > busiest->clock_launches)
            busiest = &prologue->devices.items[i];

    struct record record;
    for (size_t i = 0; prologue_record(prologue, i, &record); i++) {
        if (record.type == RECORD_DEVICE)
            record.device.clock_aligned = true;
        else if (record.type == RECORD_PROFILER_STEP)
            move_step(busiest, &record.profiler_step);
        stream_write(writer, &record);
    }
}

void align_capture(const struct prologue *prologue, struct stream_reader *reader,
                   struct stream_writer *writer)
{
    struct sorter *iterations = sorter_new(0), *timed = sorter_new(0);
    struct arena arena = {0};

    for (const struct record *next; (next = stream_next(reader)); arena_clear(&arena)) {
        struct record record = *next;
        if (record.type == RECORD_ITERATION) {
            struct iteration *iteration = &record.iteration;
            move_iteration(prologue_device(prologue, iteration->device), iteration, &arena);
            sorter_add_record(iterations, (uint64_t)(iteration->start_ns + iteration->duration_ns), 0,
                              &record);
        } else {
            /* The quickest task may now start with its call, and must still follow it. */
            bool on_device = move_timed(prologue, &record);
            sorter_add_record(timed, (uint64_t)record.timed.start_ns, on_device, &record);
        }
    }
    arena_free(&arena);
    write_description(prologue, writer);
    write_sorted_records(iterations, writer);
    write_sorted_records(timed, writer);
}
