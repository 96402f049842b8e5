#include "tools/prof-decode/join/batch_numbers.h"

#include <stdlib.h>

#include "common/base/search.h"
#include "tools/prof-decode/join/lives.h"

/*
 * How long before its launch a run may seem to start because the clocks drift. A stream needs longer than
 * this to use all its task ids, so the launch cannot be one of the next batch.
 */
static const int64_t EARLY_START_LIMIT_NS = 100000000;

struct batch_numbers {
    struct map streams; /* struct numbered_stream, by device and stream */
};

const struct numbered_stream *numbered_stream(const struct batch_numbers *numbers,
                                              struct task_address address)
{
    return map_find(&numbers->streams, address.device, address.stream);
}

/* Returns the last period that starts before `time_ns`, or else the first period. */
static struct period *period_at(const struct numbered_stream *stream, int64_t time_ns)
{
    struct period *last = &stream->periods.items[stream->periods.count - 1];
    return last - LOWER_BOUND(back, stream->periods.count - 1, (last - back)->start_ns >= time_ns);
}

uint32_t launch_batch(const struct numbered_stream *stream, uint32_t index)
{
    return stream ? stream->batch_numbers[index] : 0;
}

struct run_batches run_batches(const struct numbered_stream *stream, int64_t start_ns)
{
    if (!stream)
        return (struct run_batches){0};
    const struct period *end = stream->periods.items + stream->periods.count;
    const struct period *own = period_at(stream, start_ns), *first = own, *last = own;
    if (own->cause == AFTER_GUESSED_DESTROY && start_ns - own->start_ns <= CLOCK_SLACK_NS)
        first = period_at(stream, own->start_ns);
    if (own + 1 < end && own[1].cause == AFTER_GUESSED_DESTROY &&
        own[1].start_ns - start_ns <= CLOCK_SLACK_NS)
        last = period_at(stream, own[1].start_ns + 1);
    return (struct run_batches){first->batch_number, own->batch_number, last->batch_number};
}

/*
 * Returns the first period after the chain that begins at `period`. A chain is a series of periods with only
 * wraps between them, so one flip count gives all: if the second period has 4, the first has 3.
 */
static struct period *chain_end(struct period *period, const struct period *end)
{
    do
        period++;
    while (period < end && period->cause == AFTER_WRAP);
    return period;
}

static const struct period *first_reported(const struct period *period, const struct period *end)
{
    while (period < end && !period->is_reported)
        period++;
    return period < end ? period : NULL;
}

/*
 * Returns whether a life's flip counts must be found by comparing runs with launches. That is so if the life
 * has launched batches and a wrap, and the device reported no count for one of its chains.
 */
static bool needs_count_from_runs(const struct numbered_stream *stream, const struct life *life)
{
    struct period *end = stream->periods.items + life->end_period;
    bool lacks_count = false, wraps = life->end_batch - life->first_batch > 1;
    for (struct period *chain = stream->periods.items + life->first_period, *next; chain < end;
         chain = next) {
        next = chain_end(chain, end);
        lacks_count |= !first_reported(chain, next);
        wraps |= next - chain > 1;
    }
    return lacks_count && wraps && life->first_batch < life->end_batch;
}

/* Keeps a launch and a run of one address in the run's period, if no pair there was closer in time. */
static void keep_if_closest(const struct numbered_stream *stream, int64_t start_ns, int64_t launch_ns,
                            uint32_t batch)
{
    struct period *period = period_at(stream, start_ns);
    if (llabs(start_ns - launch_ns) < period->closest_ns) {
        period->closest_ns = llabs(start_ns - launch_ns);
        period->closest_batch = batch;
    }
}

/*
 * Finds each period's closest pair of a run and a launch. A run is compared with the latest launch of its
 * address before it, and with the next one if that follows within EARLY_START_LIMIT_NS.
 */
