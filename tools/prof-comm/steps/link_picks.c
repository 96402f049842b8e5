#include "tools/prof-comm/steps/link_picks.h"

#include <stdlib.h>

/* These keep a step's index under 40 MB. An all-to-all of 10,000 ranks has a twenty-fifth as many links. */
enum { LINK_LIMIT = 1 << 18, NAMES_LIMIT = 8 << 20 };

enum place { TOP_1, MIDDLE, BOTTOM_1, TOTAL, BOTTOM_2, BOTTOM_3, PLACE_COUNT };

static const char *const place_names[PLACE_COUNT] = {"top1",  "middle",  "bottom1",
                                                     "total", "bottom2", "bottom3"};

struct link_sums {
    uint64_t count;
    struct traffic traffic;
};

/* The traffic of one link in one run of an operator. `chosen` holds the picks in this form too. */
struct link_run {
    struct sort_key key;
    struct traffic_sum pair;
    char op_name[];
};

/* A series is a type of operator in one group. */
struct series {
    struct text *type, *group;
};

struct link_picks {
    struct text_pool texts;
    struct map series_numbers; /* (type, group) to an index of `series` */
    ARRAY(struct series) series;
    struct map link_numbers; /* (series, both ranks) to an index of `links`, which is also its index here */
    ARRAY(struct link_sums) links;
    struct sorter *runs;   /* by link and falling bandwidth */
    struct sorter *chosen; /* by series and place, then by link; NULL until the first is taken */
    uint64_t last_major;
    struct link_pick pick;
    struct arena title;
};

struct link_picks *link_picks_new(void)
{
    struct link_picks *picks = xmalloc(sizeof *picks);
    *picks = (struct link_picks){
        .series_numbers = MAP_OF(size_t), .link_numbers = MAP_OF(size_t), .runs = sorter_new(0)};
    return picks;
}

/* The leftmost word counts, so a reduce-scatter is a "reduce". Readers of the file expect that. */
static struct text *type_of(struct text_pool *texts, const struct text *name)
{
    static const char *const words[] = {"allreduce", "allgather", "alltoall", "batchsendrecv", "broadcast",
                                        "receive",   "reduce",    "scatter",  "send",          "invalid"};
    const char *leftmost = NULL, *type = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *found = strcasestr(name->bytes, words[i]);
        if (found && (!leftmost || found < leftmost)) {
            leftmost = found;
            type = words[i];
        }
    }
    if (type)
        return text_intern_string(texts, type);
    const char *end = strstr(name->bytes, "__");
    return text_intern(texts, name->bytes, end ? (size_t)(end - name->bytes) : name->length);
}

static size_t series_of_operator(struct link_picks *picks, const struct analysis *analysis)
{
    struct text *type = type_of(&picks->texts, analysis->name);
    bool added;
    size_t *number = map_insert(&picks->series_numbers, (uintptr_t)type, analysis->group, &added);
    if (added) {
        *number = picks->series.count;
        *ARRAY_PUSH(picks->series) = (struct series){type, text_keep(&picks->texts, analysis->group_text)};
    }
    return *number;
}

static size_t link_of(struct link_picks *picks, size_t series, struct sort_key ranks)
{
    bool added;
    size_t *number = map_insert(&picks->link_numbers, series, ranks.major << 32 | ranks.minor, &added);
    if (added) {
        *number = picks->links.count;
        *ARRAY_PUSH(picks->links) = (struct link_sums){0};
    }
    return *number;
}

static void add_run(struct sorter *sorter, struct sort_key key, const struct traffic_sum *pair,
                    const char *op_name)
{
    size_t size = strlen(op_name) + 1;
    struct link_run *run = sorter_add(sorter, key.major, key.minor, sizeof *run + size);
    run->pair = *pair;
    memcpy(run->op_name, op_name, size);
}

void link_picks_add(struct link_picks *picks, struct analysis *analysis)
{
    traffic_sums_rewind(&analysis->pairs);
    const struct traffic_sum *pair = traffic_sums_next(&analysis->pairs);
    size_t series = pair ? series_of_operator(picks, analysis) : 0;
    for (; pair; pair = traffic_sums_next(&analysis->pairs)) {
        size_t link = link_of(picks, series, pair->key);
        if (link >= LINK_LIMIT || picks->texts.arena.total > NAMES_LIMIT)
            die("a step has more than %d links, or %d MB of names, over its types of operators and its "
                "groups",
                LINK_LIMIT, NAMES_LIMIT >> 20);
        picks->links.items[link].count++;
        traffic_add(&picks->links.items[link].traffic, &pair->traffic);
        /* Bandwidths are compared as they are printed, so that those which look equal keep their order. */
        struct sort_key key = {link, ~sortable(round_ratio(traffic_bandwidth(&pair->traffic)))};
        add_run(picks->runs, key, pair, analysis->name->bytes);
    }
}

static void choose_of_link(struct link_picks *picks, size_t link)
{
    const uint64_t *series_and_ranks = map_key_at(&picks->link_numbers, link);
    const struct link_sums *sums = &picks->links.items[link];
    /* With too few runs, a position wraps round, and so is never reached. */
    const uint64_t positions[PLACE_COUNT] = {[MIDDLE] = sums->count / 2,
                                             [BOTTOM_1] = sums->count - 1,
                                             [BOTTOM_2] = sums->count - 2,
                                             [BOTTOM_3] = sums->count - 3};
    for (uint64_t position = 0; position < sums->count; position++) {
        const struct link_run *run = sorter_next(picks->runs);
        for (enum place place = 0; place < PLACE_COUNT; place++) {
            if (positions[place] != position)
                continue;
            struct traffic_sum pair = run->pair;
            if (place == TOTAL)
                pair.traffic = sums->traffic;
            struct sort_key key = {series_and_ranks[0] * PLACE_COUNT + place, series_and_ranks[1]};
            add_run(picks->chosen, key, &pair, run->op_name);
        }
    }
}

const struct link_pick *link_picks_next(struct link_picks *picks)
{
    if (!picks->chosen) {
        picks->chosen = sorter_new(0);
        picks->last_major = UINT64_MAX;
        for (size_t link = 0; link < picks->links.count; link++)
            choose_of_link(picks, link);
    }
    const struct link_run *run = sorter_next(picks->chosen);
    if (!run)
        return NULL;
    const struct series *series = &picks->series.items[run->key.major / PLACE_COUNT];
    enum place place = (enum place)(run->key.major % PLACE_COUNT);
    struct link_pick *pick = &picks->pick;
    pick->is_first = run->key.major != picks->last_major;
    picks->last_major = run->key.major;
    if (pick->is_first) {
        arena_clear(&picks->title);
        pick->title = text_format(&picks->title, "%s-%s", series->type->bytes, place_names[place]);
    }
    pick->group = series->group;
    pick->pair = run->pair;
    pick->op_name = place == TOTAL ? NULL : run->op_name;
    return pick;
}

void link_picks_free(struct link_picks *picks)
{
    text_pool_free(&picks->texts);
    map_free(&picks->series_numbers);
    map_free(&picks->link_numbers);
    free(picks->series.items);
    free(picks->links.items);
    sorter_free(picks->runs);
    sorter_free(picks->chosen);
    arena_free(&picks->title);
    free(picks);
}
