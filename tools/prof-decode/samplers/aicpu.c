/* What the AI CPUs report about their operators, their data queues and the turns of fused collectives. */
#include "tools/prof-decode/samplers/aicpu.h"
#include "tools/prof-decode/device/devices.h"
#include "tools/prof-decode/samplers/internal.h"

enum {
    AICPU_OPERATOR = 0,
    AICPU_QUEUE = 1,
    AICPU_QUEUE_WAIT = 3,
    AICPU_COMM_TURN = 4,
    AICPU_COMPUTE_TURN = 5
};

/* Every record has this head. Its type is one of those above. */
enum { AICPU_TYPE_AT = 4, AICPU_TICK_AT = 16 };

static int64_t time_at(const struct directory *device, const uint8_t *record, size_t offset)
{
    return clock_time(&device->clocks[CLOCK_TICK], u64_at(record, offset));
}

static uint64_t between(const uint8_t *record, size_t start_offset, size_t end_offset)
{
    return increase(u64_at(record, start_offset), u64_at(record, end_offset));
}

struct operator_run {
    const struct directory *device;
    struct task_address address;
    int64_t start_ns, end_ns;
    uint64_t compute_us, copy_us, dispatch_us, total_ticks;
};

static void put_operator(void *context, const struct task *task, const void *payload)
{
    struct samplers *samplers = context;
    const struct operator_run *run = payload;
    PUT_SPAN(samplers, run->device, "aicpu", run->start_ns, run->end_ns,
             natural(stream_of(samplers, run->address, task)), natural(run->address.task),
             operator_name(task), natural(run->compute_us), natural(run->copy_us), natural(run->dispatch_us),
             real((double)run->total_ticks / run->device->tick_mhz));
}

/* An operator record tells of one run of a kernel on an AI CPU. The later offsets count from its times. */
enum { OPERATOR_IDS_AT = 24, OPERATOR_TIMES_AT = 32 };
enum {
    OPERATOR_START_TICK_AT = 8,
    OPERATOR_COMPUTE_US_AT = 16,
    OPERATOR_COPY_START_US_AT = 24,
    OPERATOR_COPY_END_US_AT = 32,
    OPERATOR_END_TICK_AT = 48,
    OPERATOR_SUBMITTED_TICK_AT = 64,
    OPERATOR_FINISHED_TICK_AT = 88,
    OPERATOR_DISPATCH_US_AT = 100
};

void sample_aicpu_operator(struct samplers *samplers, const struct directory *device,
                           struct task_address address, const uint8_t *times)
{
    if (!u64_at(times, OPERATOR_START_TICK_AT) || !u64_at(times, OPERATOR_END_TICK_AT))
        return;
    struct operator_run run = {
        .device = device,
        .address = address,
        .start_ns = time_at(device, times, OPERATOR_START_TICK_AT),
        .end_ns = time_at(device, times, OPERATOR_END_TICK_AT),
        .compute_us = between(times, OPERATOR_COMPUTE_US_AT, OPERATOR_COPY_START_US_AT),
        .copy_us = between(times, OPERATOR_COPY_START_US_AT, OPERATOR_COPY_END_US_AT),
        .dispatch_us = u32_at(times, OPERATOR_DISPATCH_US_AT),
        .total_ticks = between(times, OPERATOR_SUBMITTED_TICK_AT, OPERATOR_FINISHED_TICK_AT),
    };
    struct task_lookup **operators = &samplers->aicpu_operators;
    if (!*operators)
        *operators = task_lookup_new(&samplers->lookups, LOOKUP_BY_TIME, sizeof run, put_operator);
    task_lookup_add(*operators, run.address, run.end_ns, &run);
}

/* With wide ids the writer is not known to fill both fields with one id, so they are taken as they stand. */
static struct task_address operator_address(const struct capture_files *files, const struct directory *device,
                                            const uint8_t *record)
{
    return aicpu_address(files, device->device, u16_at(record, OPERATOR_IDS_AT),
                         u16_at(record, OPERATOR_IDS_AT + sizeof(uint16_t)));
}

/* A queue record tells of an action on a queue of input data. Its texts may fill their fields. */
enum { QUEUE_EVENT_AT = 24 };
enum { QUEUE_ACTION_SIZE = 16, QUEUE_SOURCE_AT = 16, QUEUE_SOURCE_SIZE = 64, QUEUE_LENGTH_AT = 88 };

