/* The host's API calls, sorted by their begin. */
#ifndef PROF_DECODE_HOST_CALLS_H
#define PROF_DECODE_HOST_CALLS_H

#include "common/clocks/causality.h"
#include "common/stream/prepared.h"
#include "tools/prof-decode/capture/capture_files.h"

/* What all calls of one level and type share. */
struct call_kind {
    uint32_t level;
    struct text *name, *mode, *id;
    enum call_wait wait;
    bool item_is_number;
    bool is_step_info, is_model_load, is_master, orders_streams;
};

/* The major key is the begin. The minor one puts the higher level, and then the longer call, first. */
struct call {
    struct sort_key key;
    uint32_t thread, kind;
    struct text *item; /* NULL if the raw item is 0 */
};

/* Few calls have a request id, so it is kept apart from them. */
struct call_request {
    struct sort_key key;
    uint64_t id;
};

enum { CALL_DURATION_BITS = 48 };

static inline int64_t call_begin(const struct call *call)
{
    return (int64_t)call->key.major;
}

static inline int64_t call_end(const struct call *call)
{
    return (int64_t)(call->key.major + (~call->key.minor & ((UINT64_C(1) << CALL_DURATION_BITS) - 1)));
}

struct calls {
    const struct capture_files *files;
    struct sorter *sorted;   /* a call's connection id is its position here, from 1 */
    struct sorter *requests; /* a struct call_request for each call of the model level, in the same order */
    struct sorter *waits;    /* the synchronizations again */
    struct prepared_records *prepared; /* or NULL; see calls_prepare */
    uint64_t prepared_count;
    ARRAY(struct call_kind) kinds;
    struct map kind_numbers;
    struct map load_ends; /* int64_t by thread, while records are made */
    int64_t last_ns;
};

/* Reads api_event.data. It may run in parallel with call_details_read: they share only the dictionaries. */
struct calls *calls_read(const struct capture_files *files);
/* Makes the stream record of a call. The calls must be given in their sorted order. */
void call_to_record(struct calls *calls, const struct call *call, uint64_t connection, struct record *record);
/* Encodes the first calls, as a rule all, and leaves `sorted` at the rest. Nothing else may read it
 * meanwhile. */
void calls_prepare(struct calls *calls);
void calls_free(struct calls *calls);

#endif
