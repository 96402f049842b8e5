#include "tools/prof-generate/torch_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/files.h"
#include "tools/prof-generate/metadata.h"
#include "tools/prof-generate/slices.h"

enum { ITEM_HEAD_SIZE = 6, ITEM_ROOM = 2048, NPU = 20, XLA = 9, RESERVED_BYTES = 1 << 30 };

static const char *const release_names[] = {"2.7.1", "7.0.0", "6.0.rc3", "6.0.rc2", "6.0.rc1", "5.0.0"};

static const char *const file_names[TORCH_FILE_COUNT] = {
    "op_range", "op_mark", "memory_usage", "python_tracer_func", "python_tracer_hash", "gc_record"};
static const char *const old_tracer_names[TORCH_FILE_COUNT] = {
    [TRACER_CALLS] = "python_func_call", [TRACER_NAMES] = "python_module_call"};

struct item {
    uint8_t bytes[ITEM_ROOM];
    size_t size;
};

enum torch_release torch_release_find(const char *name)
{
    for (unsigned release = TORCH_7_0_0; release < COUNT_OF(release_names); release++)
        if (!strcmp(name, release_names[release]))
            return (enum torch_release)release;
    die_usage("--torch-release takes 7.0.0, 6.0.rc3, 6.0.rc2, 6.0.rc1 or 5.0.0");
}

char *torch_directory_make(const char *parent, uint32_t rank)
{
    char *path = xasprintf("%s/rank%u_%d_20260101000000250_ascend_pt", parent, rank, PROCESS_ID);
    char *raw = xasprintf("%s/FRAMEWORK", path);
    ensure_directory(parent);
    ensure_directory(path);
    ensure_directory(raw);
    free(raw);
    return path;
}

static bool is_as_old_as(const struct torch_files *torch, enum torch_release release)
{
    return torch->capture->options->torch_release >= release;
}

static void add_number(struct item *item, size_t size, uint64_t value)
{
    put(item->bytes, item->size, size, value);
    item->size += size;
}

static void add_field(struct item *item, unsigned tag, const char *text)
{
    size_t length = strlen(text);
    if (item->size + ITEM_HEAD_SIZE + length > ITEM_ROOM)
        die("a record of the framework is too long");
    add_number(item, 2, tag);
    add_number(item, 4, length);
    memcpy(item->bytes + item->size, text, length);
    item->size += length;
}

static void add_thread(struct item *item, const struct torch_files *torch)
{
    add_number(item, 8, torch->capture->thread);
    add_number(item, 8, PROCESS_ID);
}

static char *file_path(const struct torch_files *torch, enum torch_file file)
{
    bool renamed = is_as_old_as(torch, TORCH_6_0_RC2) && old_tracer_names[file];
    return xasprintf("%s/../FRAMEWORK/torch.%s", torch->capture->path,
                     (renamed ? old_tracer_names : file_names)[file]);
}

/* `tag` is that of the latest release; until 6.0.rc3 it was always 1. A tag of 0 writes the item bare. */
static void write_item(struct torch_files *torch, enum torch_file file, unsigned tag, const struct item *item)
{
    if (!torch->files[file]) {
        char *path = file_path(torch, file);
        torch->files[file] = create_file(path);
        free(path);
    }
    uint8_t head[ITEM_HEAD_SIZE];
    put(head, 0, 2, is_as_old_as(torch, TORCH_6_0_RC3) ? 1 : tag);
    put(head, 2, 4, item->size);
    fwrite(head, 1, tag ? sizeof head : 0, torch->files[file]);
    fwrite(item->bytes, 1, item->size, torch->files[file]);
}

static void add_inputs(struct item *item, unsigned types_tag, const struct op *op)
{
    char types[256] = "", shapes[512] = "";
    char *type = types, *shape = shapes;
    for (uint32_t i = 0; i < op->inputs; i++) {
        type = stpcpy(type, i ? ";c10::Half" : "c10::Half");
        for (size_t k = 0; k < DIMENSION_LIMIT && op->shapes[i][k]; k++)
            shape += snprintf(shape, sizeof ";4294967295", "%s%u", k ? "," : i ? ";" : "", op->shapes[i][k]);
    }
    add_field(item, types_tag, types);
    add_field(item, types_tag + 1, shapes);
}

