#include "tools/prof-timeline/fit/search.h"

#include <math.h>

enum {
    NEAR_DIVISOR = 50,  /* the search ends when no more than this part of the room is left */
    MERGED_BYTES = 150, /* about the size of a merged slice */
    /* Cells that hold fewer of the longest merged slices save little, so the room goes to copies instead. */
    SLICES_PER_CELL = 4,
    SAMPLE_STRIDE = 32,
    CHECK_STRIDE = 3,
    ATTEMPT_LIMIT = 3,
};

struct search {
    struct notes *notes;
    unsigned stride; /* as for thinned_size */
    uint64_t room;
    uint64_t slack;     /* how much of the room may stay empty */
    struct grain grain; /* the finest that is known to fit */
    uint64_t size;      /* at that grain */
};

/* Adopts the grain if it fits. */
static bool try_grain(struct search *search, struct grain grain)
{
    uint64_t size = thinned_size(search->notes, grain, search->stride, search->room);
    if (size > search->room)
        return false;
    search->grain = grain;
    search->size = size;
    return true;
}

static bool is_near(const struct search *search)
{
    return search->room - search->size <= search->slack;
}

/* Halves the logarithms' range. The result is at least `least`, and less than `fitting`. */
static uint64_t between(uint64_t least, uint64_t fitting)
{
    uint64_t middle = (uint64_t)sqrt((double)least * (double)fitting);
    return MAX(least, MIN(middle, fitting - 1));
}

static void narrow_cells(struct search *search, uint64_t least_ns)
{
    while (!is_near(search) && least_ns + least_ns / NEAR_DIVISOR < search->grain.cell_ns) {
        uint64_t cell_ns = between(least_ns, search->grain.cell_ns);
        if (!try_grain(search, (struct grain){search->grain.weight, cell_ns}))
            least_ns = cell_ns + 1;
    }
}

static void lower_weight(struct search *search, uint64_t least)
{
    while (!is_near(search) && least < search->grain.weight) {
        uint64_t weight = between(least, search->grain.weight);
        if (!try_grain(search, (struct grain){weight, search->grain.cell_ns}))
            least = weight + 1;
    }
}

/* Gives two thirds of the room to the heaviest slices, with their arrows and the run that each interrupts. */
static uint64_t first_weight(const struct notes *notes, uint64_t room)
{
    uint64_t left = (room - MIN(room, notes->fixed_size)) / 3 * 2;
    for (unsigned class = weight_class(WEIGHT_LIMIT - 1); class > 0; class --) {
        uint64_t bytes = notes->sums.bytes[class] + notes->sums.slices[class] * MERGED_BYTES;
        if (bytes > left)
            return MAX(least_weight_of_class(class + 1), notes->least_weight);
        left -= bytes;
    }
    return 0;
}

/* Starts from `weight`, and changes that only if no width of the cells comes near the room. */
static bool bisect(struct search *search, uint64_t weight)
{
    uint64_t least_cell_ns = (uint64_t)weight_duration(weight) * SLICES_PER_CELL + 1;
    if (!try_grain(search, (struct grain){weight, least_cell_ns})) {
        if (try_grain(search, (struct grain){weight, CELL_LIMIT}))
            narrow_cells(search, least_cell_ns);
        else if (!try_grain(search, COARSEST_GRAIN))
            return false;
    }
    lower_weight(search, MAX(search->notes->least_weight, slice_weight(0, 0)));
    narrow_cells(search, 1);
    return true;
}

/* Corrects the sample's room, given the size that the whole has at the sample's grain. */
static void aim_sample(struct search *sample, uint64_t aim, uint64_t whole_size)
{
    sample->room = (uint64_t)((double)sample->size * (double)aim / (double)whole_size);
}

/*
 * Bisection takes some twenty passes, so it runs on a sample. The first result is seldom near, so a larger
 * sample corrects it. A whole pass checks each later one, and corrects it again. If none comes near, all
 * notes are searched.
 */
static bool thin_by_sample(const struct search *whole, uint64_t weight, struct outcome *outcome)
{
    uint64_t aim = whole->room - whole->slack / 2;
    struct search sample = {.notes = whole->notes,
                            .stride = SAMPLE_STRIDE,
                            .room = aim / SAMPLE_STRIDE,
                            .slack = whole->slack / SAMPLE_STRIDE / 4};
    if (!bisect(&sample, weight))
        return false;
    aim_sample(&sample, aim,
               CHECK_STRIDE * thinned_size(whole->notes, sample.grain, CHECK_STRIDE, UINT64_MAX));
    for (int attempt = 0; attempt < ATTEMPT_LIMIT && bisect(&sample, weight); attempt++) {
        *outcome = thin(whole->notes, sample.grain);
        if (outcome->size <= whole->room && whole->room - outcome->size <= whole->slack)
            return true;
        sorter_free(outcome->pieces);
        aim_sample(&sample, aim, outcome->size);
    }
    return false;
}

bool thin_to_fit(struct notes *notes, uint64_t room, struct outcome *outcome)
{
    struct search search = {.notes = notes, .stride = 1, .room = room, .slack = room / NEAR_DIVISOR};
    uint64_t weight = first_weight(notes, room);
    if (thin_by_sample(&search, weight, outcome))
        return true;
    if (!bisect(&search, weight))
        return false;
    *outcome = thin(notes, search.grain);
    return true;
}
