/* The table of the path's parts, summed by one or two keys. */
#ifndef PROF_PATH_OUTPUT_PARTS_H
#define PROF_PATH_OUTPUT_PARTS_H

#include "common/table/table.h"
#include "tools/prof-path/analysis/walk.h"

enum key { BY_NOTHING, BY_RANK, BY_KIND, BY_TYPE, BY_NAME, BY_STEP, KEY_COUNT };

struct keys {
    enum key first, second;
};

/* Suits a row of options, whose place is a struct keys. */
void parse_keys(const char *option, const char *list, void *place);

/* Walks the path. */
struct path_totals write_parts(struct table *table, struct graph *graph, struct keys keys);

#endif
