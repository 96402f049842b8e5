/* What a sampler is, and what it works with. prof-internals(7) tells how to add one. */
#ifndef PROF_DECODE_SAMPLERS_INTERNAL_H
#define PROF_DECODE_SAMPLERS_INTERNAL_H

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/samplers/samplers.h"
#include "tools/prof-decode/samplers/values.h"

/* The state that outlasts a file. Each part is made when it is first needed. */
struct samplers {
    const struct capture_files *files;
    const struct graphs *graphs;
    struct record_queue *queue;
    struct task_lookups lookups;
    struct map names;            /* the interned names of each metric and of its values */
    struct arena scratch;        /* the texts of one sample */
    struct power_history *power; /* each device's, while frequencies are read */
    struct task_lookup *aicpu_operators, *turns;
    struct ccu *ccu;
};

/* One raw file while it is decoded. */
struct sampling {
    struct samplers *samplers;
    const struct sampler_traits *traits;
    struct directory *directory;
    struct raw_file *file;
    struct raw_reader *reader;
    const struct clock *clock;
    const void *detail; /* copied from the sampler */
};

enum sampler_place {
    ON_DEVICE,
    ON_HOST,
    HOST_RECORDS /* the host's aging and unaging files of 256-byte records */
};

struct sampler {
    const char *file; /* the stem; unless the place is HOST_RECORDS, a pattern as in the shell */
    enum sampler_place place;
    size_t record_size; /* 0 for lines of text */
    bool (*recognize)(const uint8_t *record);
    enum clock_kind clock;
    void (*decode)(struct sampling *sampling);
    const void *detail; /* lets one decode function serve several files */

    /* Of several samplers for one file, the first that meets these conditions reads it. */
    unsigned needs; /* the sampler_feature bits that the chip must have */
    bool (*applies)(const struct sampling *sampling);
};

/* Each table ends with a row whose file is NULL. */
extern const struct sampler memory_samplers[], soc_samplers[], link_samplers[], core_samplers[],
    task_counter_samplers[], host_samplers[], system_call_samplers[], proc_samplers[], processor_samplers[],
    model_samplers[], ccu_samplers[], old_aicpu_samplers[], instruction_samplers[];

/* Runs each sampler on the files that it applies to. */
void run_samplers(struct samplers *samplers, const struct sampler *family);

static inline int64_t sample_time(const struct sampling *sampling, uint64_t reading)
{
    return clock_time(sampling->clock, reading);
}

/*
 * Rejects the latest record, and returns false, if its time is years away from the capture. In a file without
 * magic numbers, that is the only sign of garbage.
 */
bool accept_time(const struct sampling *sampling, int64_t time_ns);
/* Returns the next record whose time, a u64 at that offset, passes accept_time; or NULL at the end. */
const uint8_t *timed_record(const struct sampling *sampling, size_t time_offset, int64_t *time_ns);

/* Emits a sample at a moment, from the directory that is being read. */
#define PUT_SAMPLE(sampling, metric, time_ns, ...)                                                           \
    PUT_SPAN((sampling)->samplers, (sampling)->directory, metric, time_ns, time_ns, __VA_ARGS__)

/* With wide task ids a record names no stream, so the stream is unknown (65535) if `task` is NULL. */
static inline uint32_t stream_of(const struct samplers *samplers, struct task_address address,
                                 const struct task *task)
{
    if (task)
        return task->stream;
    return device_stream(samplers->files, address);
}

/* The value is absent unless there is a task and it is an operator. */
static inline struct value operator_name(const struct task *task)
{
    return string(task && task->is_operator ? task->name->bytes : NULL);
}

/* Emits the frequency of one die. Only frequencies_read may lead here. */
void sample_die_frequency(struct sampling *sampling, int64_t time_ns, unsigned die, unsigned mhz);

/* The latest tick of a series whose records count what happened since the previous tick. It starts zeroed. */
struct ticker {
    int64_t time_ns;
    unsigned gaps;
};

/*
 * Steps to the next tick and gives the time since the last, or 0 if there is none. Returns false if records
 * were lost in between, so that the interval that the counts cover is unknown.
 */
bool next_tick(const struct sampling *sampling, struct ticker *ticker, int64_t time_ns, int64_t *elapsed_ns);

/* These return 0 unless some time has passed. */
double per_second(double amount, int64_t elapsed_ns);
double megabytes_per_second(double bytes, int64_t elapsed_ns);

/* Returns how much a running total grew, or 0 if it was reset. */
static inline uint64_t increase(uint64_t from, uint64_t to)
{
    return to > from ? to - from : 0;
}

#endif
