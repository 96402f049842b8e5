/* The rank-to-rank matrix in shades, without escape sequences: the darker, the slower for its transport. */
#include "tools/prof-comm/job/links.h"

#include <inttypes.h>

#include "common/analysis/link_shades.h"

/* Up to NUMBERED_SIDE cells a side, each shows its bandwidth. Both sizes fit in 80 columns. */
enum { NUMBERED_SIDE = 8, SIDE_LIMIT = 32 };

static const struct shade {
    const char *glyphs, *meaning;
} shades[SHADE_COUNT] = {
    [SHADE_SLOWEST] = {"██", SHADE_SLOWEST_MEANING},
    [SHADE_SLOWER] = {"▓▓", SHADE_SLOWER_MEANING},
    [SHADE_SLOW] = {"▒▒", SHADE_SLOW_MEANING},
    [SHADE_NORMAL] = {"░░", SHADE_NORMAL_MEANING},
};

struct heat_map {
    uint64_t first_rank, ranks_per_cell;
    size_t side;
    struct heat_cell {
        const struct shade *shade; /* NULL without a link */
        double bandwidth;
    } cells[SIDE_LIMIT][SIDE_LIMIT];
};

/* Gives the next link that is judged and whose two ranks are known, or NULL. */
static const struct link *next_link(struct sorter *links)
{
    for (const struct link *link; (link = sorter_next(links));)
        if (link->is_judged && link->source != NONE && link->target != NONE)
            return link;
    return NULL;
}

static bool fit_ranks(struct heat_map *map, struct sorter *links)
{
    uint32_t first = NONE, last = 0;
    sorter_rewind(links);
    for (const struct link *link; (link = next_link(links));) {
        first = MIN(first, MIN(link->source, link->target));
        last = MAX(last, MAX(link->source, link->target));
    }
    if (first == NONE)
        return false;
    map->first_rank = first;
    map->ranks_per_cell = (last - first) / SIDE_LIMIT + 1;
    map->side = (size_t)((last - first) / map->ranks_per_cell + 1);
    return true;
}

/* The slowest link comes first, and keeps the cell. */
static void fill_cells(struct heat_map *map, struct sorter *links)
{
    sorter_rewind(links);
    for (const struct link *link; (link = next_link(links));) {
        struct heat_cell *cell = &map->cells[(link->source - map->first_rank) / map->ranks_per_cell]
                                            [(link->target - map->first_rank) / map->ranks_per_cell];
        if (!cell->shade)
            *cell =
                (struct heat_cell){&shades[link_shade_of(link->ratio)], traffic_bandwidth(&link->traffic)};
    }
}

static uint64_t rank_at(const struct heat_map *map, size_t cell)
{
    return map->first_rank + cell * map->ranks_per_cell;
}

/* A label is 8 columns wide, which is one numbered cell or four plain ones. */
static void draw_labels(struct out *out, const struct heat_map *map)
{
    size_t stride = map->side <= NUMBERED_SIDE ? 1 : 4;
    out_string(out, "src\\dst ");
    for (size_t column = 0; column < map->side; column += stride)
        out_format(out, "%-*" PRIu64, column + stride < map->side ? 8 : 0, rank_at(map, column));
    out_char(out, '\n');
}

static void draw_row(struct out *out, const struct heat_map *map, size_t row)
{
    out_format(out, "%7" PRIu64 " ", rank_at(map, row));
    for (size_t column = 0; column < map->side; column++) {
        const struct heat_cell *cell = &map->cells[row][column];
        int width = column + 1 < map->side ? 5 : 0;
        out_string(out, cell->shade ? cell->shade->glyphs : "··");
        if (map->side > NUMBERED_SIDE)
            continue;
        if (cell->shade)
            out_format(out, " %-*.*f", width, cell->bandwidth < 99.95, cell->bandwidth);
        else if (width)
            out_format(out, " %*s", width, "");
    }
    out_char(out, '\n');
}

void draw_heat_map(struct out *out, struct sorter *links)
{
    struct heat_map map = {0};
    if (!fit_ranks(&map, links))
        return;
    fill_cells(&map, links);
    out_format(out, "\nBandwidth%s between the job's ranks, against the median of each transport\n",
               map.side <= NUMBERED_SIDE ? " (GB/s)" : "");
    if (map.ranks_per_cell > 1)
        out_format(out, "A cell is the slowest link among %" PRIu64 " by %" PRIu64 " ranks\n",
                   map.ranks_per_cell, map.ranks_per_cell);
    draw_labels(out, &map);
    for (size_t row = 0; row < map.side; row++)
        draw_row(out, &map, row);
    for (size_t i = 0; i < COUNT_OF(shades); i++)
        out_format(out, "%s %s  ", shades[i].glyphs, shades[i].meaning);
    out_string(out, "·· no traffic\n");
}