void torch_write_op(struct torch_files *torch, const struct torch_op *op)
{
    bool has_scope = !is_as_old_as(torch, TORCH_6_0_RC2);
    unsigned name_tag = is_as_old_as(torch, TORCH_6_0_RC3) ? 3 : 2;
    const uint64_t numbers[] = {host_stamp(op->start),
                                host_stamp(torch->capture->now),
                                (uint64_t)op->sequence,
                                PROCESS_ID,
                                op->thread,
                                op->thread,
                                op->forward_thread};
    struct item item;
    item.size = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add_number(&item, 8, numbers[i]);
    add_number(&item, has_scope, op->scope);
    add_number(&item, 1, 0);
    add_field(&item, name_tag, op->name);
    if (op->inputs)
        add_inputs(&item, name_tag + 1, op->inputs);
    if (op->stack)
        add_field(&item, has_scope ? 8 : 6, op->stack);
    write_item(torch, OP_RANGE, 1, &item);
}

void torch_write_mark(struct torch_files *torch, enum queue_edge edge, uint64_t correlation, const char *name)
{
    struct item item;
    item.size = 0;
    add_number(&item, 8, host_stamp(torch->capture->now));
    add_number(&item, 8, edge);
    add_number(&item, 8, edge == ENQUEUE_START ? 0 : correlation);
    add_thread(&item, torch);
    add_field(&item, is_as_old_as(torch, TORCH_6_0_RC3) ? 2 : 1, name);
    write_item(torch, OP_MARK, 2, &item);
}

void torch_write_memory(struct torch_files *torch, enum memory_change change, uint64_t address, int64_t bytes)
{
    bool is_oldest = is_as_old_as(torch, TORCH_5_0_0);
    if (change == RECYCLE && is_oldest)
        return;
    int64_t active = torch->allocated + (change == ALLOCATE ? bytes : 0);
    torch->allocated += change == ALLOCATE ? bytes : change == RELEASE ? -bytes : 0;
    struct item item;
    item.size = 0;
    add_number(&item, 8, address);
    add_number(&item, 8, host_stamp(torch->capture->now));
    add_number(&item, 8, (uint64_t)(change == ALLOCATE ? bytes : -bytes));
    add_number(&item, 8, (uint64_t)torch->allocated);
    add_number(&item, 8, RESERVED_BYTES);
    if (!is_oldest) {
        add_number(&item, 8, (uint64_t)active);
        add_number(&item, 8, 0x5500);
    }
    add_number(&item, 1, is_oldest ? XLA : NPU); /* the oldest is as built for PyTorch 1.11 */
    add_number(&item, 1, 0);                     /* the process sees only its own device */
    add_number(&item, !is_as_old_as(torch, TORCH_7_0_0), 0);
    add_number(&item, !is_oldest, change);
    add_number(&item, !is_as_old_as(torch, TORCH_6_0_RC1), 0);
    add_thread(&item, torch);
    write_item(torch, MEMORY_USAGE, 3, &item);
}

static void write_edge(struct torch_files *torch, uint64_t key, bool is_return, const char *name)
{
    bool is_old = is_as_old_as(torch, TORCH_6_0_RC2);
    struct item item;
    item.size = 0;
    add_number(&item, 8, host_stamp(torch->capture->now));
    add_thread(&item, torch);
    add_number(&item, is_old ? 0 : 8, key);
    add_number(&item, 1, is_return);
    if (is_old)
        add_field(&item, 2, name);
    write_item(torch, TRACER_CALLS, is_old ? 1 : 0, &item);
    torch->tracer_edges++;
}

