/* What the host does that keeps it from launching work: synchronizing, compiling, loading data and the like.
 */
#ifndef PROF_ADVISE_RULES_SITES_H
#define PROF_ADVISE_RULES_SITES_H

#include "tools/prof-advise/findings/findings.h"

struct sites;

struct sites *sites_new(struct inquiry *inquiry);
/* Takes api, mark, torch_op, python_call and python_gc records, in the stream's order. */
void sites_add(struct sites *sites, const struct record *record);

/* The host is late from `start_ns` until it launches at `end_ns`, on its own clock. That costs `idle_ns`. */
struct delay {
    int64_t start_ns, end_ns, idle_ns;
    const struct kind *next_kind; /* of what it launches; NULL for a collective */
};

/*
 * Adds to the findings the part of the idle time that the sites explain, and returns the rest. Call it after
 * the last sites_add, with delays in order and apart, until sites_rewind.
 */
int64_t sites_explain(struct sites *sites, struct delay delay);
void sites_rewind(struct sites *sites);
void sites_free(struct sites *sites);

#endif
