/*
 * A flip is a moment at which a stream's 16-bit task ids wrapped on the device, or the stream was
 * destroyed. The tasks between two flips form a batch, within which an id names one launch.
 */
#ifndef PROF_DECODE_DEVICE_ID_WRAPS_H
#define PROF_DECODE_DEVICE_ID_WRAPS_H

#include "tools/prof-decode/capture/task_address.h"

enum flip_kind {
    FLIP_WRAP,
    FLIP_DESTROY,
    FLIP_GAP /* records are lost here, and with them any number of flips */
};

struct flip {
    int64_t time_ns;
    int64_t reported_ns; /* 0 if only the task log shows it */
    uint16_t count;      /* the runtime's flip count after a wrap; 0 if it was not reported */
    uint16_t task;       /* the id of the task that reports a wrap */
    enum flip_kind kind;
};

typedef ARRAY(struct flip) flip_list;

struct flips {
    struct map streams; /* flip_list in order of time, by device and stream */
    struct map logged;  /* what the task log has shown of each stream so far */
};

static inline bool ids_wrap(uint32_t id, uint32_t next_id)
{
    return id >= 0xFF00 && next_id < 0x100;
}

void flips_init(struct flips *flips);
/* Takes the firmware's record of a flip. All must come before the task logs are read. */
void flip_report(struct flips *flips, struct task_address address, uint16_t count, int64_t time_ns);
/*
 * Follows the ids of the tasks that start in a log, which has had `gaps` so far. Returns whether this task is
 * the one that reports a wrap.
 */
bool flips_follow_start(struct flips *flips, struct task_address address, int64_t time_ns, uint16_t gaps);
/* Takes any other event of a log that has had gaps. */
void flips_follow_gaps(struct flips *flips, struct task_address address, int64_t time_ns, uint16_t gaps);
void flips_free(struct flips *flips);

#endif
