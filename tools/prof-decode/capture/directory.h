/* The host directory or a device directory of a capture: its metadata, clocks and raw files. */
#ifndef PROF_DECODE_CAPTURE_DIRECTORY_H
#define PROF_DECODE_CAPTURE_DIRECTORY_H

#include "common/base/json.h"
#include "common/stream/record.h"

/* A counter, and one moment that is known on it and in Unix time. */
struct clock {
    uint64_t reading;
    int64_t unix_ns;
    uint64_t ns_per_count; /* whole part */
    uint64_t fraction;     /* in units of 2^-64 ns */
    uint64_t hz;
};

/* Whether make_clock can take this rate. */
static inline bool is_clock_rate(double mhz)
{
    return mhz >= 0.001 && mhz <= 1e6;
}

struct clock make_clock(uint64_t reading, int64_t unix_ns, double mhz);

/* Converts a reading to Unix ns. The result is clamped to [1, TIME_LIMIT), as the reading may be garbage. */
static inline int64_t clock_time(const struct clock *clock, uint64_t reading)
{
    __extension__ typedef __int128 wide;
    wide counts = (int64_t)(reading - clock->reading);
    wide ns = clock->unix_ns + counts * clock->ns_per_count + (counts * clock->fraction >> 64);
    return ns < 1 ? 1 : ns >= TIME_LIMIT ? TIME_LIMIT - 1 : (int64_t)ns;
}

enum clock_kind {
    CLOCK_STAMP,      /* host records: the CPU's counter, or ns */
    CLOCK_HOST,       /* the host's monotonic ns */
    CLOCK_WALL,       /* Unix ns */
    CLOCK_TICK,       /* the device's counter */
    CLOCK_DEVICE,     /* the device's monotonic ns */
    CLOCK_SINCE_SYNC, /* microseconds since the clocks were paired */
    CLOCK_KIND_COUNT
};

struct slice {
    char *path;
    uint64_t number, size;
    int64_t closed_size; /* from its .done file, or -1 */
    bool vanished;       /* only its .done file is there */
};

/* A raw file: all slices of one name. */
struct raw_file {
    char *stem; /* without device number and slice suffix: "hbm.data", "aging.compact.task_track" */
    char *name; /* relative to the capture, for messages */
    ARRAY(struct slice) slices;
    uint64_t bytes, records, lost_records, skipped_bytes;
    bool decoded; /* raw_open sets it; any other file is named in a warning */
    bool gaps;    /* something is missing before its last good record */
    char *damage; /* what raw_damage was told, or NULL */
    unsigned damage_count;
};

void raw_file_free(struct raw_file *file);

struct directory {
    char *path;
    const char *name; /* "host" or "device_N" */
    uint32_t device;  /* NONE for the host */
    struct json info, sample;
    struct clock clocks[CLOCK_KIND_COUNT]; /* the last three only on a device */
    double tick_mhz, core_mhz;             /* core_mhz is the rated frequency, or 0 */
    uint32_t cores[2];                     /* cube and vector */
    int64_t start_ns, end_ns; /* end_ns is 0 without end_info, until the capture's last record is known */
    char *date;
    bool unfinished;              /* there is no usable end_info */
    bool lacks_sample_json;       /* there is no usable sample.json */
    const char *cut_clock_file;   /* the name of one that has lost a line that is not vital, or NULL */
    ARRAY(struct raw_file) files; /* by stem */
};

/* Reads the metadata and lists the raw files. After a failure too, free it with directory_free. */
bool directory_load(struct directory *directory, const char *capture_path, const char *name,
                    struct failure *failure);
/* The size that the .done file of this path gives, or -1. */
int64_t closed_size(const char *path);
/* Fills `files`, for directory_load. */
bool directory_list_files(struct directory *directory, struct failure *failure);
/* Returns the raw file with that stem, or NULL. */
struct raw_file *directory_file(struct directory *directory, const char *stem);
/* Returns a 32-bit number of info.json, signed or not, or else `fallback`. */
int64_t directory_number(const struct directory *directory, const char *key, int64_t fallback);
void directory_free(struct directory *directory);

#endif