static void find_closest_launches(const struct batch_numbers *numbers, struct sorter *launches,
                                  struct sorter *events)
{
    struct sort_key latest = {UINT64_MAX, 0};
    uint32_t latest_batch = 0;
    sorter_retain(launches);
    sorter_retain(events);
    for (const struct task_event *event; (event = sorter_next(events));) {
        const struct numbered_stream *stream = numbered_stream(numbers, key_address(event->key.major));
        if (!stream || event->kind != EVENT_START || event->is_flip)
            continue;
        const struct launch_item *launch;
        for (; (launch = sorter_peek(launches)) &&
               (launch->key.major != event->key.major ? launch->key.major < event->key.major
                                                      : launch->key.minor <= event->key.minor);
             sorter_drop(launches)) {
            latest = launch->key;
            latest_batch = launch->batch;
        }
        int64_t start_ns = (int64_t)event->key.minor;
        if (latest.major == event->key.major)
            keep_if_closest(stream, start_ns, (int64_t)latest.minor, latest_batch);
        if (launch && launch->key.major == event->key.major &&
            (int64_t)launch->key.minor - start_ns <= EARLY_START_LIMIT_NS)
            keep_if_closest(stream, start_ns, (int64_t)launch->key.minor, launch->batch);
    }
    sorter_rewind(launches);
    sorter_rewind(events);
}

/*
 * Returns the flip count of a chain's first period, going by the chain's closest pair of a run and a launch,
 * or `fallback` if it has none. If that run is in the third period and its launch has count 7, the result is
 * 5.
 */
static int32_t count_by_runs(const struct numbered_stream *stream, const struct life *life,
                             const struct period *chain, const struct period *end, int32_t fallback)
{
    const struct period *best = NULL;
    for (const struct period *period = chain; period < end; period++)
        if (period->closest_ns < (best ? best->closest_ns : INT64_MAX) &&
            period->closest_batch >= life->first_batch && period->closest_batch < life->end_batch)
            best = period;
    return best ? stream->batches[best->closest_batch].count - (int32_t)(best - chain) : fallback;
}

/*
 * Sets the flip counts that the device did not report. The first period gets `count`, and each later one gets
 * one more than the period before, except that a period just before a reported count gets one less than that
 * count. For example, 3 ? ? 7 ? becomes 3 4 6 7 8.
 */
static void count_chain(struct period *chain, struct period *end, int32_t count)
{
    for (struct period *period = chain; period < end; count = period++->flip_count + 1)
        if (!period->is_reported)
            period->flip_count = count;
    for (struct period *period = end - 1; period > chain; period--)
        if (period->is_reported && !period[-1].is_reported)
            period[-1].flip_count = period->flip_count - 1;
}

static void count_periods(const struct numbered_stream *stream, const struct life *life)
{
    struct period *begin = stream->periods.items + life->first_period;
    struct period *end = stream->periods.items + life->end_period;
    int32_t launched_count = 0;
    for (size_t i = life->end_batch; i-- > life->first_batch;)
        if (stream->batches[i].first_ns)
            launched_count = stream->batches[i].count;

    for (struct period *chain = begin, *next; chain < end; chain = next) {
        next = chain_end(chain, end);
        const struct period *reported = first_reported(chain, next);
        bool continues = chain->cause == AFTER_GAP;
        int32_t count = reported ? reported->flip_count - (int32_t)(reported - chain)
                                 : count_by_runs(stream, life, chain, next,
                                                 continues ? chain[-1].flip_count : launched_count);
        count_chain(chain, next, continues && !reported ? MAX(count, chain[-1].flip_count) : count);
    }
}

/*
 * Turns a life's flip counts into batch numbers from `first` on: with `first` 2, the counts 7, 8 and 9 become
 * 2, 3 and 4. Returns the first number of the next life.
 */
