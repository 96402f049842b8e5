/*
 * A flip is a moment at which a stream's 16-bit task ids wrapped on the device, or the stream was
 * destroyed. The tasks between two flips form a batch, within which an id names one launch.
 */
#ifndef PROF_DECODE_DEVICE_ID_WRAPS_H
#define PROF_DECODE_DEVICE_ID_WRAPS_H

#include "tools/prof-decode/capture/task_address.h"

struct flip {
    int64_t time_ns;
    uint16_t count, task; /* both all ones if the stream was destroyed */
};

/* The flips of each stream, by time. */
struct flips {
    struct map reported; /* they do not change once the task logs are being read */
    struct map actual;   /* the same, corrected by what the task ids show */
};

static inline bool ids_wrap(uint32_t id, uint32_t next_id)
{
    return id >= 0xFF00 && next_id < 0x100;
}

void flips_init(struct flips *flips);
void flip_report(struct flips *flips, struct task_address address, struct flip flip);
/* Records that the log's ids wrapped at this task. Returns whether it is the flip's own task. */
bool flip_observe(struct flips *flips, struct task_address address, int64_t previous_ns, int64_t time_ns);
/* The number of flips before that time. */
uint32_t device_batch(const struct flips *flips, struct task_address address, int64_t time_ns);
/* The batch of a task that the host launched at that time, with that flip count in its track. */
uint32_t reported_batch(const struct flips *flips, struct task_address address, int64_t launch_ns,
                        uint16_t count);
bool has_reported_flips(const struct flips *flips, struct task_address address);
void flips_free(struct flips *flips);

#endif
