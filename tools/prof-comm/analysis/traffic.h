/* Sums of packets by key, in bounded memory however many keys there are. */
#ifndef PROF_COMM_ANALYSIS_TRAFFIC_H
#define PROF_COMM_ANALYSIS_TRAFFIC_H

#include "common/sort/sorter.h"
#include "common/stream/record.h"

/* The first five are the entries of communication.json, in its order. */
enum transport {
    TRANSPORT_RDMA,
    TRANSPORT_HCCS,
    TRANSPORT_PCIE,
    TRANSPORT_SDMA, /* of a packet: it took some other link. Of an entry: all packets that SDMA moved off chip
                     */
    TRANSPORT_SIO,
    TRANSPORT_LOCAL,
    TRANSPORT_COUNT
};

struct traffic {
    int64_t packets, large_packets, bytes, ns;
};

struct tally {
    struct sort_key key;
    struct traffic traffic;
    enum transport transport; /* of the packet that was added last */
};

/* All zero is empty. Add everything, then rewind and read, as often as needed. */
struct tallies {
    ARRAY(struct tally) recent; /* in order of their keys */
    struct sorter *spilled;
    size_t position;
    struct tally merged;
};

/* A stream may hold any number, so sums stop below TIME_LIMIT rather than overflow. */
static inline void add_capped(int64_t *sum, int64_t value)
{
    *sum = MIN(*sum + value, TIME_LIMIT - 1);
}

void traffic_add(struct traffic *sum, const struct traffic *part);
/* Bytes per nanosecond are GB/s. It is 0 without time. */
double traffic_bandwidth(const struct traffic *traffic);

void tallies_add(struct tallies *tallies, const struct tally *tally);
void tallies_rewind(struct tallies *tallies);
/* The sum of the next key, or NULL. It holds until the next call. */
const struct tally *tallies_next(struct tallies *tallies);
/* The same, but only if that is its major key. */
const struct tally *tallies_next_of(struct tallies *tallies, uint64_t major);
/* Empties it, but keeps memory for reuse. */
void tallies_clear(struct tallies *tallies);
void tallies_free(struct tallies *tallies);

#endif