void sample_queue_event(struct samplers *samplers, const struct directory *device, int64_t time_ns,
                        const uint8_t *event)
{
    char action[QUEUE_ACTION_SIZE + 1] = "", source[QUEUE_SOURCE_SIZE + 1] = "";
    memcpy(action, event, sizeof action - 1);
    memcpy(source, event + QUEUE_SOURCE_AT, sizeof source - 1);
    PUT_SPAN(samplers, device, "dp", time_ns, 0, string(action), string(source),
             natural(u64_at(event, QUEUE_LENGTH_AT)));
}

/* A wait record tells how long the GetNext operator waited for input data. */
enum {
    WAIT_KIND_AT = 24,
    WAIT_QUEUE_LENGTH_AT = 32,
    WAIT_START_US_AT = 40,
    WAIT_END_US_AT = 48,
    WAIT_TO_DEQUEUE = 1
};

static void read_queue_wait(struct samplers *samplers, const struct directory *device, const uint8_t *record)
{
    PUT_SPAN(samplers, device, "aicpu_mi", time_at(device, record, AICPU_TICK_AT), 0,
             string(u32_at(record, WAIT_KIND_AT) == WAIT_TO_DEQUEUE ? "GetNext_dequeue_wait" : ""),
             natural(u64_at(record, WAIT_START_US_AT)), natural(u64_at(record, WAIT_END_US_AT)),
             natural(u64_at(record, WAIT_QUEUE_LENGTH_AT)));
}

/* A turn record has a u64 tick for the start of each phase, and one for the end of the last. */
enum { TURN_TICKS_AT = 24, TURN_PHASE_LIMIT = 6 };
/* These offsets count from the end of the ticks. */
enum { TURN_IDS_AT = 12, TURN_NUMBER_AT = 18 };

static const char *const comm_phases[] = {"StartServer", "TaskWaitRequest", "TaskOrchestration",
                                          "TaskLaunch",  "TaskExecute",     "Finalize",
                                          NULL},
                         *const compute_phases[] = {"WaitCompute", "Compute", NULL};

struct turn {
    const struct directory *device;
    struct task_address address;
    const char *const *phases;
    unsigned number;
    int64_t times_ns[TURN_PHASE_LIMIT + 1]; /* 0 if the turn did not reach that phase */
};

static void put_turn(void *context, const struct task *task, const void *payload)
{
    struct samplers *samplers = context;
    const struct turn *turn = payload;
    for (size_t i = 0; turn->phases[i]; i++)
        if (turn->times_ns[i] && turn->times_ns[i + 1])
            PUT_SPAN(samplers, turn->device, "mc2_turn", turn->times_ns[i], turn->times_ns[i + 1],
                     natural(stream_of(samplers, turn->address, task)), natural(turn->address.task),
                     string(turn->phases[i]), natural(turn->number));
}

static void read_turn(struct samplers *samplers, const struct directory *device, const uint8_t *record,
                      const char *const *phases)
{
    struct turn turn = {.device = device, .phases = phases};
    size_t at = TURN_TICKS_AT;
    for (size_t i = 0; i == 0 || phases[i - 1]; i++, at += sizeof(uint64_t))
        turn.times_ns[i] = u64_at(record, at) ? time_at(device, record, at) : 0;
    turn.address = aicpu_pair_address(samplers->files, device->device, record + at + TURN_IDS_AT);
    turn.number = record[at + TURN_NUMBER_AT];

    struct task_lookup **turns = &samplers->turns;
    if (!*turns)
        *turns = task_lookup_new(&samplers->lookups, LOOKUP_LAUNCH, sizeof turn, put_turn);
    task_lookup_add(*turns, turn.address, 0, &turn);
}

void sample_aicpu_record(struct samplers *samplers, struct directory *device, const uint8_t *record)
{
    switch (u32_at(record, AICPU_TYPE_AT)) {
    case AICPU_OPERATOR:
        sample_aicpu_operator(samplers, device, operator_address(samplers->files, device, record),
                              record + OPERATOR_TIMES_AT);
        break;
    case AICPU_QUEUE:
        sample_queue_event(samplers, device, time_at(device, record, AICPU_TICK_AT), record + QUEUE_EVENT_AT);
        break;
    case AICPU_QUEUE_WAIT:
        read_queue_wait(samplers, device, record);
        break;
    case AICPU_COMM_TURN:
        read_turn(samplers, device, record, comm_phases);
        break;
    case AICPU_COMPUTE_TURN:
        read_turn(samplers, device, record, compute_phases);
        break;
    default:
        break;
    }
}