void torch_write_call(struct torch_files *torch, const char *name, uint64_t instance)
{
    uint64_t key = hash_bytes(name, strlen(name)) + instance;
    bool is_new;
    map_insert(&torch->known_keys, key, 0, &is_new);
    char text[256];
    struct item item;
    item.size = 0;
    if (is_as_old_as(torch, TORCH_6_0_RC2) && instance) {
        snprintf(text, sizeof text, "%" PRIu64, instance);
        add_number(&item, 8, torch->tracer_edges);
        add_thread(&item, torch);
        add_field(&item, 2, text);
        snprintf(text, sizeof text, "nn.Module: %s", name);
        add_field(&item, 3, text);
        write_item(torch, TRACER_NAMES, 1, &item);
    } else if (!is_as_old_as(torch, TORCH_6_0_RC2) && is_new) {
        snprintf(text, sizeof text, "%s######%" PRIu64, name, instance);
        add_number(&item, 8, key);
        add_field(&item, is_as_old_as(torch, TORCH_6_0_RC3) ? 2 : 1, instance ? text : name);
        write_item(torch, TRACER_NAMES, 4, &item);
    }
    write_edge(torch, key, false, instance ? "torch/nn/modules/module.py(1514): _wrapped_call_impl" : name);
}

void torch_write_return(struct torch_files *torch)
{
    write_edge(torch, 0, true, "");
}

void torch_write_collection(struct torch_files *torch, int64_t start)
{
    struct item item;
    item.size = 0;
    add_number(&item, 8, PROCESS_ID);
    add_number(&item, 8, host_stamp(start));
    add_number(&item, 8, host_stamp(torch->capture->now));
    write_item(torch, GC_RECORD, 0, &item);
}

static void write_info(const struct capture *capture, bool with_stack)
{
    const struct options *options = capture->options;
    char *path = options->ranks > 1 ? xasprintf("%s/../profiler_info_%u.json", capture->path, capture->rank)
                                    : xasprintf("%s/../profiler_info.json", capture->path);
    const char *stacks = with_stack ? "true" : "false";
    FILE *file = create_file(path);
    fprintf(
        file,
        "{\"config\": {\n"
        " \"common_config\": {\"activities\": [\"ProfilerActivity.CPU\", \"ProfilerActivity.NPU\"],\n"
        "  \"record_shapes\": true, \"profile_memory\": true, \"with_stack\": %s, \"with_modules\": %s},\n"
        " \"experimental_config\": {\"_profiler_level\": \"Level%u\", \"_export_type\": [\"text\"],\n"
        "  \"_l2_cache\": false, \"_data_simplification\": true}},\n"
        " \"start_info\": {\"syscnt_enable\": true, \"freq\": 100, \"start_cnt\": %" PRIu64
        ", \"start_monotonic\": %" PRId64 "},\n"
        " \"end_info\": {\"collectionTimeEnd\": %" PRId64 ", \"MonotonicTimeEnd\": %" PRId64 "}",
        stacks, stacks, options->level, host_stamp(0), monotonic_time(0), unix_time(capture->now),
        monotonic_time(capture->now));
    if (options->torch_release <= TORCH_7_0_0)
        fprintf(file, ",\n \"torch_npu_version\": \"%s\", \"cann_version\": \"9.1.0\"",
                release_names[options->torch_release]);
    if (options->ranks > 1)
        fprintf(file, ", \"rank_id\": %u", capture->rank);
    fputs("}\n", file);
    close_checked(file, path);
    free(path);
}

void torch_files_finish(struct torch_files *torch, bool with_stack)
{
    write_info(torch->capture, with_stack);
    char *path = xasprintf("%s/../profiler_metadata.json", torch->capture->path);
    FILE *metadata = create_file(path);
    fputs("{\"ENV_VARIABLES\": {\"HCCL_ALGO\": \"\"}, \"model\": \"sample\"}\n", metadata);
    close_checked(metadata, path);
    free(path);
    for (unsigned file = 0; file < TORCH_FILE_COUNT; file++) {
        path = file_path(torch, (enum torch_file)file);
        if (torch->files[file])
            close_checked(torch->files[file], path);
        free(path);
    }
    map_free(&torch->known_keys);
}
