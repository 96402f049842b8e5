/*
 * What the devices reported, in one form for all chips. Once the firmware's files are read, the task logs
 * need nothing but the capture's files and this, so they can be read on another thread.
 */
#ifndef PROF_DECODE_DEVICE_TASK_LOG_H
#define PROF_DECODE_DEVICE_TASK_LOG_H

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/device/id_wraps.h"
#include "tools/prof-decode/device/iterations.h"

enum task_event_kind { EVENT_START, EVENT_END, EVENT_BLOCK_COUNT };

enum { NO_DEVICE_TYPE = 255 };

/* The start or end of a task, or its number of blocks. The keys are the address and the time. */
struct task_event {
    struct sort_key key;
    uint32_t context; /* or NONE; for EVENT_BLOCK_COUNT, the blocks and in the upper half the ratio */
    uint8_t kind : 2;
    bool follows_ids : 1; /* it comes from a log in which a fall of the ids means a wrap */
    bool is_flip : 1;     /* it starts the task that the runtime queues to report a wrap */
    uint8_t type;  /* of the queue entry, or QUEUE_TYPE_COUNT + that of the context, or NO_DEVICE_TYPE */
    uint16_t gaps; /* how many times its file had lost records before it */
};

enum counter_record_kind {
    COUNTERS_OF_TASK,       /* the sums of a task's main kind of core */
    COUNTERS_OF_OTHER_SIDE, /* those of the other kind */
    COUNTERS_OF_BLOCK,      /* one block, to be summed for the other kind */
    COUNTERS_OF_BLOCK_SPAN  /* one block, to be shown */
};

enum { COUNTER_LIMIT = 10 };

/* Core counters. The keys are the address and the end; where the chip gives no time, the second key is 0. */
struct counter_record {
    struct sort_key key;
    uint64_t cycles;
    uint32_t context;
    uint8_t kind;
    bool vector, mixed;
    uint8_t count;       /* of values; for COUNTERS_OF_BLOCK_SPAN, the core */
    int64_t duration_ps; /* or -1 if it must be worked out from the cycles */
    uint64_t values[];
};

/* The start or end of a part of a fused task. The keys are the address, with the part's word for a stream,
 * and the time. */
struct fused_event {
    struct sort_key key;
    uint16_t accelerator, gaps;
    uint8_t type; /* of the queue entry */
    bool is_end;
};

/* What is known of one device's logs as a whole. */
struct device_summary {
    struct raw_file *log, *counter_file; /* NULL if there is none */
    uint64_t counter_records;
    uint64_t unended, never_ran; /* counted by the join */
};

struct device_logs {
    const struct capture_files *files;
    struct iterations *iterations;
    struct sorter *annotation_points; /* see device/ts_track.h */
    struct sorter *events, *counter_records;
    struct sorter *fused_parts; /* struct fused_event */
    struct flips flips;
    struct device_summary *devices; /* parallel to files->devices */
    int64_t last_ns;
};

struct device_logs *device_logs_new(const struct capture_files *files);
struct device_summary *device_summary(const struct device_logs *logs, const struct directory *device);
void device_logs_free(struct device_logs *logs);

/* For the readers of each scheduler's files. */

struct raw_reader *open_task_log(struct device_logs *logs, struct directory *device, const char *stem,
                                 const struct layout *layout);
/* The reader returns no records if the file holds samples rather than the counters of tasks. */
struct raw_reader *open_counters(struct device_logs *logs, struct directory *device, const char *stem,
                                 const struct layout *layout);
/* `event.key` is ignored. */
void add_task_event(struct device_logs *logs, struct task_address address, int64_t time_ns,
                    struct task_event event);
/* The caller fills in all but the key, the count and the values. */
struct counter_record *add_counter_record(struct device_logs *logs, const struct directory *device,
                                          struct task_address address, int64_t end_ns, const uint8_t *values,
                                          size_t count);
/* Whether a tick that damage may have touched is believable after the one before it. */
bool tick_is_plausible(const struct directory *device, uint64_t previous, uint64_t tick);

static inline int64_t tick_time(const struct directory *device, uint64_t tick)
{
    return clock_time(&device->clocks[CLOCK_TICK], tick);
}

#endif
