#include "tools/prof-decode/framework/torch_blocks.h"

#include "common/torch/owner_lookups.h"
#include "tools/prof-decode/framework/items.h"

/* The offsets in a record of torch.memory_usage that are the same in every release of torch_npu. */
enum { ADDRESS_AT = 0, TIME_AT = 8, BYTES_AT = 16, ALLOCATED_AT = 24, RESERVED_AT = 32 };
enum { THREAD_FROM_END = 16, PID_FROM_END = 8, OLDEST_SIZE = 58 };
/* Builds for PyTorch 1.11 and 2.0 register the NPU under the device type of XLA. */
enum { DEVICE_TYPE_NPU = 20, DEVICE_TYPE_XLA = 9, LAST_SIZE_WITH_XLA = 75 };
enum { COMPONENT_WORKSPACE = 1, CHANGE_UNSET = 3 };

/*
 * A record's size and its other offsets, by release. An offset of 0 means that the field is missing. The
 * device's number is the byte after its type.
 */
static const struct memory_layout {
    uint8_t size, active, stream, device_type, component, change, allocator;
} layouts[] = {
    {77, 40, 48, 56, 58, 59, 60},
    {76, 40, 48, 56, 0, 58, 59},      /* until release 7.0.0 */
    {75, 40, 48, 56, 0, 58, 0},       /* until 6.0.rc1 */
    {OLDEST_SIZE, 0, 0, 40, 0, 0, 0}, /* until 5.0.0 */
};

struct memory_reader {
    struct framework_files *files;
    struct sorter *by_time, *by_address;
};

static const struct memory_layout *find_layout(size_t size)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].size == size)
            return &layouts[i];
    return NULL;
}

static size_t fixed_size(const uint8_t *bytes, size_t size)
{
    (void)bytes;
    return find_layout(size) ? size : layouts[0].size;
}

/*
 * Returns a record's device, or NONE for memory that is not an NPU's. A process may call device 4 "npu:0", so
 * if the capture has only one device, the capture's number is used.
 */
static uint32_t device_of(const struct framework_files *files, const struct memory_layout *layout,
                          const uint8_t *raw)
{
    const uint8_t *type = raw + layout->device_type;
    if (type[0] != DEVICE_TYPE_NPU && (type[0] != DEVICE_TYPE_XLA || layout->size > LAST_SIZE_WITH_XLA))
        return NONE;
    return files->only_device != NONE ? files->only_device : type[1];
}

static bool take_change(void *context, const struct item *item)
{
    struct memory_reader *reader = context;
    const uint8_t *raw = item->bytes;
    const struct memory_layout *layout = find_layout(fixed_size(raw, item->size));
    uint64_t pid = u64_at(raw, layout->size - PID_FROM_END);
    uint64_t thread = u64_at(raw, layout->size - THREAD_FROM_END);
    struct record record;
    record_init(&record, RECORD_TORCH_MEMORY);
    struct torch_memory *change = &record.torch_memory;
    change->bytes = (int64_t)u64_at(raw, BYTES_AT);
    change->device = device_of(reader->files, layout, raw);
    /* The CPU's allocator calls every change an allocation, so there only the size's sign tells a release. */
    bool names_change = layout->change && raw[layout->change] != CHANGE_UNSET && change->device != NONE;
    change->change = names_change        ? raw[layout->change]
                     : change->bytes < 0 ? MEMORY_RELEASE
                                         : MEMORY_ALLOCATE;
    change->is_foreign = layout->allocator && raw[layout->allocator];
    if (change->change > MEMORY_RECYCLE || !framework_thread(reader->files, pid, thread) ||
        !framework_time(reader->files, u64_at(raw, TIME_AT), &change->start_ns))
        return false;
    change->pid = (uint32_t)pid;
    change->thread = (uint32_t)thread;
    change->address = u64_at(raw, ADDRESS_AT);
    change->stream = layout->stream ? u64_at(raw, layout->stream) : 0;
    change->is_workspace = layout->component && raw[layout->component] == COMPONENT_WORKSPACE;
    change->totals =
        (struct memory_totals){(int64_t)u64_at(raw, ALLOCATED_AT), (int64_t)u64_at(raw, RESERVED_AT),
                               layout->active ? (int64_t)u64_at(raw, layout->active) : -1};
    ((struct memory_item *)sorter_add(reader->by_time, (uint64_t)change->start_ns, 0, 0))->change = *change;
    if (change->device != NONE && !change->is_foreign) {
        const uint64_t place[] = {change->address, pid, change->device};
        struct memory_item *placed =
            sorter_add(reader->by_address, hash_bytes(place, sizeof place), (uint64_t)change->start_ns, 0);
        placed->change = *change;
        placed->order = sorter_count(reader->by_time);
    }
    return true;
}

/*
 * Gives a block the next release and the next recycle at its address, in either order. Another allocation, or
 * a second release or recycle, ends the search. `place` is the hash of the address, process and device.
 */
static void take_ends(struct torch_block *block, uint64_t place, struct sorter *changes)
{
    for (const struct memory_item *item; (item = sorter_peek(changes)) && item->key.major == place;
         sorter_drop(changes)) {
        const struct torch_memory *change = &item->change;
        int64_t *end_ns = change->change == MEMORY_RELEASE ? &block->release_ns : &block->recycle_ns;
        if (change->change == MEMORY_ALLOCATE || *end_ns)
            return;
        if (!block->release_ns)
            block->at_release = change->totals;
        *end_ns = change->start_ns;
    }
}

static struct sorter *make_blocks(struct sorter *changes, struct sorter *lookups)
{
    struct sorter *blocks = sorter_new(sizeof(struct block_item));
    for (const struct memory_item *next; (next = sorter_peek(changes));) {
        struct memory_item first = *next;
        sorter_drop(changes);
        if (first.change.change != MEMORY_ALLOCATE)
            continue;
        struct record record;
        record_init(&record, RECORD_TORCH_BLOCK);
        struct torch_block *block = &record.torch_block;
        block->start_ns = first.change.start_ns;
        block->device = first.change.device;
        block->address = first.change.address;
        block->bytes = first.change.bytes;
        block->stream = first.change.stream;
        block->at_allocation = first.change.totals;
        take_ends(block, first.key.major, changes);
        ((struct block_item *)sorter_add(blocks, (uint64_t)block->start_ns, first.order, 0))->block = *block;

        struct owner_lookup *lookup =
            owner_lookup_add(lookups, OWNER_OF_BLOCK, first.change.thread, block->start_ns, 0);
        lookup->start_ns = block->start_ns;
        lookup->number = first.order;
    }
    return blocks;
}

struct torch_blocks torch_blocks_read(struct framework_files *files, struct sorter *lookups)
{
    static const struct item_form form = {"torch.memory_usage", 3, OLDEST_SIZE, fixed_size, take_change};
    struct memory_reader reader = {files, sorter_new(sizeof(struct memory_item)),
                                   sorter_new(sizeof(struct memory_item))};
    items_read(files, &form, &reader);
    struct sorter *blocks = make_blocks(reader.by_address, lookups);
    sorter_free(reader.by_address);
    return (struct torch_blocks){reader.by_time, blocks};
}
