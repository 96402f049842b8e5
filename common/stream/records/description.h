/* The records that describe a capture. They come before all others. */
#ifndef COMMON_STREAM_RECORDS_DESCRIPTION_H
#define COMMON_STREAM_RECORDS_DESCRIPTION_H

#include "common/stream/records/declare.h"

/* clang-format off */
/* A database and a table of kernels are results of an earlier export, which prof-import has read. */
enum made_from { FROM_RAW_DATA, FROM_DATABASE, FROM_TABLE };

/* Indexed by enum made_from, and ended by NULL. */
extern const char *const made_from_names[];

/* What a field that begins with "lacks" names is unknown. It may have happened, though no record shows it. */
#define CAPTURE_FIELDS(r) \
    FIELD(r, TIME, start_ns)               /* of the host's collection window */ \
    FIELD(r, TIME, end_ns)                 /* without end_info, the end of the last record */ \
    FIELD(r, TEXT, directory)              /* the PROF directory's name, without its path */ \
    FIELD(r, TEXT, host_name) \
    FIELD(r, TEXT, host_uid) \
    FIELD(r, U32, pid) \
    FIELD(r, TEXT, process_name) \
    FIELD(r, OPTIONAL, rank)               /* from the most reliable source in the capture */ \
    FIELD(r, I64, recorded_rank)           /* rank_id of info.json, often -1 */ \
    FIELD(r, TEXT, job)                    /* jobInfo */ \
    FIELD(r, TEXT, date)                   /* collectionDateBegin */ \
    FIELD(r, TEXT, chip)                   /* such as Ascend910B; see chip_traits.h */ \
    FIELD(r, TEXT, cann_version) \
    FIELD(r, TEXT, driver_version) \
    FIELD(r, TEXT, collector_version) \
    FIELD(r, OPTIONAL, level)              /* the collection level, 0 to 2 */ \
    FIELD(r, BOOL, has_host)               /* there is a host directory */ \
    FIELD(r, BOOL, has_copy_sizes)         /* the capture has the size and direction of copies */ \
    FIELD(r, BOOL, unfinished)             /* there was no end_info */ \
    FIELD(r, ID, boot_ns)                  /* the Unix time at which the host's monotonic clock read 0 */ \
    FIELD(r, ID, stamp)                    /* a reading of the clock that stamps the host's raw records, */ \
    FIELD(r, ID, stamp_ns)                 /* the Unix time of that reading, */ \
    FIELD(r, U64, stamp_hz)                /* and the clock's rate; 0 where unknown */ \
    FIELD(r, TEXT, folder)                 /* where it lies, if it is one of several and has no rank */ \
    ENUM_FIELD(r, made_from, made_from_names) \
    FIELD(r, TEXT, imported_file)          /* the name of that database or table, without its path */ \
    FIELD(r, BOOL, lacks_calls)            /* the calls that asked for the work, or for much of it */ \
    FIELD(r, BOOL, lacks_launches)         /* the runtime's reports; launch_ns is estimated from the call */ \
    FIELD(r, BOOL, lacks_other_tasks)      /* all tasks but kernels, such as copies, events and waits */ \
    FIELD(r, BOOL, lacks_comm_tasks)       /* the tasks of collectives, and so their transfers and waits */ \
    FIELD(r, BOOL, lacks_streams)          /* the stream and the id of each task, which are NONE */ \
    FIELD(r, BOOL, lacks_device_ids)       /* which device ran the work; all of it is given to device 0 */

struct capture { CAPTURE_FIELDS(capture) };

/*
 * The fields from clock_offset_ns on say how far the device's clock is from the host's. See host_time in
 * stream/device_clock.h. Without clock_launches nothing is known, and without clock_waits only a lower bound.
 */
#define DEVICE_FIELDS(r) \
    FIELD(r, U32, id) \
    FIELD(r, TEXT, directory)              /* device_N */ \
    FIELD(r, TIME, start_ns) \
    FIELD(r, TIME, end_ns) \
    FIELD(r, TEXT, job) \
    FIELD(r, TEXT, date) \
    FIELD(r, I64, recorded_rank) \
    FIELD(r, REAL, core_mhz)               /* the rated frequency */ \
    FIELD(r, U32, cube_cores) \
    FIELD(r, U32, vector_cores) \
    FIELD(r, I64, clock_offset_ns)         /* to be added to the device's times at start_ns */ \
    FIELD(r, REAL, clock_drift_ppm)        /* by how much that grows with time */ \
    FIELD(r, DURATION, clock_uncertainty_ns) /* the width of the range of offsets that would also fit */ \
    FIELD(r, U64, clock_launches)          /* the tasks that bound the offset from below */ \
    FIELD(r, U64, clock_waits)             /* the synchronizations that bound it from above */ \
    FIELD(r, DURATION, clock_conflict_ns)  /* by how much the worst synchronization still returns too early */ \
    FIELD(r, BOOL, clock_aligned)          /* the stream's times already include the correction */ \
    FIELD(r, ID, boot_ns)                  /* as the capture's, by the device's own files */

