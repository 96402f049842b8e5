/*
 * The records of the stream, as prof-stream(5) describes them.
 *
 * Times (`_ns`, but for durations) are Unix nanoseconds, and 0 where unknown. An unknown text is empty: a
 * reader never gives NULL, and a writer takes NULL for empty. A field marked "or NONE" is NONE where unknown.
 * Start a record with record_init, which sets all of those.
 *
 * A reader guarantees that times and durations lie in [0, TIME_LIMIT), so their sums and differences in pairs
 * cannot overflow. It guarantees nothing else about values: any jq program may have written them.
 */
#ifndef COMMON_STREAM_RECORD_H
#define COMMON_STREAM_RECORD_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/text.h"

#define NONE UINT32_MAX
#define TIME_LIMIT (INT64_C(1) << 62)

/* The numbers are on the wire: only append. */
enum record_type {
    RECORD_END,
    RECORD_STRING,
    RECORD_STRING_RESET,
    RECORD_CAPTURE,
    RECORD_DEVICE,
    RECORD_MODEL,
    RECORD_GROUP,
    RECORD_COLUMN,
    RECORD_SOURCE,
    RECORD_SELECTION,
    RECORD_ITERATION,
    RECORD_API,
    RECORD_TASK,
    RECORD_LAUNCH,
    RECORD_MARK,
    RECORD_DEVICE_MARK,
    RECORD_MEMORY,
    RECORD_COMM_OP,
    RECORD_COMM_TASK,
    RECORD_SAMPLE,
    RECORD_TYPE_COUNT
};

struct numbers {
    const int64_t *values;
    size_t count;
};

enum cell_kind { CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_TIME };

/* A named value of a sample. The name ends in its unit, if it has one, as in "read(MB/s)". */
struct cell {
    struct text *name;
    enum cell_kind kind;
    union {
        int64_t integer; /* also a time */
        double real;     /* finite */
        struct text *text;
    };
};

struct cells {
    const struct cell *items;
    size_t count;
};

/* The description of a capture. */

struct capture {
    int64_t start_ns,
        end_ns;             /* the host's collection window; without end_info it ends with the last record */
    struct text *directory; /* the name of the PROF directory, without its path */
    struct text *host_name, *host_uid;
    uint32_t pid;
    struct text *process_name;
    uint32_t rank;           /* or NONE; from the best evidence there is */
    int64_t recorded_rank;   /* rank_id of info.json, often -1 */
    struct text *job, *date; /* jobInfo and collectionDateBegin */
    struct text *chip;       /* such as Ascend910B: for display only */
    struct text *cann_version, *driver_version, *collector_version;
    uint32_t level;      /* or NONE; the collection level, 0 to 2 */
    bool has_host;       /* there is a host directory */
    bool has_copy_sizes; /* the capture reports the size and direction of copies */
    bool unfinished;     /* there was no end_info */
};

struct device {
    uint32_t id;
    struct text *directory; /* device_N */
    int64_t start_ns, end_ns;
    struct text *job, *date;
    int64_t recorded_rank;
    double core_mhz; /* rated */
    uint32_t cube_cores, vector_cores;
};

/* A model that has at least one operator. */
struct model {
    uint32_t id;
    struct text *name;
};

/* A communicator. */
struct group {
    uint64_t id;       /* the hash of its name, equal on all members */
    struct text *name; /* the decimal id if the capture has no name for it */
    uint32_t device;
    uint32_t size, local_rank; /* or NONE */
};

/* With C a side's cycles, T its time, and w, d, e the sums of its counters under the three weight lists: */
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

/* A metric of the core counters, in op_summary's column order. common/analysis/core_counters.h evaluates it.
 */
struct column {
    struct text *name;    /* in the database; empty if it is not stored */
    struct text *heading; /* in op_summary; empty if it is not printed */
    bool vector;          /* it reads the task's vector side */
    uint32_t formula;
    struct numbers weights, divisor, other_divisor;
    double scale;
};

/* What became of one raw file, all its slices together. */
struct source {
    struct text *file; /* relative to the capture, without the slice suffix */
    uint64_t bytes, records;
    uint64_t lost_records; /* a lower bound */
    uint64_t skipped_bytes;
    bool decoded;
    struct text *damage; /* in words; empty if there is none */
};

