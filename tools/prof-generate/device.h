/* The device's records. They may be given in any order, and reach their files in order of time. */
#ifndef PROF_GENERATE_DEVICE_H
#define PROF_GENERATE_DEVICE_H

#include "tools/prof-generate/task.h"

#define NEVER INT64_MAX

/* Where the file's 4-bit counter goes in the record's first word. */
enum sequence_shift { NO_SEQUENCE = 0, HWTS_SEQUENCE = 4, STARS_SEQUENCE = 6 };

void queue_record(struct device *device, const char *stem, int64_t time, const uint8_t *record, size_t size,
                  enum sequence_shift shift);
/* Writes the records that are earlier than `time`. The caller must queue no such record afterwards. */
void flush_device(struct capture *capture, struct device *device, int64_t time);

/* The head of a record of stars_soc or ffts_profile, with the task's ids. */
void put_stars_head(const struct capture *capture, uint8_t *record, unsigned function, unsigned entry_type,
                    const struct task *task);
/* A run that ends NEVER has no end record. */
void log_run(struct capture *capture, const struct task *task, struct span run);
void log_context(struct capture *capture, const struct task *task, uint32_t context, enum task_type type,
                 struct span run);
void log_mark(struct capture *capture, const struct task *task, int64_t time);
/* Logs the wrap of a stream's task ids at the task `flip`, or the stream's end if `flip` is NULL. */
void log_flip(struct capture *capture, const struct stream *stream, const struct task *flip, int64_t time);
void log_frequency(struct capture *capture, struct device *device, int64_t time, uint32_t mhz);
/* Stack s of 4 reads (s + 1) × `mib` MiB since the previous sample, and writes half as much. */
void log_hbm(struct device *device, int64_t time, uint64_t mib);

#endif
