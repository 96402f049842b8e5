/* Tests records with an expression in SQL, which sees each as the only row of a table of its fields. */
#ifndef COMMON_WHERE_WHERE_H
#define COMMON_WHERE_WHERE_H

#include "common/stream/stream.h"

struct where;

/* `types` has a bit for each type of record to be tested. A wrong expression is wrong usage of `option`. */
struct where *where_new(const char *option, const char *expression, uint64_t types);
/* The prologue must stay valid while its capture's records are tested. */
void where_begin_capture(struct where *where, const struct prologue *prologue);
bool where_holds(struct where *where, const struct record *record);
void where_free(struct where *where);

#endif
