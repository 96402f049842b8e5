/* The host's calls, from CANN_API. Tasks and collectives refer to them by the database's connection ids. */
#ifndef PROF_IMPORT_DATABASE_CALLS_H
#define PROF_IMPORT_DATABASE_CALLS_H

#include "tools/prof-import/database/strings.h"

struct call {
    struct sort_key key;
    int64_t start_ns, end_ns;
    uint64_t id_key; /* see connection_key */
    string_id name;
    uint32_t level, thread;
};

/* Both sorters can be rewound. */
struct calls {
    struct sorter *by_start; /* struct call; the stream numbers them from 1 in this order */
    struct sorter *by_id;    /* struct call, by `id_key` and that number */
};

/* What a task or a collective keeps of its call. All zero if it has none. */
struct caller {
    uint64_t connection;
    int64_t start_ns, end_ns;
    uint32_t thread;
    string_id name;
};

struct calls calls_read(struct database_file *file);
/* The key by which a connection id sorts; 0 for none. */
uint64_t connection_key(union value id);
/* Finds the call with that key. The keys must not fall until `by_id` is rewound. */
struct caller calls_find(const struct calls *calls, uint64_t key);
void call_to_record(struct strings *strings, const struct call *call, uint64_t connection,
                    struct record *record);
void calls_free(struct calls *calls);

#endif
