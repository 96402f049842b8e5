/*
 * A capture that is being written. It knows the raw formats by itself and shares no code with the decoder, so
 * that each checks the other.
 *
 * Times are nanoseconds from the start of the host's collection window. They fall on whole counts of the
 * clock that records them, so a right decoder gives them back exactly.
 */
#ifndef PROF_GENERATE_CAPTURE_H
#define PROF_GENERATE_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "common/base/alloc.h"
#include "common/base/map.h"

#define NONE UINT32_MAX
#define US INT64_C(1000)
#define MS INT64_C(1000000)

enum { SCENARIO_DEVICE_LIMIT = 2, PROCESS_ID = 4100 };

enum task_log { LOG_HWTS, LOG_STARS, LOG_STARS_WIDE };

struct metrics {
    const char *group, *events;
};

struct platform {
    unsigned number;
    enum task_log log;
    unsigned tick_khz, time_unit_ns; /* the shortest time that is whole in ticks and ns */
    unsigned core_mhz, cube_cores, vector_cores;
    bool traces_ai_cpu, traces_control; /* these tasks are in ts_track, not in the log */
    struct metrics cube_metrics, vector_metrics;
};

/* The last release of torch_npu that had each layout, newest first. */
enum torch_release { TORCH_CURRENT, TORCH_7_0_0, TORCH_6_0_RC3, TORCH_6_0_RC2, TORCH_6_0_RC1, TORCH_5_0_0 };

struct options {
    const struct platform *platform;
    uint64_t seed, size, slice_size;
    uint32_t ranks, slow_rank, level;
    struct metrics metrics; /* without a group, the platform's own */
    enum torch_release torch_release;
    bool expanded, v2_records;
    FILE *truth; /* or NULL */
};

/* What the ranks of a job share. The slow rank is written first, and the others wait for it. */
struct job {
    ARRAY(int64_t) slow_arrivals;
};

struct pending_record;
struct raw_file;

struct device {
    uint32_t id;
    uint32_t next_wide_task;
    ARRAY(struct pending_record) pending; /* a heap by time */
    uint64_t queued;
    int64_t busy_until;
};

struct capture {
    const struct options *options;
    const struct platform *platform;
    struct job *job;
    char *path;
    uint32_t rank;
    uint64_t random;

    int64_t now; /* on the host */
    uint32_t thread;
    bool unaging; /* host records go to the files that never age out */
    struct device devices[SCENARIO_DEVICE_LIMIT];
    uint32_t device_count;
    uint64_t arrivals, marks;

    ARRAY(struct raw_file *) files;
    struct map named_hashes, type_numbers;
};

/* Stores the low `size` bytes of a value, little-endian. */
static inline void put(uint8_t *record, size_t offset, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        record[offset + i] = (uint8_t)(value >> 8 * i);
}

#endif