/* Added by prof-iter, once for each device that has the iterations. */
struct selection {
    uint32_t device;
    uint32_t model; /* NONE selects steps */
    struct text *model_name;
    uint32_t first, last;
    int64_t start_ns, end_ns;
};

/* Iterations follow the description, in order of their end. */

struct iteration {
    int64_t start_ns, duration_ns;
    uint32_t device;
    uint32_t model; /* NONE for a framework's step */
    uint32_t number;
    int64_t forward_ns, backward_ns; /* FP start and BP end */
    int64_t
        previous_end_ns; /* the latest end strictly before the start: of any model, or of steps for a step */
    int64_t data_ready_ns; /* the latest end of any model or step before FP, where Data Aug Bound begins */
    struct numbers reduces, get_nexts; /* times: start, end, start, end, ...; an end may be 0 */
};

/*
 * Timed records follow, in order of their start. Each begins with these members. `early` marks one from
 * before the collection window, which exports leave out.
 */
#define TIMED_MEMBERS                                                                                        \
    int64_t start_ns, duration_ns;                                                                           \
    uint32_t device; /* NONE on the host */                                                                  \
    bool early

struct timed {
    TIMED_MEMBERS;
};

enum api_level {
    LEVEL_RUNTIME = 5000,
    LEVEL_COMMUNICATION = 5500,
    LEVEL_NODE = 10000,
    LEVEL_MODEL = 15000,
    LEVEL_ACL = 20000
};

/* A call on the host. */
struct api {
    TIMED_MEMBERS;
    struct text *name;
    uint32_t level, thread;
    uint64_t connection;           /* numbers the capture's calls from 1, in stream order */
    struct text *mode, *id, *item; /* Mode, id and item_id of the timeline; empty stands for "0" */
};

/* How a piece of device work was asked for. */
struct origin {
    uint64_t connection; /* the call, or 0 */
    uint32_t thread;
    int64_t call_ns; /* the begin of that call */
    int64_t
        launch_ns; /* when the host asked for this run: for a loaded graph, when it asked for the replay */
    uint32_t model, iteration, step; /* or NONE */
};

/* The counters of one kind of core. A chip with one kind uses the cube side. */
struct counters {
    uint64_t cycles, time_ps;
    struct numbers values; /* unsigned; missing ones are 0 */
};

enum { TENSOR_INPUTS, TENSOR_OUTPUTS };

/* "1,2;3", "FLOAT;INT32" and "ND;ND". There are no tensors if `types` is empty; a scalar's shape is empty. */
struct tensors {
    struct text *shapes, *types, *formats;
};

static inline bool has_shapes(const struct tensors *tensors)
{
    return tensors->types->length && !text_is(tensors->shapes, "N/A");
}

/* One run of a task on a device. */
struct task {
    TIMED_MEMBERS;
    struct text *name; /* the operator, else the task type */
    struct text *type; /* the host's task type, else the device's */
    uint32_t stream, id, batch;
    uint32_t context; /* or NONE */
    uint64_t key;     /* from 1, roughly in launch order; runs of one launch and context share it */
    uint64_t run;     /* 1 for the key's first run inside the window, 2 for the next; 0 if early */
    struct origin origin;
    bool launched;    /* the host reported it */
    bool is_operator; /* a compute task: it has a row in COMPUTE_TASK_INFO */
    bool listed;      /* it has a row in op_summary */
    bool computing;   /* it counts as Computing in the overlap analysis */
    bool spanning;    /* it extends the span of the overlap analysis */
    bool has_flow;    /* the timeline draws an arrow from its call */
    bool has_counters;
    struct text *kernel; /* the binary's name */
    struct text *core, *op_type, *state, *hf32;
    uint32_t blocks, mix_blocks;
    struct tensors tensors[2];
    struct counters cube, vector;
    bool has_contexts; /* it only encloses context runs, which the timeline and task_time show instead */
    bool schedules;    /* an operator that serves collectives: COMMUNICATION_SCHEDULE_TASK_INFO has its row */
    uint32_t logical_stream;  /* or NONE */
    struct text *device_type; /* empty where the log has none */
    struct text *attributes, *grid_dim, *block_dim;
    bool is_copy;
    uint64_t copy_bytes;
    struct text *copy_direction; /* empty if the copy's size is unknown */
    uint64_t comm_op;            /* the id of the communication operator that it is a task of, or 0 */
};

