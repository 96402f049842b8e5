/*
 * Sums times by folded stack. A deep stack has many kilobytes and recurs for thousands of kernels, so it is
 * known by a hash of what it is made from, and spelled out only when that is new.
 */
#ifndef PROF_SUMMARY_ANALYSIS_STACK_SUMS_H
#define PROF_SUMMARY_ANALYSIS_STACK_SUMS_H

#include "common/analysis/duration_stats.h"

struct stack_sums;

struct stack_sums *stack_sums_new(void);
/* Keeps a piece that many stacks contain, and returns its number, from 1. All precede the first stack. */
uint64_t stack_sums_keep_piece(struct stack_sums *sums, const char *bytes, size_t length);
/* Returns true if the hash is new. Then call stack_sums_spell before anything else. */
bool stack_sums_add(struct stack_sums *sums, uint64_t hash, int64_t ns);
/* The stack is the bytes, with the piece of that number, unless it is 0, inserted at `piece_at`. */
void stack_sums_spell(struct stack_sums *sums, const char *bytes, size_t length, uint64_t piece,
                      size_t piece_at);
/* Frees `sums`, and returns the sum for each distinct stack, for the caller to read and free. */
struct duration_stats *stack_sums_finish(struct stack_sums *sums);

#endif
