/* What is said before the findings and after them. */
#ifndef PROF_ADVISE_OUTPUT_SENTENCES_H
#define PROF_ADVISE_OUTPUT_SENTENCES_H

#include "tools/prof-advise/rules/advice.h"

typedef ARRAY(struct text *) sentence_list;

/* The verdict, the stragglers, the doubt and the step time. The caller frees the items. */
sentence_list headline_of(const struct advice *advice, struct arena *arena);
/*
 * How to read the findings, and what to collect for more. `predicts` says that a row shown has a prediction.
 * The caller frees the items.
 */
sentence_list closing_of(const struct advice *advice, size_t rows_shown, bool predicts, struct arena *arena);

struct text *readable_duration(struct arena *arena, int64_t ns);

#endif
