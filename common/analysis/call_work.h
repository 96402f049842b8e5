/*
 * Gathers the compute kernels of each outermost host call, in bounded memory. A kernel that no call encloses
 * is a bare call of its own name. Bare kernels of one name and thread that overlap on different streams are
 * one call.
 */
#ifndef COMMON_ANALYSIS_CALL_WORK_H
#define COMMON_ANALYSIS_CALL_WORK_H

#include "common/stream/stream.h"

struct call_work {
    struct text *name;
    bool is_bare;
    int64_t call_ns;  /* 0 if unknown */
    int64_t first_ns; /* the start of its first kernel, on the host's clock */
    int64_t busy_ns;  /* for how long at least one of its kernels ran */
    int64_t kernels;  /* may be 0 */
};

struct call_gatherer;

/* A gatherer serves one capture. */
struct call_gatherer *call_gatherer_new(const struct prologue *prologue);
/* Takes each api and task record, the early ones too. */
void call_gatherer_add(struct call_gatherer *gatherer, const struct record *record);
/* Gives each call to `take`, in no useful order, and frees the gatherer. The name is valid in `take`. */
void call_gatherer_finish(struct call_gatherer *gatherer,
                          void (*take)(void *context, const struct call_work *call), void *context);

#endif