static uint32_t number_life(const struct numbered_stream *stream, const struct life *life, uint32_t first)
{
    struct period *periods = stream->periods.items;
    int32_t least = INT32_MAX, greatest = INT32_MIN;
    for (size_t i = life->first_period; i < life->end_period; i++) {
        least = MIN(least, periods[i].flip_count);
        greatest = MAX(greatest, periods[i].flip_count);
    }
    for (size_t i = life->first_batch; i < life->end_batch; i++) {
        if (stream->batches[i].has_count) {
            least = MIN(least, stream->batches[i].count);
            greatest = MAX(greatest, stream->batches[i].count);
        }
    }
    for (size_t i = life->first_period; i < life->end_period; i++)
        periods[i].batch_number = first + (uint32_t)(periods[i].flip_count - least);
    for (size_t i = life->first_batch; i < life->end_batch; i++)
        stream->batch_numbers[i] = first + (uint32_t)(MAX(stream->batches[i].count, least) - least);
    return first + (uint32_t)(greatest - least) + 1;
}

/*
 * Adds the stream whose device and id are `key`, unless it is known or has only one batch. Returns whether
 * any of its flip counts must be found by comparing runs with launches.
 */
static bool add_stream(struct batch_numbers *numbers, const struct host_reports *host,
                       const struct device_logs *logs, const uint64_t key[2])
{
    const struct launched_stream *launched = map_find(&host->batches->streams, key[0], key[1]);
    const flip_list *flips = map_find(&logs->flips.streams, key[0], key[1]);
    if (map_find(&numbers->streams, key[0], key[1]) ||
        (!flips && (!launched || launched->batches.count == 1)))
        return false;
    struct numbered_stream *stream = map_insert(&numbers->streams, key[0], key[1], NULL);
    if (launched) {
        stream->batches = launched->batches.items;
        stream->batch_count = launched->batches.count;
        stream->batch_numbers = xcalloc(stream->batch_count, sizeof *stream->batch_numbers);
    }
    struct directory *device = capture_device(host->files, (uint32_t)key[0]);
    const struct raw_file *track = device ? directory_file(device, "ts_track.data") : NULL;
    find_lives(stream, flips ? flips : &(flip_list){0}, !host->launches_lost && track && !track->damage);
    for (size_t i = 0; launched && launched->is_issued && i < stream->periods.count; i++)
        stream->periods.items[i].is_reported = false;
    for (size_t i = 0; i < stream->lives.count; i++)
        if (needs_count_from_runs(stream, &stream->lives.items[i]))
            return true;
    return false;
}

struct batch_numbers *batch_numbers_new(const struct host_reports *host, const struct device_logs *logs)
{
    struct batch_numbers *numbers = xmalloc(sizeof *numbers);
    numbers->streams = MAP_OF(struct numbered_stream);
    bool needs_runs = false;
    const struct map *stream_maps[] = {&host->batches->streams, &logs->flips.streams};
    for (size_t m = 0; m < COUNT_OF(stream_maps); m++)
        for (size_t i = 0; i < stream_maps[m]->count; i++)
            needs_runs |= add_stream(numbers, host, logs, map_key_at(stream_maps[m], i));
    if (needs_runs)
        find_closest_launches(numbers, host->launches, logs->events);

    for (size_t i = 0; i < numbers->streams.count; i++) {
        const struct numbered_stream *stream = map_value_at(&numbers->streams, i);
        uint32_t first = 0;
        for (size_t k = 0; k < stream->lives.count; k++) {
            count_periods(stream, &stream->lives.items[k]);
            first = number_life(stream, &stream->lives.items[k], first);
        }
    }
    return numbers;
}

void batch_numbers_free(struct batch_numbers *numbers)
{
    for (size_t i = 0; i < numbers->streams.count; i++) {
        struct numbered_stream *stream = map_value_at(&numbers->streams, i);
        free(stream->batch_numbers);
        free(stream->periods.items);
        free(stream->lives.items);
    }
    map_free(&numbers->streams);
    free(numbers);
}
