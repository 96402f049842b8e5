/* Makes sample records. A sampler gives the values in the order in which common/metrics/ declares them. */
#ifndef PROF_DECODE_SAMPLERS_VALUES_H
#define PROF_DECODE_SAMPLERS_VALUES_H

#include <math.h>

#include "common/stream/hccl_names.h"
#include "tools/prof-decode/samplers/samplers.h"

enum { SAMPLE_VALUE_LIMIT = 64 };

/* One value of a sample. A zeroed value is absent, and is left out of the record. */
struct value {
    enum { VALUE_ABSENT, VALUE_INTEGER, VALUE_REAL, VALUE_STRING } kind;
    union {
        int64_t integer;
        double real;
        const char *string;
    };
    struct text *name; /* set only for values beyond those that the metric declares */
};

#define ABSENT ((struct value){0})

static inline struct value real(double number)
{
    return (struct value){.kind = VALUE_REAL, .real = isfinite(number) ? number : 0};
}

static inline struct value integer(int64_t number)
{
    return (struct value){.kind = VALUE_INTEGER, .integer = number};
}

static inline struct value natural(uint64_t number)
{
    return number <= INT64_MAX ? integer((int64_t)number) : real((double)number);
}

/* NULL gives an absent value. The bytes need not be UTF-8. */
static inline struct value string(const char *bytes)
{
    return bytes ? (struct value){.kind = VALUE_STRING, .string = bytes} : ABSENT;
}

static inline struct value present_if(bool condition, struct value value)
{
    return condition ? value : ABSENT;
}

/* A number without a name is spelled in decimal. The value lasts until the next sample is made. */
struct value enum_name(struct samplers *samplers, const struct hccl_name *names, uint8_t number);

/* `metric` must outlive the samplers, as a literal does. An end before the start gives a duration of 0. */
void put_values(struct samplers *samplers, const struct directory *directory, const char *metric,
                int64_t start_ns, int64_t end_ns, const struct value *values, size_t count);

#define PUT_SPAN(samplers, directory, metric, start_ns, end_ns, ...)                                         \
    do {                                                                                                     \
        const struct value sample_values[] = {__VA_ARGS__};                                                  \
        put_values(samplers, directory, metric, start_ns, end_ns, sample_values, COUNT_OF(sample_values));   \
    } while (0)

#endif
