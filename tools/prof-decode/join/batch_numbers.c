#include "tools/prof-decode/join/batch_numbers.h"

#include <stdlib.h>

#include "tools/prof-decode/join/lives.h"

/* The clocks drift, so a run may seem to start before its launch. A stream needs longer than this to wrap. */
static const int64_t EARLY_START_LIMIT_NS = 100000000;

struct batch_numbers {
    struct map streams; /* struct numbered_stream, by device and stream */
};

const struct numbered_stream *numbered_stream(const struct batch_numbers *numbers,
                                              struct task_address address)
{
    return map_find(&numbers->streams, address.device, address.stream);
}

static struct period *period_at(const struct numbered_stream *stream, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = stream->periods.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (stream->periods.items[middle].start_ns < time_ns)
            low = middle;
        else
            high = middle;
    }
    return &stream->periods.items[low];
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
    return (struct run_batches){first->number, own->number, last->number};
}

/* Periods that only wraps part form a chain, in which one count fixes all. Returns the next chain's start. */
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

/* Whether a chain's count is open to doubt, so that the runs must be compared with the launches. */
static bool is_in_doubt(const struct numbered_stream *stream, const struct life *life)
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

static void compare(const struct numbered_stream *stream, int64_t start_ns, int64_t launch_ns, uint32_t batch)
{
    struct period *period = period_at(stream, start_ns);
    if (llabs(start_ns - launch_ns) < period->closest_ns) {
        period->closest_ns = llabs(start_ns - launch_ns);
        period->closest_batch = batch;
    }
}

/* Compares each run with the latest launch of its address before it, and with one just after it. */
static void find_closest_launches(const struct batch_numbers *numbers, struct sorter *launches,
                                  struct sorter *events)
{
    struct sort_key latest = {UINT64_MAX, 0};
    uint32_t latest_batch = 0;
    sorter_retain(launches);
    sorter_retain(events);
    for (const struct task_event *event; (event = sorter_peek(events)); sorter_drop(events)) {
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
            compare(stream, start_ns, (int64_t)latest.minor, latest_batch);
        if (launch && launch->key.major == event->key.major &&
            (int64_t)launch->key.minor - start_ns <= EARLY_START_LIMIT_NS)
            compare(stream, start_ns, (int64_t)launch->key.minor, launch->batch);
    }
    sorter_rewind(launches);
    sorter_rewind(events);
}

/* The count of the chain's first period, as its closest pair of launch and run has it; or else `fallback`. */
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

/* Counts up from `count`, but follows every report, and stays below the next one. */
static void count_chain(struct period *chain, struct period *end, int32_t count)
{
    for (struct period *period = chain; period < end; count = period++->count + 1)
        if (!period->is_reported)
            period->count = count;
    for (struct period *period = end - 1; period > chain; period--)
        if (period->is_reported && !period[-1].is_reported)
            period[-1].count = period->count - 1;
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
        int32_t count =
            reported ? reported->count - (int32_t)(reported - chain)
                     : count_by_runs(stream, life, chain, next, continues ? chain[-1].count : launched_count);
        count_chain(chain, next, continues && !reported ? MAX(count, chain[-1].count) : count);
    }
}

/* Gives the life's counts successive numbers from `first`. Returns the next life's first. */
static uint32_t number_life(const struct numbered_stream *stream, const struct life *life, uint32_t first)
{
    struct period *periods = stream->periods.items;
    int32_t least = INT32_MAX, greatest = INT32_MIN;
    for (size_t i = life->first_period; i < life->end_period; i++) {
        least = MIN(least, periods[i].count);
        greatest = MAX(greatest, periods[i].count);
    }
    for (size_t i = life->first_batch; i < life->end_batch; i++) {
        if (stream->batches[i].has_count) {
            least = MIN(least, stream->batches[i].count);
            greatest = MAX(greatest, stream->batches[i].count);
        }
    }
    for (size_t i = life->first_period; i < life->end_period; i++)
        periods[i].number = first + (uint32_t)(periods[i].count - least);
    for (size_t i = life->first_batch; i < life->end_batch; i++)
        stream->batch_numbers[i] = first + (uint32_t)(MAX(stream->batches[i].count, least) - least);
    return first + (uint32_t)(greatest - least) + 1;
}

/* Returns whether any of the stream's counts is in doubt. */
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
        if (is_in_doubt(stream, &stream->lives.items[i]))
            return true;
    return false;
}

struct batch_numbers *batch_numbers_new(const struct host_reports *host, const struct device_logs *logs)
{
    struct batch_numbers *numbers = xmalloc(sizeof *numbers);
    numbers->streams = MAP_OF(struct numbered_stream);
    bool in_doubt = false;
    const struct map *sides[] = {&host->batches->streams, &logs->flips.streams};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            in_doubt |= add_stream(numbers, host, logs, map_key_at(sides[side], i));
    if (in_doubt)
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
