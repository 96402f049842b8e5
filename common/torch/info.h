/* Reads profiler_info.json, in which torch_npu's profiler keeps its settings. */
#ifndef COMMON_TORCH_INFO_H
#define COMMON_TORCH_INFO_H

#include "common/base/json.h"
#include "common/stream/record.h"

/* The name that the file has in the directory, or the plain one if there is none. The caller frees it. */
char *profiler_info_name(const char *directory);
/* The rank in a name such as profiler_info_3.json, or NONE. */
uint32_t rank_in_name(const char *name);
/*
 * Fills `settings` from the file, with texts in the arena. If it fails, they have only the rank in the file's
 * name. In both cases the caller frees `info`.
 */
bool profiler_info_read(const char *path, struct arena *arena, struct framework *settings, struct json *info,
                        struct failure *failure);

/* Reads a whole number below `limit` from its digits, since a double would lose a time's last digits. */
bool info_count(const struct json *info, const char *key, uint64_t limit, uint64_t *count);
bool info_is_on(const struct json *info, const char *key);

#endif
