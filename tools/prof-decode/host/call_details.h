/*
 * Call details are the host records that get their meaning from the API call in which their time lies:
 * queued tasks, operators, tensors and so on. They are read into one sequence, sorted by time.
 */
#ifndef PROF_DECODE_HOST_CALL_DETAILS_H
#define PROF_DECODE_HOST_CALL_DETAILS_H

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/collective.h"

enum detail_kind {
    DETAIL_COPY,
    DETAIL_TRACK,
    DETAIL_OPERATOR,
    DETAIL_TENSORS,
    DETAIL_ATTRIBUTES,
    DETAIL_CONTEXTS,
    DETAIL_COLLECTIVE,
    DETAIL_COMM_TASK,
    DETAIL_CONTEXT_RANGE
};

/* The head of every detail. The major key is its time. */
struct call_detail {
    struct sort_key key;
    uint32_t thread;
    uint8_t kind;
    bool aging;
    uint16_t gaps; /* raw_gaps of its file */
};

/* These two track types are not tasks. A flip says that the task ids of a stream start again. */
enum { TRACK_MAINTENANCE = 6, TRACK_FLIP = 98 };

/* A task track: the runtime's record of a task that it queued. */
struct track_detail {
    struct call_detail head;
    struct text *kernel;
    uint32_t type;
    uint32_t id; /* the flip count is its upper half, unless the chip has wide ids */
    uint16_t device, stream;
    uint16_t launch[6]; /* blocks, argument bytes and ratio, or the grid and block sizes; 0 if not reported */
    bool has_launch;
};

struct copy_detail {
    struct call_detail head;
    uint64_t bytes, bytes_per_task;
    uint32_t direction;
};

struct operator_detail {
    struct call_detail head;
    struct text *name, *type;
    uint32_t core;
    uint16_t blocks, ratio;
    bool hf32;
};

struct tensor_detail {
    struct call_detail head;
    struct text *name;
    tensor_list tensors;
    bool is_doubtful; /* another record of the same list may be lost */
};

struct attribute_detail {
    struct call_detail head;
    struct text *attributes;
};

/* The context ids of a launch. A DETAIL_CONTEXT_RANGE has two, the first and the last of the range. */
struct context_detail {
    struct call_detail head;
    struct text *name;
    uint32_t count;
    uint32_t ids[];
};

struct collective_detail {
    struct call_detail head;
    struct collective_info info;
};

struct comm_task_detail {
    struct call_detail head;
    struct comm_task_description comm_task;
    uint64_t group;
    uint32_t rank_count, context;
};

struct sorter *call_details_read(struct host_reports *reports);

static inline void set_detail_head(struct call_detail *detail, const struct host_reader *reader,
                                   const uint8_t *record, enum detail_kind kind)
{
    detail->thread = u32_at(record, HOST_HEAD_THREAD_AT);
    detail->kind = (uint8_t)kind;
    detail->aging = reader->aging;
    detail->gaps = (uint16_t)raw_gaps(reader->raw);
}

#endif
