/*
 * The state of decoding one capture, and what its parts offer each other.
 *
 * Every raw file is read once, into sorters. Launches and device records then meet in order of their task
 * ids, and the result is merged by time. So neither the order of the raw records nor the distance between a
 * launch and its runs affects memory.
 */
#ifndef PROF_DECODE_DECODER_H
#define PROF_DECODE_DECODER_H

#include "common/sorter.h"
#include "common/stream.h"
#include "tools/prof-decode/chip.h"
#include "tools/prof-decode/directory.h"

struct decoder {
    const struct chip *chip;
    struct directory *host; /* without a host directory, one that has no files */
    ARRAY(struct directory) devices;
    struct prologue prologue;
    struct text_pool texts;
    struct dictionary *dictionary;
    bool expanded_streams; /* device records have 15-bit stream ids */
    int64_t last_ns;       /* the latest end of any record so far */

    struct sorter *timed; /* finished records, by start */
    struct samplers *samplers;
    struct host *host_records;
    struct device_logs *logs;
    struct iterations *iterations;
    struct annotations *annotations;
    struct collectives *collectives;
    ARRAY(struct attachments *) attachments;
};

/* Queues a timed record for the stream, in any order. It is copied, texts and all. */
void emit(struct decoder *decoder, const struct record *record);

/* NULL if the capture has no such device, or it was left out. */
struct directory *decoder_device(struct decoder *decoder, uint32_t id);

/* The string behind a hash of the host records, or else the number in decimal. It lasts as the decoder does.
 */
struct text *hashed_name(struct decoder *decoder, uint64_t hash);

/* The model whose load or execution the thread was in at that time, or NONE. */
uint32_t model_at(struct decoder *decoder, uint32_t thread, int64_t time_ns);
/* NULL if the capture does not name it. */
struct text *model_name(struct decoder *decoder, uint32_t model);

/* The stream and task in the two id words of a device record. */
struct task_address {
    uint32_t device, stream, task;
};
struct task_address unscramble_ids(const struct decoder *decoder, uint32_t device, uint16_t stream_word,
                                   uint16_t task_word);

/* Data that needs to know its task's name or time waits here for the join. */
struct attachments;

enum attach_rule {
    ATTACH_BY_TIME,  /* to the run of the whole task that holds the given time */
    ATTACH_IN_ORDER, /* the k-th of an address to the k-th run of a kernel on the AI Cores there */
    ATTACH_TO_LAUNCH /* to the address's first launch, run or not; the task has no times */
};

/* Called once for each attachment, address by address. `task` is NULL if nothing matches. */
typedef void attach_function(struct decoder *decoder, const struct task *task, const void *payload);

/* The decoder frees it. */
struct attachments *attachments_new(struct decoder *decoder, enum attach_rule rule, size_t payload_size,
                                    attach_function *deliver);
/* With wide task ids the address's stream does not matter. */
void attach(struct attachments *attachments, struct task_address address, int64_t time_ns,
            const void *payload);

#endif
