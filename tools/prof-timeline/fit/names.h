/* Numbers for the names of slices, in bounded memory. */
#ifndef PROF_TIMELINE_FIT_NAMES_H
#define PROF_TIMELINE_FIT_NAMES_H

#include "common/base/out.h"
#include "common/sort/blob_file.h"
#include "common/sort/paged_array.h"

/* After this many different names all are forgotten, and one that comes again gets a new number. */
enum { RECENT_NAME_LIMIT = 1 << 16 };

struct names {
    struct map recent;          /* (hash, length) to a number */
    struct paged_array *places; /* by number */
    struct blob_file *bytes;
};

struct names names_new(void);
uint32_t name_number(struct names *names, const char *bytes, size_t length);
size_t name_length(struct names *names, uint32_t number);
void write_name(struct names *names, uint32_t number, struct out *out);
void names_free(struct names *names);

#endif
