/* Everything that becomes a sample record. The main thread calls these in the order of this file. */
#ifndef PROF_DECODE_SAMPLERS_H
#define PROF_DECODE_SAMPLERS_H

#include "tools/prof-decode/decoder.h"

/* Each row of struct chip points to one of these. */
extern const struct sampler_traits samplers_910, samplers_310p, samplers_910b, samplers_310b, samplers_950;

/* Creates decoder->samplers, and reads the changes of core frequency and voltage on all devices. */
void frequencies_read(struct decoder *decoder);

/* Reads every other sampled file of the host and the devices. Dictionaries and models are known by now. */
void samplers_read(struct decoder *decoder);

/* Takes a 256-byte record of aicpu.data that is neither an iteration mark nor part of a collective. */
void sample_aicpu_record(struct decoder *decoder, struct directory *device, const uint8_t *record);

/* Returns the core MHz in force at a time, for turning cycles into time. */
double frequency_at(const struct decoder *decoder, const struct directory *device, int64_t time_ns);

/* The first and the last block that one kind of core started for a task. */
struct block_run {
    int64_t start_ns, end_ns;
    uint32_t core;
};
void sample_blocks(struct decoder *decoder, const struct task *task, bool vector,
                   const struct block_run *first, const struct block_run *last);

/* Emits the samples that needed all task lookups to be answered, and frees decoder->samplers. */
void samplers_finish(struct decoder *decoder);

#endif
