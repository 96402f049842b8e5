/* Sums of packets by key, in bounded memory however many keys there are. */
#ifndef COMMON_COLLECTIVES_TRAFFIC_H
#define COMMON_COLLECTIVES_TRAFFIC_H

#include "common/sort/sorter.h"
#include "common/stream/record.h"

/* Those before LOCAL are the entries of communication.json, in its order. */
enum transport {
    TRANSPORT_RDMA,
    TRANSPORT_HCCS,
    TRANSPORT_PCIE,
    /* A packet has this value if its link is unknown. The entry also sums HCCS, PCIE and SIO. */
    TRANSPORT_SDMA,
    TRANSPORT_SIO,
    TRANSPORT_UB,
    TRANSPORT_LOCAL,
    TRANSPORT_COUNT
};

struct traffic {
    int64_t packets, large_packets, bytes, ns;
};

struct traffic_sum {
    struct sort_key key;
    struct traffic traffic;
    enum transport transport; /* of the packet that was added last */
};

/* A zeroed struct is empty. Add everything first; then rewind and read as often as needed. */
struct traffic_sums {
    ARRAY(struct traffic_sum) recent; /* in order of their keys */
    struct sorter *spilled;
    size_t position;
    struct traffic_sum merged;
};

/* A stream may hold any number, so sums stop below TIME_LIMIT rather than overflow. */
static inline void add_capped(int64_t *sum, int64_t value)
{
    *sum = MIN(*sum + value, TIME_LIMIT - 1);
}

/* The bits of doubles that are not negative sort as their values do. */
static inline uint64_t sortable(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void traffic_add(struct traffic *sum, const struct traffic *part);
/* Returns GB/s, which is bytes per nanosecond, or 0 if no time passed. */
double traffic_bandwidth(const struct traffic *traffic);

void traffic_sums_add(struct traffic_sums *sums, const struct traffic_sum *sum);
void traffic_sums_rewind(struct traffic_sums *sums);
/* Returns the sum of the next key, or NULL. The result is valid until the next call. */
const struct traffic_sum *traffic_sums_next(struct traffic_sums *sums);
/* Returns the next sum only if its major key is `major`, and otherwise NULL. */
const struct traffic_sum *traffic_sums_next_of(struct traffic_sums *sums, uint64_t major);
/* Removes all sums, but keeps the memory for reuse. */
void traffic_sums_clear(struct traffic_sums *sums);
void traffic_sums_free(struct traffic_sums *sums);

#endif
