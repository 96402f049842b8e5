#include "tools/prof-timeline/fit/merged.h"

#define BEFORE_NAME ",\n{\"name\":\""
#define BEFORE_OTHERS " +"
#define BEFORE_DURATION ",\"ph\":\"X\",\"dur\":"
#define BEFORE_COUNT ",\"cat\":\"merged\",\"args\":{\"count\":"
#define BEFORE_BUSY ",\"busy(us)\":"
#define ENDING "}}"

void write_merged(struct notes *notes, const struct merged_slice *slice, struct out *out)
{
    const struct lane *lane = map_value_at(&notes->lanes, slice->lane);
    out_string(out, BEFORE_NAME);
    write_name(&notes->names, slice->chief, out);
    char *to = out_reserve(out, OUT_RESERVE_LIMIT);
    if (slice->count > 1)
        to = put_u64(put_literal(to, BEFORE_OTHERS), slice->count - 1);
    to = (char *)memcpy(to, lane->place, sizeof lane->place) + lane->place_length;
    if (notes->relative)
        to = put_micros(to, slice->start_ns);
    else
        to = put_literal(put_micros(put_literal(to, "\""), slice->start_ns), "\"");
    to = put_micros(put_literal(to, BEFORE_DURATION), slice->end_ns - slice->start_ns);
    to = put_u64(put_literal(to, BEFORE_COUNT), slice->count);
    out->cursor = put_literal(put_micros(put_literal(to, BEFORE_BUSY), slice->busy_ns), ENDING);
}

uint64_t merged_size(struct notes *notes, const struct merged_slice *slice)
{
    const struct lane *lane = map_value_at(&notes->lanes, slice->lane);
    return strlen(BEFORE_NAME BEFORE_DURATION BEFORE_COUNT BEFORE_BUSY ENDING) +
           name_length(&notes->names, slice->chief) +
           (slice->count > 1 ? strlen(BEFORE_OTHERS) + u64_length(slice->count - 1) : 0) +
           lane->place_length + (notes->relative ? 0 : strlen("\"\"")) + micros_length(slice->start_ns) +
           micros_length(slice->end_ns - slice->start_ns) + u64_length(slice->count) +
           micros_length(slice->busy_ns);
}
