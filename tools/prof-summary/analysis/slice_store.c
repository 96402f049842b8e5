#include "tools/prof-summary/analysis/slice_store.h"

struct stored_slice {
    struct sort_key key; /* the device and the start */
    int64_t end_ns;
    enum use use;
};

struct slice_store slice_store_new(void)
{
    return (struct slice_store){.slices = sorter_new(sizeof(struct stored_slice)), .start_ns = INT64_MAX};
}

void slice_store_add(void *context, const struct slice *slice)
{
    struct slice_store *store = context;
    struct stored_slice *stored =
        sorter_add(store->slices, slice->device, (uint64_t)slice->start_ns, sizeof *stored);
    *stored = (struct stored_slice){stored->key, slice->end_ns, slice->use};
    store->start_ns = MIN(store->start_ns, slice->start_ns);
    store->end_ns = MAX(store->end_ns, slice->end_ns);
}

bool slice_store_device(struct slice_store *store, uint32_t *device)
{
    const struct stored_slice *slice = sorter_peek(store->slices);
    if (slice)
        *device = (uint32_t)slice->key.major;
    return slice;
}

struct breakdown slice_store_take(struct slice_store *store, uint32_t device, int64_t start_ns,
                                  int64_t end_ns)
{
    struct breakdown sum = {0};
    for (const struct stored_slice *slice;
         (slice = sorter_peek(store->slices)) && slice->key.major == device;) {
        int64_t from_ns = MAX((int64_t)slice->key.minor, store->taken_until_ns);
        int64_t until_ns = MIN(slice->end_ns, end_ns);
        if (until_ns <= from_ns)
            break;
        int64_t inside_ns = MAX(until_ns - MAX(from_ns, start_ns), 0);
        sum.use_ns[slice->use] += inside_ns;
        store->skipped_ns += (double)(until_ns - from_ns - inside_ns);
        store->taken_until_ns = until_ns < slice->end_ns ? until_ns : 0;
        if (until_ns == slice->end_ns)
            sorter_drop(store->slices);
    }
    return sum;
}

void slice_store_skip(struct slice_store *store, uint32_t device)
{
    slice_store_take(store, device, INT64_MAX, INT64_MAX);
}

void slice_store_free(struct slice_store *store)
{
    sorter_free(store->slices);
}
