/* What the AI CPUs report about their operators, their data queues and the turns of fused collectives. */
#include "tools/prof-decode/samplers/internal.h"

enum {
    AICPU_OPERATOR = 0,
    AICPU_QUEUE = 1,
    AICPU_QUEUE_WAIT = 3,
    AICPU_COMM_TURN = 4,
    AICPU_COMPUTE_TURN = 5
};
enum { BODY_OFFSET = 24, TURN_PHASE_LIMIT = 6 };

static int64_t time_at(const struct directory *device, const uint8_t *record, size_t offset)
{
    return clock_time(&device->clocks[CLOCK_TICK], u64_at(record, offset));
}

static uint64_t between(const uint8_t *record, size_t start_offset, size_t end_offset)
{
    return increase(u64_at(record, start_offset), u64_at(record, end_offset));
}

static struct task_address address_at(const struct decoder *decoder, const struct directory *device,
                                      const uint8_t *record, size_t offset)
{
    return unscramble_ids(decoder, device->device, u16_at(record, offset), u16_at(record, offset + 2));
}

struct operator_run {
    const struct directory *device;
    struct task_address address;
    int64_t start_ns, end_ns;
    uint64_t compute_us, copy_us, dispatch_us, total_ticks;
};

static void put_operator(struct decoder *decoder, const struct task *task, const void *payload)
{
    const struct operator_run *run = payload;
    PUT_SPAN(decoder, run->device, "aicpu", run->start_ns, run->end_ns,
             natural(stream_of(decoder, run->address, task)), natural(run->address.task), operator_name(task),
             natural(run->compute_us), natural(run->copy_us), natural(run->dispatch_us),
             real((double)run->total_ticks / run->device->tick_mhz));
}

static void read_operator(struct decoder *decoder, const struct directory *device, const uint8_t *record)
{
    if (!u64_at(record, 40) || !u64_at(record, 80))
        return;
    struct operator_run run = {
        .device = device,
        .address = address_at(decoder, device, record, BODY_OFFSET),
        .start_ns = time_at(device, record, 40),
        .end_ns = time_at(device, record, 80),
        .compute_us = between(record, 48, 56),
        .copy_us = between(record, 56, 64),
        .dispatch_us = u32_at(record, 132),
        .total_ticks = between(record, 96, 120),
    };
    struct task_lookup **operators = &decoder->samplers->aicpu_operators;
    if (!*operators)
        *operators = task_lookup_new(decoder, LOOKUP_BY_TIME, sizeof run, put_operator);
    task_lookup_add(*operators, run.address, run.end_ns, &run);
}

static void read_queue_event(struct decoder *decoder, const struct directory *device, const uint8_t *record)
{
    char action[16 + 1] = "", source[64 + 1] = "";
    memcpy(action, record + BODY_OFFSET, sizeof action - 1);
    memcpy(source, record + 40, sizeof source - 1);
    PUT_SPAN(decoder, device, "dp", time_at(device, record, 16), 0, string(action), string(source),
             natural(u64_at(record, 112)));
}

static void read_queue_wait(struct decoder *decoder, const struct directory *device, const uint8_t *record)
{
    PUT_SPAN(decoder, device, "aicpu_mi", time_at(device, record, 16), 0,
             string(u32_at(record, BODY_OFFSET) == 1 ? "GetNext_dequeue_wait" : ""),
             natural(u64_at(record, 40)), natural(u64_at(record, 48)), natural(u64_at(record, 32)));
}

/* A record has the ticks between which the phases lie, and then these. */
enum { TURN_IDS_OFFSET = 12, TURN_NUMBER_OFFSET = 18 };

static const char *const comm_phases[] = {"StartServer", "TaskWaitRequest", "TaskOrchestration",
                                          "TaskLaunch",  "TaskExecute",     "Finalize",
                                          NULL},
                         *const compute_phases[] = {"WaitCompute", "Compute", NULL};

struct turn {
    const struct directory *device;
    struct task_address address;
    const char *const *phases;
    unsigned number;
    int64_t times_ns[TURN_PHASE_LIMIT + 1]; /* 0 if the turn did not get there */
};

static void put_turn(struct decoder *decoder, const struct task *task, const void *payload)
{
    const struct turn *turn = payload;
    for (size_t i = 0; turn->phases[i]; i++)
        if (turn->times_ns[i] && turn->times_ns[i + 1])
            PUT_SPAN(decoder, turn->device, "mc2_turn", turn->times_ns[i], turn->times_ns[i + 1],
                     natural(stream_of(decoder, turn->address, task)), natural(turn->address.task),
                     string(turn->phases[i]), natural(turn->number));
}

static void read_turn(struct decoder *decoder, const struct directory *device, const uint8_t *record,
                      const char *const *phases)
{
    struct turn turn = {.device = device, .phases = phases};
    const uint8_t *field = record + BODY_OFFSET;
    for (size_t i = 0; i == 0 || phases[i - 1]; i++, field += sizeof(uint64_t))
        turn.times_ns[i] = u64_at(field, 0) ? time_at(device, field, 0) : 0;
    turn.address = address_at(decoder, device, field, TURN_IDS_OFFSET);
    turn.number = field[TURN_NUMBER_OFFSET];

    struct task_lookup **turns = &decoder->samplers->turns;
    if (!*turns)
        *turns = task_lookup_new(decoder, LOOKUP_LAUNCH, sizeof turn, put_turn);
    task_lookup_add(*turns, turn.address, 0, &turn);
}

void sample_aicpu_record(struct decoder *decoder, struct directory *device, const uint8_t *record)
{
    switch (u32_at(record, 4)) {
    case AICPU_OPERATOR:
        read_operator(decoder, device, record);
        break;
    case AICPU_QUEUE:
        read_queue_event(decoder, device, record);
        break;
    case AICPU_QUEUE_WAIT:
        read_queue_wait(decoder, device, record);
        break;
    case AICPU_COMM_TURN:
        read_turn(decoder, device, record, comm_phases);
        break;
    case AICPU_COMPUTE_TURN:
        read_turn(decoder, device, record, compute_phases);
        break;
    default:
        break;
    }
}