struct device { DEVICE_FIELDS(device) };

/* A model that has at least one operator. */
#define MODEL_FIELDS(r) \
    FIELD(r, U32, id) \
    FIELD(r, TEXT, name)

struct model { MODEL_FIELDS(model) };

/* A communicator. */
#define GROUP_FIELDS(r) \
    FIELD(r, ID, id)                       /* the hash of its name, equal on all members */ \
    FIELD(r, TEXT, name)                   /* the decimal id if the capture has no name for it */ \
    FIELD(r, U32, device) \
    FIELD(r, OPTIONAL, size) \
    FIELD(r, OPTIONAL, local_rank) \
    FIELD(r, U32, least_size)              /* of an imported one: the highest rank that its tasks name, plus 1 */

struct group { GROUP_FIELDS(group) };

/*
 * How a column is calculated from the counters of a task's cube or vector cores. C is their cycles and T their
 * time. w, d and e are the sums of the counters, weighted by `weights`, `divisor` and `other_divisor`.
 */
enum formula {
    FORMULA_UNKNOWN,
    FORMULA_TIME,        /* T */
    FORMULA_CYCLES,      /* C */
    FORMULA_RATIO,       /* w / C */
    FORMULA_PIPE_TIME,   /* T w / C */
    FORMULA_QUOTIENT,    /* w / max(d, e) */
    FORMULA_SUM,         /* scale w */
    FORMULA_BANDWIDTH,   /* scale w / (C / the rated Hz) */
    FORMULA_UTILIZATION, /* 100 C / (the cycles that all cube cores offer in the task's duration) */
    FORMULA_COUNT        /* w, a whole number */
};

/* Indexed by enum formula, and ended by NULL. */
extern const char *const formula_names[];

/* A value derived from the core counters, in op_summary's order. analysis/core_counters.h evaluates it. */
#define COLUMN_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* in the database; empty if it is not stored */ \
    FIELD(r, TEXT, heading)                /* in op_summary; empty if it is not printed */ \
    FIELD(r, BOOL, vector)                 /* it reads the vector cores' counters */ \
    ENUM_FIELD(r, formula, formula_names) \
    FIELD(r, NUMBERS, weights) \
    FIELD(r, NUMBERS, divisor) \
    FIELD(r, NUMBERS, other_divisor) \
    FIELD(r, REAL, scale) \
    FIELD(r, BOOL, is_given)               /* it is scale times the task's given value; `formula` is its kind */

struct column { COLUMN_FIELDS(column) };

/* How much of one raw file, with all its slices, was decoded. */
#define SOURCE_FIELDS(r) \
    FIELD(r, MESSAGE, file)                /* relative to the capture, without the slice suffix */ \
    FIELD(r, U64, bytes) \
    FIELD(r, U64, records) \
    FIELD(r, U64, lost_records)            /* a lower bound */ \
    FIELD(r, U64, skipped_bytes) \
    FIELD(r, BOOL, decoded) \
    FIELD(r, MESSAGE, damage)              /* in words; empty if there is none */ \
    FIELD(r, BOOL, unused)                 /* of a known kind that no output needs; it is not decoded */

struct source { SOURCE_FIELDS(source) };

/* The iterations that prof-iter selected. It adds one for each device that has them. */
#define SELECTION_FIELDS(r) \
    FIELD(r, U32, device) \
    FIELD(r, OPTIONAL, model)              /* NONE selects the framework's steps */ \
    FIELD(r, TEXT, model_name) \
    FIELD(r, U32, first) \
    FIELD(r, U32, last) \
    FIELD(r, TIME, start_ns) \
    FIELD(r, TIME, end_ns)

struct selection { SELECTION_FIELDS(selection) };

#define CAPTURE_RECORD(EACH) \
    EACH(RECORD_CAPTURE, 3, capture, DESCRIPTION, capture, CAPTURE_FIELDS)

#define DESCRIPTION_RECORDS(EACH) \
    EACH(RECORD_DEVICE, 4, device, DESCRIPTION, device, DEVICE_FIELDS) \
    EACH(RECORD_MODEL, 5, model, DESCRIPTION, model, MODEL_FIELDS) \
    EACH(RECORD_GROUP, 6, group, DESCRIPTION, group, GROUP_FIELDS) \
    EACH(RECORD_COLUMN, 7, column, DESCRIPTION, column, COLUMN_FIELDS) \
    EACH(RECORD_SOURCE, 8, source, DESCRIPTION, source, SOURCE_FIELDS) \
    EACH(RECORD_SELECTION, 9, selection, DESCRIPTION, selection, SELECTION_FIELDS)
/* clang-format on */

#endif
