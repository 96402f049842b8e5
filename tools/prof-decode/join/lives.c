#include "tools/prof-decode/join/lives.h"

#include <stdlib.h>

/* A life as the host saw it. */
struct host_life {
    size_t first_batch, end_batch;
    int64_t opened_ns;          /* when the life began: on the host, and after guess_starts on the device */
    int64_t first_ns, last_ns;  /* the times of its first and last launch; 0 if it has none */
    const struct flip *destroy; /* the device's report that the previous life ended, or NULL */
};

typedef ARRAY(struct host_life) host_life_list;

static host_life_list list_host_lives(const struct numbered_stream *stream)
{
    host_life_list lives = {0};
    *ARRAY_PUSH(lives) = (struct host_life){0};
    for (size_t i = 0; i < stream->batch_count; i++) {
        const struct launched_batch *batch = &stream->batches[i];
        if (i && batch->starts_life)
            *ARRAY_PUSH(lives) = (struct host_life){.first_batch = i, .opened_ns = batch->opened_ns};
        struct host_life *life = &lives.items[lives.count - 1];
        life->end_batch = i + 1;
        life->first_ns = life->first_ns ? life->first_ns : batch->first_ns;
        life->last_ns = MAX(life->last_ns, batch->last_ns);
    }
    return lives;
}

/*
 * Pairs the n-th destruction that the device reported with the n-th that the host did. This needs no clocks,
 * so it is tried first. Returns false, and pairs nothing, if the two reported different numbers of them.
 */
static bool match_in_order(host_life_list *lives, const flip_list *flips)
{
    size_t count = 1;
    for (size_t i = 0; i < flips->count; i++)
        count += flips->items[i].kind == FLIP_DESTROY;
    if (count != lives->count)
        return false;
    for (size_t i = 0, life = 1; i < flips->count; i++)
        if (flips->items[i].kind == FLIP_DESTROY)
            lives->items[life++].destroy = &flips->items[i];
    return true;
}

static int64_t distance(const struct host_life *life, const struct flip *destroy)
{
    return llabs(life->opened_ns - destroy->time_ns);
}

/*
 * Pairs each destruction that the device reported with the host's that is nearest in time. It must lie
 * between the old life's last launch and the new life's first, give or take CLOCK_SLACK_NS.
 */
static void match_by_time(host_life_list *lives, const flip_list *flips)
{
    struct host_life *life = lives->items + 1, *end = lives->items + lives->count;
    for (size_t i = 0; life < end && i < flips->count; i++) {
        const struct flip *flip = &flips->items[i];
        if (flip->kind != FLIP_DESTROY)
            continue;
        while (life + 1 < end && distance(life + 1, flip) <= distance(life, flip))
            life++;
        bool is_between = flip->time_ns >= life[-1].last_ns - CLOCK_SLACK_NS &&
                          (!life->first_ns || flip->time_ns <= life->first_ns + CLOCK_SLACK_NS);
        if (is_between && (!life->destroy || distance(life, flip) < distance(life, life->destroy)))
            life->destroy = flip;
    }
}

/*
 * Sets each life's `opened_ns` to when it began on the device. That is the time of the device's report of the
 * destruction, if there is one. Otherwise it is just before the life's first launch, since the old stream may
 * run until then: if the host destroys a stream at 100 and launches on the new one at 150, a run at 120 is
 * the old one's. No life begins after the next one does.
 */
static void guess_starts(host_life_list *lives)
{
    int64_t next_ns = INT64_MAX;
    for (struct host_life *life = lives->items + lives->count; --life > lives->items;) {
        if (life->destroy)
            next_ns = life->destroy->time_ns;
        else if (life->first_ns)
            next_ns = MIN(next_ns, life->first_ns - 1);
        life->opened_ns = next_ns;
    }
}

static struct period *add_period(struct numbered_stream *stream, enum period_cause cause, int64_t start_ns)
{
    struct period *period = ARRAY_PUSH(stream->periods);
    *period = (struct period){.start_ns = start_ns, .cause = cause, .closest_ns = INT64_MAX};
    stream->lives.items[stream->lives.count - 1].end_period = stream->periods.count;
    return period;
}

static void add_life(struct numbered_stream *stream, size_t first_batch, size_t end_batch,
                     enum period_cause cause, int64_t start_ns)
{
    *ARRAY_PUSH(stream->lives) = (struct life){first_batch, end_batch, stream->periods.count, 0};
    add_period(stream, cause, start_ns);
}

/*
 * Adds a destruction that only the device reported. Before the first launch of `life`, it ends an earlier
 * life that the host missed. After the last launch, it begins a later one. In between, it only begins a
 * period.
 */
static void add_unmatched_destroy(struct numbered_stream *stream, const struct host_life *life,
                                  int64_t time_ns)
{
    struct life *ended = &stream->lives.items[stream->lives.count - 1];
    if (time_ns < life->first_ns) {
        ended->end_batch = ended->first_batch;
        add_life(stream, life->first_batch, life->end_batch, AFTER_DESTROY, time_ns);
    } else if (time_ns < life->last_ns) {
        add_period(stream, AFTER_DESTROY, time_ns);
    } else {
        add_life(stream, life->end_batch, life->end_batch, AFTER_DESTROY, time_ns);
    }
}

static void add_flip(struct numbered_stream *stream, const struct host_life *life, const struct flip *flip)
{
    if (flip->kind == FLIP_DESTROY) {
        add_unmatched_destroy(stream, life, flip->time_ns);
        return;
    }
    struct period *period =
        add_period(stream, flip->kind == FLIP_WRAP ? AFTER_WRAP : AFTER_GAP, flip->time_ns);
    period->flip_count = flip->count;
    period->is_reported = flip->count != 0;
}

void find_lives(struct numbered_stream *stream, const flip_list *flips, bool is_complete)
{
    host_life_list lives = list_host_lives(stream);
    if (!is_complete || !match_in_order(&lives, flips))
        match_by_time(&lives, flips);
    guess_starts(&lives);

    size_t next_flip = 0;
    for (size_t i = 0; i < lives.count; i++) {
        const struct host_life *life = &lives.items[i];
        add_life(stream, life->first_batch, life->end_batch,
                 i && !life->destroy ? AFTER_GUESSED_DESTROY : AFTER_DESTROY, life->opened_ns);
        next_flip += life->destroy && next_flip < flips->count && life->destroy == &flips->items[next_flip];
        bool is_last = i + 1 == lives.count;
        for (; next_flip < flips->count; next_flip++) {
            const struct flip *flip = &flips->items[next_flip];
            if (!is_last && (life[1].destroy ? flip == life[1].destroy : flip->time_ns >= life[1].opened_ns))
                break;
            add_flip(stream, life, flip);
        }
    }
    free(lives.items);
}
