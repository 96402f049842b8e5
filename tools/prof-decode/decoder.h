/*
 * The state of decoding one capture, and what its parts offer each other.
 *
 * Every raw file is read once, into sorters. Launches and device records then meet in order of their task
 * ids, and the result is merged by time. So neither the order of the raw records nor the distance between a
 * launch and its runs affects memory.
 */
#ifndef PROF_DECODE_DECODER_H
#define PROF_DECODE_DECODER_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"
#include "tools/prof-decode/capture/directory.h"
#include "tools/prof-decode/chips/chip.h"

struct decoder {
    const struct chip *chip;
    struct directory *host; /* without a host directory, one that has no files */
    ARRAY(struct directory) devices;
    struct prologue prologue;
    struct text_pool texts;
    struct dictionary *dictionary;
    bool expanded_streams; /* device records have 15-bit stream ids */
    int64_t last_ns;       /* the latest end of any record so far */

    bool launches_lost; /* the host's task tracks or calls are damaged */
    bool contexts_lost; /* and its lists of contexts */

    struct sorter *timed; /* finished records, by start */
    struct samplers *samplers;
    struct sorter *launches; /* struct launch_item, by address */
    struct sorter *runs;     /* struct run_item, by start */
    struct calls *calls;
    struct tensor_store *tensors;
    struct graphs *graphs;
    struct task_kinds *task_kinds;
    struct task_texts *task_texts;
    struct device_logs *logs;
    struct iterations *iterations;
    struct sorter *device_marks; /* the annotations that devices report */
    struct collectives *collectives;
    struct kfc *kfc;
    ARRAY(struct task_lookup *) attachments;
    ARRAY(struct raw_file *) other_losses; /* those that belong to no raw file that is there */

    /* Every launch changes it, so it keeps out of the cache lines that other threads read. */
    _Alignas(128) uint64_t last_key;
};

enum decode_result { DECODED, DECODED_WITH_DAMAGE, DECODED_IN_PART, NOT_DECODED };

/* Writes one capture's segment, and warns of all that is wrong with it. */
enum decode_result decode_capture(const char *path, struct stream_writer *writer);

/* Queues a timed record for the stream, in any order. It is copied, texts and all. */
void emit(struct decoder *decoder, const struct record *record);

/* Notes a loss that has no raw file to go with: `name` is what is missing, relative to the directory. */
struct raw_file *decoder_loss(struct decoder *decoder, const struct directory *directory, const char *name);

static inline void note_end(struct decoder *decoder, int64_t end_ns)
{
    decoder->last_ns = MAX(decoder->last_ns, end_ns);
}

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

/* Orders the items of every sorter that takes part in the join. */
static inline uint64_t address_key(const struct decoder *decoder, struct task_address address)
{
    uint64_t stream = decoder->chip->wide_task_ids ? 0 : address.stream & 0xFFFF;
    return (uint64_t)address.device << 48 | stream << 32 | address.task;
}

static inline struct task_address key_address(uint64_t key)
{
    return (struct task_address){(uint32_t)(key >> 48), (uint32_t)(key >> 32) & 0xFFFF, (uint32_t)key};
}

/* Data that needs to know its task's name or time waits here for the join. */
struct task_lookup;

enum lookup_rule {
    LOOKUP_BY_TIME,  /* to the run of the whole task that holds the given time */
    LOOKUP_IN_ORDER, /* the k-th of an address to the k-th run of a kernel on the AI Cores there */
    LOOKUP_LAUNCH    /* to the address's first launch, run or not; the task has no times */
};

/* Called once for each attachment, address by address. `task` is NULL if nothing matches. */
typedef void lookup_function(struct decoder *decoder, const struct task *task, const void *payload);

/* The decoder frees it. */
struct task_lookup *task_lookup_new(struct decoder *decoder, enum lookup_rule rule, size_t payload_size,
                                    lookup_function *deliver);
/* With wide task ids the address's stream does not matter. */
void task_lookup_add(struct task_lookup *attachments, struct task_address address, int64_t time_ns,
                     const void *payload);

#endif
