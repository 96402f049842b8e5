/* Reads JSON as Python's json module writes it, in which a number may be NaN, Infinity or -Infinity. */
#ifndef COMMON_TORCH_PYTHON_JSON_H
#define COMMON_TORCH_PYTHON_JSON_H

#include "common/base/json.h"

/*
 * Parses a file that holds an object into `json`, where those three words become strings. Returns the file's
 * text, which the caller frees, or NULL. In both cases the caller frees `json`.
 */
char *python_json_load(const char *path, struct json *json, struct failure *failure);
/* Calls `take` with each member of a text that python_json_load has returned. `value` is Python's JSON too.
 */
void python_json_members(const char *text, void (*take)(void *context, const char *name, const char *value),
                         void *context);

#endif
