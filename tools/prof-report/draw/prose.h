/* Turns what the filters say at a terminal into sentences for a reader who has only the page. */
#ifndef PROF_REPORT_DRAW_PROSE_H
#define PROF_REPORT_DRAW_PROSE_H

#include "common/base/text.h"

/*
 * Returns one line as sentences, with a capital and a full stop. They lack the filter's name at the start,
 * and each clause on a tool or its predictions. The result is empty if nothing else was said.
 */
const char *plain_sentences(struct arena *arena, const char *line);

/* Returns the first of the lines, or NULL if there is none, and moves `*lines` on to the next. */
const char *next_line_of(struct arena *arena, const char **lines);

#endif
