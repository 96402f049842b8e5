#include "tools/prof-timeline/fit/search.h"

#include <math.h>

enum {
    NEAR_DIVISOR = 50,  /* the search ends when no more than this part of the room is left */
    MERGED_BYTES = 150, /* about the size of a merged slice */
    /* Cells that hold fewer of the longest merged slices save little, so the room goes to copies instead. */
    SLICES_PER_CELL = 4,
};

struct search {
    struct notes *notes;
    uint64_t room;
    struct grain grain; /* the finest that is known to fit */
    uint64_t size;      /* at that grain */
};

/* Adopts the grain if it fits. */
static bool try_grain(struct search *search, struct grain grain)
{
    uint64_t size = thin(search->notes, grain, search->room, NULL).size;
    if (size > search->room)
        return false;
    search->grain = grain;
    search->size = size;
    return true;
}

static bool is_near(const struct search *search)
{
    return search->room - search->size <= search->room / NEAR_DIVISOR;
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

bool find_grain(struct notes *notes, uint64_t room, struct grain *grain)
{
    struct search search = {.notes = notes, .room = room};
    uint64_t weight = first_weight(notes, room);
    if (try_grain(&search, (struct grain){weight, CELL_LIMIT}))
        narrow_cells(&search, (uint64_t)weight_duration(weight) * SLICES_PER_CELL + 1);
    else if (!try_grain(&search, COARSEST_GRAIN))
        return false;
    lower_weight(&search, MAX(notes->least_weight, slice_weight(0, 0)));
    narrow_cells(&search, 1);
    *grain = search.grain;
    return true;
}
