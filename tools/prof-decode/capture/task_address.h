/*
 * How records name a task, and every rule that depends on the width of its id.
 *
 * A narrow id has 16 bits and is counted on each stream, so it wraps. A wide id has 32 bits and is unique on
 * the device, so the device's records need not name the stream.
 */
#ifndef PROF_DECODE_CAPTURE_TASK_ADDRESS_H
#define PROF_DECODE_CAPTURE_TASK_ADDRESS_H

#include "tools/prof-decode/capture/capture_files.h"

enum { UNKNOWN_STREAM = 65535 };

struct task_address {
    uint32_t device, stream, task;
};

static inline bool has_wide_ids(const struct capture_files *files)
{
    return files->chip->scheduler == SCHEDULER_WIDE_STARS;
}

/* Whether task ids start again, so that only an id and its batch together name one task. */
static inline bool task_ids_wrap(const struct capture_files *files)
{
    return !has_wide_ids(files);
}

/* Whether a task can have contexts, which share its id. With wide ids, every part has an id of its own. */
static inline bool tasks_have_contexts(const struct capture_files *files)
{
    return !has_wide_ids(files);
}

/* Whether the runtime splits a long stream into several, as it must where ids are counted on each stream. */
static inline bool streams_are_split(const struct capture_files *files)
{
    return !has_wide_ids(files);
}

/* The task id in the 32-bit word of a host record. The upper half of a narrow id's word is its flip count. */
static inline uint32_t host_task_id(const struct capture_files *files, uint32_t word)
{
    return has_wide_ids(files) ? word : word & 0xFFFF;
}

/* The stream of a task that only the device has reported. */
static inline uint32_t device_stream(const struct capture_files *files, struct task_address address)
{
    return has_wide_ids(files) ? UNKNOWN_STREAM : address.stream;
}

/* Decodes the two 16-bit id words of a device record, between which the driver swaps some bits. */
static inline struct task_address unscramble_ids(const struct capture_files *files, uint32_t device,
                                                 uint16_t stream_word, uint16_t task_word)
{
    uint32_t s = stream_word;
    uint32_t t = task_word;
    if (files->expanded_streams)
        return s & 0x8000 ? (struct task_address){device, t & 0x7FFF, (t & 0x8000) | (s & 0x7FFF)}
                          : (struct task_address){device, s, t};
    if (s & 0x1000)
        return (struct task_address){device, s & 0x7FF, (s & 0xE000) | (t & 0x1FFF)};
    if (s & 0x2000)
        return (struct task_address){device, t & 0x7FF, (t & 0xF000) | (s & 0x0FFF)};
    return (struct task_address){device, s & 0x7FF, t};
}

/* Decodes the ids of a record from the AI CPU. Only the lower half of a narrow id's word counts. */
struct task_address aicpu_address(const struct capture_files *files, uint32_t device, uint16_t stream_word,
                                  uint32_t task_word);

/* The major key of every sorter that takes part in the join. */
static inline uint64_t address_key(const struct capture_files *files, struct task_address address)
{
    uint64_t stream = has_wide_ids(files) ? 0 : address.stream & 0xFFFF;
    return (uint64_t)address.device << 48 | stream << 32 | address.task;
}

static inline struct task_address key_address(uint64_t key)
{
    return (struct task_address){(uint32_t)(key >> 48), (uint32_t)(key >> 32) & 0xFFFF, (uint32_t)key};
}

#endif
