#include "tools/prof-path/graph/scales.h"

#include <stdlib.h>

enum { FACTOR_LIMIT = 1000000 };

/* Returns what follows the factor, or NULL if there is none. */
static const char *read_factor(const char *argument, double *factor)
{
    char *rest;
    *factor = strtod(argument, &rest);
    return rest > argument && *factor >= 0 && *factor <= FACTOR_LIMIT ? rest : NULL;
}

void parse_factor(const char *option, const char *argument, void *factor)
{
    const char *rest = read_factor(argument, factor);
    if (!rest || *rest)
        die_usage("%s %s: expected a factor from 0 to %d, such as 0.5", option, argument, FACTOR_LIMIT);
}

void parse_scale(const char *option, const char *argument, void *place)
{
    struct scale scale = {.argument = argument};
    const char *rest = read_factor(argument, &scale.factor);
    if (!rest || *rest != ':' || !rest[1])
        die_usage("%s %s: expected a factor from 0 to %d, a colon and an expression, such as 0.5:computing",
                  option, argument, FACTOR_LIMIT);
    scale.where = where_new("--scale", rest + 1, UINT64_C(1) << RECORD_TASK | UINT64_C(1) << RECORD_COMM_OP);
    struct scales *scales = place;
    *ARRAY_PUSH(scales->list) = scale;
}

void scales_begin_capture(struct scales *scales, const struct prologue *prologue)
{
    for (size_t i = 0; i < scales->list.count; i++)
        where_begin_capture(scales->list.items[i].where, prologue);
}

double scales_factor(struct scales *scales, const struct record *record)
{
    double factor = 1;
    for (size_t i = 0; i < scales->list.count; i++) {
        struct scale *scale = &scales->list.items[i];
        if (where_holds(scale->where, record)) {
            factor = MIN(factor * scale->factor, FACTOR_LIMIT);
            scale->has_matched = true;
        }
    }
    return factor;
}

void scales_warn_of_unmatched(const struct scales *scales)
{
    for (size_t i = 0; i < scales->list.count; i++)
        if (!scales->list.items[i].has_matched)
            warning("--scale %s: no task or transfer matches", scales->list.items[i].argument);
}

void scales_free(struct scales *scales)
{
    for (size_t i = 0; i < scales->list.count; i++)
        where_free(scales->list.items[i].where);
    free(scales->list.items);
}
