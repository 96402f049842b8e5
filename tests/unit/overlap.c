#include "common/analysis/overlap.h"
#include "tests/unit/check.h"

enum { DEVICES = 2, TICKS = 96, ROUNDS = 3000 };

struct picture {
    bool covered[DEVICES][OVERLAP_KIND_COUNT][TICKS];
    int64_t last_end_ns[DEVICES][OVERLAP_KIND_COUNT];
};

static void paint(void *context, const struct overlap_interval *interval)
{
    struct picture *picture = context;
    int64_t *last_end_ns = &picture->last_end_ns[interval->device][interval->kind];
    CHECK(*last_end_ns < interval->start_ns && interval->start_ns < interval->end_ns);
    *last_end_ns = interval->end_ns;
    for (int64_t tick = interval->start_ns; tick < interval->end_ns; tick++)
        picture->covered[interval->device][interval->kind][tick] = true;
}

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static struct record random_record(int64_t start_ns)
{
    struct record record;
    record_init(&record, random_below(3) ? RECORD_TASK : RECORD_COMM_OP);
    record.timed = (struct timed){start_ns, random_below(12), random_below(DEVICES), random_below(10) == 0};
    if (record.type == RECORD_TASK) {
        record.task.computing = random_below(2);
        record.task.spanning = random_below(3) == 0;
    }
    return record;
}

/* The definition, applied to one tick. */
static void check_tick(const struct picture *picture, const struct record *records, size_t count,
                       uint32_t device, int64_t tick)
{
    bool computes = false, communicates = false, has_begun = false, goes_on = false;
    for (const struct record *record = records; record < records + count; record++) {
        const struct timed *timed = &record->timed;
        if (timed->early || timed->device != device)
            continue;
        bool is_op = record->type == RECORD_COMM_OP, is_kernel = !is_op && record->task.computing;
        bool spans = ((is_op || is_kernel) && timed->duration_ns > 0) || (!is_op && record->task.spanning);
        bool started = timed->start_ns <= tick, unfinished = tick < timed->start_ns + timed->duration_ns;
        computes |= is_kernel && started && unfinished;
        communicates |= is_op && started && unfinished;
        has_begun |= spans && started;
        goes_on |= spans && unfinished;
    }
    CHECK(picture->covered[device][OVERLAP_COMPUTING][tick] == computes);
    CHECK(picture->covered[device][OVERLAP_COMMUNICATION][tick] == communicates);
    CHECK(picture->covered[device][OVERLAP_EXPOSED][tick] == (communicates && !computes));
    CHECK(picture->covered[device][OVERLAP_FREE][tick] ==
          (has_begun && goes_on && !computes && !communicates));
}

static void the_sweep_agrees_with_the_definition(void)
{
    struct picture picture;
    struct overlap overlap = {.emit = paint, .context = &picture};
    for (int round = 0; round < ROUNDS && !check_failures; round++) {
        memset(&picture, 0, sizeof picture);
        struct record records[16];
        size_t count = random_below(COUNT_OF(records));
        int64_t start_ns = 1;
        for (size_t i = 0; i < count; i++) {
            start_ns += random_below(6);
            records[i] = random_record(start_ns);
            overlap_add(&overlap, &records[i]);
        }
        overlap_finish(&overlap);
        for (uint32_t device = 0; device < DEVICES; device++)
            for (int64_t tick = 0; tick < TICKS; tick++)
                check_tick(&picture, records, count, device, tick);
    }
}

int main(void)
{
    RUN(the_sweep_agrees_with_the_definition);
    return check_status();
}
