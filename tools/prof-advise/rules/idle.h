/* The rules on idle time. Each moment of it goes to at most one finding. */
#ifndef PROF_ADVISE_RULES_IDLE_H
#define PROF_ADVISE_RULES_IDLE_H

#include "common/analysis/device_time.h"
#include "tools/prof-advise/findings/findings.h"

/* Where this rule has a finding, the launches are what keeps the host busy. */
extern const struct rule small_launches;

struct idle_rules;

/* The work that ends a gap. */
struct next_work {
    const struct kind *kind;   /* NULL for a collective */
    const struct place *place; /* or NULL */
    bool is_in_graph;
};

struct idle_rules *idle_rules_new(struct inquiry *inquiry);
/* Takes what sites_add does. */
void idle_rules_add_call(struct idle_rules *rules, const struct record *record);
void idle_rules_add_gap(struct idle_rules *rules, const struct gap *gap, struct next_work next);
/* Adds the findings and frees the rules. Gaps tell nothing if they are few, or if the log lost many kernels.
 */
void idle_rules_finish(struct idle_rules *rules, bool gaps_are_telling);

#endif
