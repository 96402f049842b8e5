#include "tools/prof-path/output/parts.h"

#include <stdlib.h>

#include "common/collectives/traffic.h"

enum { ROW_LIMIT = 1 << 18 };

static const struct {
    const char *name, *heading;
} key_names[KEY_COUNT] = {
    [BY_RANK] = {"rank", "rank"}, [BY_KIND] = {"kind", "Kind"}, [BY_TYPE] = {"type", "Type"},
    [BY_NAME] = {"name", "Name"}, [BY_STEP] = {"step", "Step"},
};

/* A text of the graph's pool, or without one a number, which may be NONE. */
struct label {
    const struct text *text;
    uint32_t number;
};

struct row {
    struct label labels[2];
    int64_t ns;
    size_t position; /* of its latest part, counted from the end of the path */
};

struct sums {
    struct graph *graph;
    struct keys keys;
    const struct text *kinds[KIND_COUNT], *bracketed_kinds[KIND_COUNT];
    struct map rows;
};

static enum key key_named(const char *name, size_t length)
{
    for (enum key key = BY_RANK; key < KEY_COUNT; key++)
        if (strlen(key_names[key].name) == length && memcmp(key_names[key].name, name, length) == 0)
            return key;
    return BY_NOTHING;
}

void parse_keys(const char *option, const char *list, void *place)
{
    const char *comma = strchrnul(list, ',');
    struct keys *keys = place;
    keys->first = key_named(list, (size_t)(comma - list));
    keys->second = *comma ? key_named(comma + 1, strlen(comma + 1)) : BY_NOTHING;
    if (!keys->first || (*comma && !keys->second) || keys->first == keys->second)
        die_usage("%s %s: expected rank, kind, type, name or step, or two of them with a comma", option,
                  list);
}

static struct label label_of(const struct sums *sums, enum key key, const struct part *part)
{
    const struct place *place = &sums->graph->places.items[part->place];
    switch (key) {
    case BY_RANK:
        if (place->rank == NONE && place->capture != NONE)
            return (struct label){sums->graph->captures.items[place->capture].directory, 0};
        return (struct label){NULL, place->rank};
    case BY_KIND:
        return (struct label){sums->kinds[part->kind], 0};
    case BY_TYPE:
    case BY_NAME:
        if (part->kind >= KIND_HOST)
            return (struct label){sums->bracketed_kinds[part->kind], 0};
        return (struct label){key == BY_TYPE ? part->node->type : part->node->name, 0};
    case BY_STEP:
        return (struct label){NULL, part->step};
    default:
        return (struct label){NULL, 0};
    }
}

/* A text's address is even. */
static uint64_t identity_of(struct label label)
{
    return label.text ? (uintptr_t)label.text : (uint64_t)label.number << 1 | 1;
}

static void add_part(void *context, const struct part *part)
{
    struct sums *sums = context;
    if (part->start_ns == part->end_ns)
        return;
    struct label first = label_of(sums, sums->keys.first, part),
                 second = label_of(sums, sums->keys.second, part);
    bool added;
    struct row *row = map_insert(&sums->rows, identity_of(first), identity_of(second), &added);
    if (sums->rows.count > ROW_LIMIT)
        die("the table has more than %d rows, which is the limit; select some steps with prof-iter",
            ROW_LIMIT);
    if (added)
        *row = (struct row){{first, second}, 0, sums->rows.count};
    add_capped(&row->ns, part->end_ns - part->start_ns);
}

static int by_length(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    if (a->ns != b->ns)
        return a->ns > b->ns ? -1 : 1;
    return (a->position < b->position) - (a->position > b->position);
}

/* What comes before the first step has NONE, which goes round to 0. */
static int by_step(const void *left, const void *right)
{
    uint32_t a = (*(const struct row *const *)left)->labels[0].number + 1;
    uint32_t b = (*(const struct row *const *)right)->labels[0].number + 1;
    return a != b ? (a > b) - (a < b) : by_length(left, right);
}

static void write_label(struct table *table, struct label label)
{
    if (label.text)
        table_optional_text(table, label.text);
    else
        table_optional(table, label.number);
}

static void write_rows(struct table *table, const struct sums *sums, int64_t span_ns)
{
    size_t count = sums->rows.count;
    const struct row **rows = xcalloc(count, sizeof(const struct row *));
    for (size_t i = 0; i < count; i++)
        rows[i] = map_value_at(&sums->rows, i);
    qsort(rows, count, sizeof(const struct row *), sums->keys.first == BY_STEP ? by_step : by_length);
    for (size_t i = 0; i < count; i++) {
        write_label(table, rows[i]->labels[0]);
        if (sums->keys.second)
            write_label(table, rows[i]->labels[1]);
        table_duration(table, rows[i]->ns);
        table_share(table, 100 * (double)rows[i]->ns / (double)span_ns);
        table_end_row(table);
    }
    free(rows);
}

struct path_totals write_parts(struct table *table, struct graph *graph, struct keys keys)
{
    struct sums sums = {graph, keys, .rows = MAP_OF(struct row)};
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        sums.kinds[kind] = text_intern_string(&graph->texts, kind_names[kind]);
        sums.bracketed_kinds[kind] = text_format(&graph->texts.arena, "(%s)", kind_names[kind]);
    }
    struct path_totals totals = walk_path(graph, add_part, &sums);
    table_column(table, key_names[keys.first].heading);
    if (keys.second)
        table_column(table, key_names[keys.second].heading);
    table_columns(table, "Path(us),Share(%)");
    write_rows(table, &sums, totals.span_ns);
    map_free(&sums.rows);
    return totals;
}
