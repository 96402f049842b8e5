#include "tools/prof-timeline/tracks/steps.h"

#include <inttypes.h>
#include <stdio.h>

#include "tools/prof-timeline/tracks/flows.h"

/*
 * Model lanes are numbered above all streams. A framework's steps have the model NONE, which wraps round to
 * the id just before this one.
 */
enum { FIRST_MODEL_TID = 70000 };

struct lane {
    struct trace_process *process;
    uint32_t tid;
    const struct iteration *iteration;
};

static void event_duration(struct trace_event *event, const char *key, int64_t duration_ns)
{
    char *to = event_key(event, key);
    event->out->cursor = put_micros(to, duration_ns);
}

/* Marks that are out of order give an empty span, since viewers reject a negative one. */
static int64_t time_between(int64_t start_ns, int64_t end_ns)
{
    return MAX(end_ns - start_ns, 0);
}

/* The caller has begun the event and written its name. */
static void place_phase(const struct lane *lane, struct trace_event *event, const char *category,
                        int64_t start_ns, int64_t end_ns)
{
    event_span(event, start_ns, time_between(start_ns, end_ns));
    event_category(event, category);
    event_unsigned(event, "Iteration ID", lane->iteration->number);
}

static struct trace_event *begin_phase(const struct lane *lane, const char *name, const char *category,
                                       int64_t start_ns, int64_t end_ns)
{
    struct trace_event *event = event_begin(lane->process, lane->tid, strlen(name));
    out_format(event->out, "%s %" PRIu32, name, lane->iteration->number);
    place_phase(lane, event, category, start_ns, end_ns);
    return event;
}

static void draw_passes(const struct lane *lane, int64_t end_ns)
{
    int64_t forward_ns = lane->iteration->forward_ns, backward_ns = lane->iteration->backward_ns;
    struct trace_event *event = begin_phase(lane, "FP_BP Time", "FP_BP Time", forward_ns, backward_ns);
    event_time(event, "FP Start", forward_ns);
    event_time(event, "BP End", backward_ns);
    event_duration(event, "FP_BP Time(us)", time_between(forward_ns, backward_ns));
    event_end(event);

    event = begin_phase(lane, "Iteration Refresh", "Iteration Refresh", backward_ns, end_ns);
    event_time(event, "BP End", backward_ns);
    event_time(event, "Iteration End", end_ns);
    event_duration(event, "Iteration Refresh(us)", time_between(backward_ns, end_ns));
    event_end(event);
}

static struct trace_event *begin_data_flow(const struct lane *lane, enum flow_phase phase, int64_t number,
                                           int64_t time_ns)
{
    uint32_t pid = process_id(lane->process);
    struct trace_event *event = event_begin_attached(lane->process, lane->tid);
    out_format(event->out, "Data_aug Bound %" PRId64, number);
    event_place(event, (char)phase, time_ns);
    event_category(event, "Data_aug Bound");
    /* All these arrows of a lane have one id, so only the iteration tells which ends belong together. */
    event_is_arrow(event, FLOW_KIND_COUNT + lane->tid % (UINT32_MAX - FLOW_KIND_COUNT),
                   (uint64_t)pid << 32 | (uint32_t)number);
    if (event->relative)
        out_format(event->out, ",\"id\":%" PRIu64,
                   small_flow_id(FLOW_DATA_AUGMENTATION, (uint64_t)lane->tid << 32 | pid));
    else
        out_format(event->out, ",\"id\":\"Data_aug Bound %" PRIu32 "_%" PRIu32 "\"", pid, lane->tid);
    return event;
}

/* An arrow arrives from the iteration before, and one leaves for the next. */
static void draw_data_augmentation(const struct lane *lane)
{
    const struct iteration *iteration = lane->iteration;
    struct trace_event *event =
        begin_data_flow(lane, FLOW_STEP, (int64_t)iteration->number - 1, iteration->forward_ns);
    event_unsigned(event, "Iteration ID", iteration->number);
    event_end(event);

    int64_t bound_ns =
        iteration->data_ready_ns ? time_between(iteration->data_ready_ns, iteration->forward_ns) : 0;
    event = begin_data_flow(lane, FLOW_START, iteration->number, iteration->backward_ns + bound_ns / 2);
    event_duration(event, "Data_aug Bound(us)", bound_ns);
    event_end(event);
}

static void draw_reduce(const struct lane *lane, size_t index, int64_t start_ns, int64_t end_ns)
{
    struct trace_event *event = event_begin(lane->process, lane->tid, 0);
    out_format(event->out, "Reduce_%" PRIu32 "_%zu", lane->iteration->number, index);
    place_phase(lane, event, "Reduce", start_ns, end_ns);
    char key[NUMBER_TEXT_LIMIT];
    snprintf(key, sizeof key, "Reduce Start %zu", index);
    event_time(event, key, start_ns);
    snprintf(key, sizeof key, "Reduce End %zu", index);
    event_time(event, key, end_ns);
    event_end(event);
}

static void draw_get_next(const struct lane *lane, size_t index, int64_t start_ns, int64_t end_ns)
{
    (void)index;
    struct trace_event *event = event_begin(lane->process, lane->tid, 0);
    out_string(event->out, "GetNext");
    event_span(event, start_ns, time_between(start_ns, end_ns));
    event_category(event, "GetNext Time");
    event_time(event, "GetNext Start", start_ns);
    event_time(event, "GetNext End", end_ns);
    event_duration(event, "GetNext Time(us)", time_between(start_ns, end_ns));
    event_end(event);
}

/* Draws each pair of times that has both its start and its end. */
static void draw_pairs(const struct lane *lane, struct numbers times,
                       void (*draw)(const struct lane *, size_t index, int64_t start_ns, int64_t end_ns))
{
    for (size_t i = 0; i + 1 < times.count; i += 2)
        if (times.values[i] && times.values[i + 1])
            draw(lane, i / 2, times.values[i], times.values[i + 1]);
}

void draw_iteration(struct trace *trace, const struct iteration *iteration)
{
    struct lane lane = {.process = trace_group_process(trace, GROUP_STEPS, iteration->device),
                        .tid = FIRST_MODEL_TID + iteration->model,
                        .iteration = iteration};
    if (!lane.process)
        return;
    process_name_thread(lane.process, lane.tid, "Step Trace(Model ID:%" PRIu32 ")", iteration->model);

    int64_t end_ns = iteration->start_ns + iteration->duration_ns;
    struct trace_event *event =
        begin_phase(&lane, "Iteration", "Iteration Time", iteration->start_ns, end_ns);
    event_time(event, "FP Start", iteration->forward_ns);
    event_time(event, "BP End", iteration->backward_ns);
    event_time(event, "Iteration End", end_ns);
    event_duration(event, "Iteration Time(us)", iteration->duration_ns);
    event_end(event);

    if (iteration->forward_ns && iteration->backward_ns) {
        draw_passes(&lane, end_ns);
        draw_data_augmentation(&lane);
    }
    draw_pairs(&lane, iteration->reduces, draw_reduce);
    draw_pairs(&lane, iteration->get_nexts, draw_get_next);
}