/* A launch that never ran. It starts when the host reported it. */
struct launch {
    TIMED_MEMBERS;
    struct text *name, *type;
    uint32_t stream, id, batch;
    struct origin origin;
    bool is_operator;
};

enum mark_event { MARK_MARKER, MARK_PUSH_POP, MARK_START_END, MARK_MARKER_EX };

/* An annotation on the host (RECORD_MARK), or one of its appearances on a device (RECORD_DEVICE_MARK). */
struct mark {
    TIMED_MEMBERS;
    struct text *message;
    uint32_t event;
    uint32_t pid, thread;
    bool is_stamp; /* from aclprof, not mstx */

    uint64_t id; /* mstx: ties the two sides together */
    struct text *domain;
    bool on_device; /* host: device marks repeat it */

    uint32_t category; /* stamps */
    int64_t payload_type, message_type;
    uint64_t payload;

    uint32_t stream, task;              /* device */
    int64_t host_start_ns, host_end_ns; /* device; 0 without a host record */
};

/* Operator memory is allocated or released. */
struct memory {
    TIMED_MEMBERS;
    struct text *name;
    uint32_t thread;
    uint64_t address;
    int64_t bytes; /* negative for a release */
    uint64_t total_allocated, total_reserved;
};

/* One execution of a collective. It spans its master tasks; others may start earlier or later. */
struct comm_op {
    TIMED_MEMBERS;
    struct text *name; /* such as hcom_allReduce__586_3_1 */
    struct text *op_type;
    uint64_t id; /* from 1, unique in the capture */
    uint64_t group;
    struct text *group_name; /* as the timeline shows it */
    struct origin origin;
    uint32_t rank_size; /* or NONE */
    uint64_t count;     /* elements; NONE where unknown */
    struct text *data_type, *algorithm;
    bool relay, retry;
    bool fused;           /* MC2 */
    int64_t last_task_ns; /* the latest start among its tasks: none follows in the stream after this time */
};

/* A step of a collective. The same run is also a task record, with the same key. */
struct comm_task {
    TIMED_MEMBERS;
    struct text *name; /* such as Notify_Wait; empty if the collection level gives no descriptions */
    uint64_t key;
    uint32_t stream, task, context; /* context: or NONE */
    uint32_t plane;                 /* or NONE */
    bool master;
    bool device_side;                 /* an AI CPU kernel issued it */
    uint32_t local_rank, remote_rank; /* or NONE; inside the group */
    uint64_t bytes, notify_id;
    double estimate_us;
    double bandwidth;                                      /* GB/s */
    struct text *transport, *link, *data_type, *rdma_type; /* names from common/stream/hccl_names.h */

    /* Its operator. */
    uint64_t op;
    struct text *op_name, *op_type;
    uint64_t group;
    struct text *group_name;
    int64_t op_start_ns, op_end_ns, last_task_ns;
    struct origin origin;
};

/* Anything else that was measured. The metric's name tells what the values are and where they are shown. */
struct sample {
    TIMED_MEMBERS;
    struct text *metric;
    struct cells values;
};

struct record {
    enum record_type type;
    union {
        struct capture capture;
        struct device device;
        struct model model;
        struct group group;
        struct column column;
        struct source source;
        struct selection selection;
        struct iteration iteration;
        struct timed timed;
        struct api api;
        struct task task;
        struct launch launch;
        struct mark mark;
        struct memory memory;
        struct comm_op comm_op;
        struct comm_task comm_task;
        struct sample sample;
    };
};

/* Sets the type, and every field to unknown, 0 or false. */
void record_init(struct record *record, enum record_type type);

/* Copies a record with its texts and lists into the arena. */
void record_copy(struct record *copy, const struct record *record, struct arena *arena);

/* "acl", "node" and so on; "" for a level without a name. */
const char *api_level_name(uint32_t level);

/* Indexed by enum mark_event, and ended by NULL. */
extern const char *const mark_event_names[];

/* Indexed by the runtime's number for them, and ended by NULL. Any other direction is "other". */
extern const char *const copy_direction_names[];

#endif
