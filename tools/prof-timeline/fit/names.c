#include "tools/prof-timeline/fit/names.h"

#include "common/base/files.h"

enum { PLACES_BUDGET = 4 << 20, SHORT_NAME_LIMIT = 112 };

/* A short name is held here too, which saves a read for each merged slice. */
struct name_place {
    uint64_t offset, length;
    char start[SHORT_NAME_LIMIT];
};

struct names names_new(void)
{
    return (struct names){MAP_OF(uint32_t), paged_array_new(sizeof(struct name_place), PLACES_BUDGET),
                          blob_file_new(scratch_name)};
}

uint32_t name_number(struct names *names, const char *bytes, size_t length)
{
    if (names->recent.count == RECENT_NAME_LIMIT)
        map_free(&names->recent);
    bool added;
    uint32_t *number = map_insert(&names->recent, hash_bytes(bytes, length), length, &added);
    if (!added)
        return *number;
    if (paged_array_count(names->places) == UINT32_MAX)
        die("--fit: the slices have too many different names; cut the run with prof-range");
    *number = (uint32_t)paged_array_count(names->places);
    struct name_place *place = paged_array_push(names->places);
    place->length = length;
    memcpy(place->start, bytes, MIN(length, SHORT_NAME_LIMIT));
    if (length > SHORT_NAME_LIMIT)
        place->offset = blob_file_append(names->bytes, bytes, length);
    return *number;
}

size_t name_length(struct names *names, uint32_t number)
{
    return ((const struct name_place *)paged_array_read(names->places, number))->length;
}

void write_name(struct names *names, uint32_t number, struct out *out)
{
    const struct name_place *place = paged_array_read(names->places, number);
    memcpy(out_reserve(out, SHORT_NAME_LIMIT), place->start, SHORT_NAME_LIMIT);
    out->cursor += MIN(place->length, SHORT_NAME_LIMIT);
    for (size_t done = SHORT_NAME_LIMIT; done < place->length; done += OUT_RESERVE_LIMIT) {
        size_t part = MIN(place->length - done, OUT_RESERVE_LIMIT);
        blob_file_read(names->bytes, place->offset + done, out_reserve(out, part), part);
        out->cursor += part;
    }
}

void names_free(struct names *names)
{
    map_free(&names->recent);
    paged_array_free(names->places);
    blob_file_free(names->bytes);
}
