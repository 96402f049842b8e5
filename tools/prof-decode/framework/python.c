#include "tools/prof-decode/framework/python.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/prof-decode/framework/items.h"

/*
 * The offsets in a record of torch.python_tracer_func, which is an edge: a call or a return. Its key stands
 * for what is called. Until release 6.0.rc2 the file was torch.python_func_call, with a name in place of the
 * key.
 */
enum { TIME_AT = 0, THREAD_AT = 8, PID_AT = 16, KEY_AT = 24, EDGE_AT = 32, EDGE_SIZE = 33 };
enum { OLD_EDGE_AT = 24, OLD_EDGE_SIZE = 25 };
enum edge { PYTHON_CALL, PYTHON_RETURN, C_CALL, C_RETURN };
/* The layouts of torch.python_tracer_hash, which names the keys, and the older torch.python_module_call. */
enum { NAME_KEY_AT = 0, NAME_SIZE = 8 };
enum { MODULE_INDEX_AT = 0, MODULE_SIZE = 24, MODULE_ADDRESS_TAG = 2, MODULE_CLASS_TAG = 3 };
/* The offsets in a record of torch.gc_record. */
enum { GC_PID_AT = 0, GC_START_AT = 8, GC_END_AT = 16, GC_SIZE = 24 };

/* The deepest nesting of calls that is kept. Only a file that has lost its returns reaches it. */
enum { DEPTH_LIMIT = 1 << 14 };

static const char module_separator[] = "######";
static const char module_prefix[] = "nn.Module: ";

struct callee {
    text_ref name;    /* the function's name, or the module's class */
    uint64_t address; /* a hash of the module's address, never 0; 0 for a function */
};

/* A call or a return, keyed by its thread and its time. */
struct edge_item {
    struct sort_key key;
    struct callee callee;
    uint32_t pid;
    bool is_return;
};

/* The module that a call runs, until release 6.0.rc2. The major key is the call's index in its file. */
struct old_module {
    struct sort_key key;
    struct callee callee;
};

struct python_reader {
    struct framework_files *files;
    struct python result;
    struct map callees; /* struct callee, by key, for each function and module of the program */
    struct sorter *edges, *old_modules;
    bool calls_modules;
    uint64_t old_index; /* how many records of torch.python_func_call have been read */
    uint64_t unnamed;   /* the calls whose function or module is not in the file that names them */
};

static bool take_name(void *context, const struct item *item)
{
    struct python_reader *reader = context;
    if (!item->first_tag)
        return false;
    struct item_field text = item->fields[item->first_tag];
    const char *separator = memmem(text.bytes, text.length, module_separator, strlen(module_separator));
    size_t length = separator ? (size_t)(separator - text.bytes) : text.length;
    *(struct callee *)map_insert(&reader->callees, u64_at(item->bytes, NAME_KEY_AT), 0, NULL) =
        (struct callee){text_store_add(reader->files->texts, text.bytes, length),
                        separator ? hash_bytes(separator, text.length - length) | 1 : 0};
    return true;
}

/* Adds a call or return, without its callee. Returns NULL if the record is malformed. */
static struct edge_item *add_edge(struct python_reader *reader, const uint8_t *raw, unsigned edge)
{
    int64_t time_ns;
    if (edge > C_RETURN || !framework_thread(reader->files, u64_at(raw, PID_AT), u64_at(raw, THREAD_AT)) ||
        !framework_time(reader->files, u64_at(raw, TIME_AT), &time_ns))
        return NULL;
    struct edge_item *item = sorter_add(reader->edges, u64_at(raw, THREAD_AT), (uint64_t)time_ns, 0);
    item->callee = (struct callee){0};
    item->pid = u32_at(raw, PID_AT);
    item->is_return = edge == PYTHON_RETURN || edge == C_RETURN;
    return item;
}

static bool take_edge(void *context, const struct item *item)
{
    struct python_reader *reader = context;
    struct edge_item *edge = add_edge(reader, item->bytes, item->bytes[EDGE_AT]);
    if (!edge || edge->is_return)
        return edge != NULL;
    uint64_t key = u64_at(item->bytes, KEY_AT);
    const struct callee *callee = map_find(&reader->callees, key, 0);
    char digits[sizeof "18446744073709551615"];
    reader->unnamed += !callee;
    if (callee)
        edge->callee = *callee;
    else
        edge->callee.name = text_store_add(reader->files->texts, digits,
                                           (size_t)snprintf(digits, sizeof digits, "%" PRIu64, key));
    return true;
}

static bool take_old_module(void *context, const struct item *item)
{
    struct python_reader *reader = context;
    if (!item_has(item, MODULE_ADDRESS_TAG) || !item_has(item, MODULE_CLASS_TAG))
        return false;
    struct item_field address = item->fields[MODULE_ADDRESS_TAG];
    struct item_field class = item->fields[MODULE_CLASS_TAG];
    /* These releases write the prefix of the frame's name with the class. */
    size_t skipped = strlen(module_prefix);
    if (class.length < skipped || memcmp(class.bytes, module_prefix, skipped) != 0)
        skipped = 0;
    struct old_module *module = sorter_add(reader->old_modules, u64_at(item->bytes, MODULE_INDEX_AT), 0, 0);
    module->callee =
        (struct callee){text_store_add(reader->files->texts, class.bytes + skipped, class.length - skipped),
                        hash_bytes(address.bytes, address.length) | 1};
    return true;
}

/*
 * Notes a call for which no module is recorded. nn.Module.__call__ is _call_impl, and since PyTorch 2.1 it is
 * _wrapped_call_impl, which calls the other.
 */
static void note_old_function(struct python_reader *reader, text_ref ref)
{
    const struct text *name = text_store_get(reader->files->texts, ref);
    bool is_wrapper = text_ends_with(name, ": _wrapped_call_impl");
    reader->calls_modules |= is_wrapper || text_ends_with(name, ": _call_impl");
    reader->unnamed += is_wrapper;
    text_store_free_copies(reader->files->texts);
}

static bool take_old_edge(void *context, const struct item *item)
{
    struct python_reader *reader = context;
    uint64_t index = reader->old_index++;
    struct edge_item *edge = add_edge(reader, item->bytes, item->bytes[OLD_EDGE_AT]);
    if (!edge || edge->is_return)
        return edge != NULL;
    const struct old_module *module;
    while ((module = sorter_peek(reader->old_modules)) && module->key.major < index)
        sorter_drop(reader->old_modules);
    if (module && module->key.major == index) {
        edge->callee = module->callee;
    } else {
        edge->callee.name = item_text(reader->files, item, item->first_tag);
        note_old_function(reader, edge->callee.name);
    }
    return true;
}

static bool take_collection(void *context, const struct item *item)
{
    struct python_reader *reader = context;
    int64_t start_ns;
    int64_t end_ns;
    if (!framework_thread(reader->files, u64_at(item->bytes, GC_PID_AT), 0) ||
        !framework_time(reader->files, u64_at(item->bytes, GC_START_AT), &start_ns) ||
        !framework_time(reader->files, u64_at(item->bytes, GC_END_AT), &end_ns) || end_ns < start_ns)
        return false;
    struct garbage_collection *collection =
        sorter_add(reader->result.collections, (uint64_t)start_ns, (uint64_t)end_ns, 0);
    collection->pid = u32_at(item->bytes, GC_PID_AT);
    return true;
}

struct open_frame {
    struct python_frame frame;
    struct module_path path;
};

struct module_instance {
    uint32_t number;
    text_ref name, frame_name; /* "Linear_2" and "nn.Module: Linear_2" */
};

/* The state for rebuilding the Python stack from the calls and returns, one thread after another. */
struct replay {
    struct text_store *texts;
    struct python *result;
    ARRAY(struct open_frame) stack;
    struct map instances;    /* struct module_instance, by the hashes of class and address */
    struct map class_counts; /* uint32_t, by the hash of a class: its instances so far */
    uint64_t last_id;
    uint64_t too_deep, left_out; /* calls beyond DEPTH_LIMIT: those still open, and the total */
};

static const struct module_instance *find_instance(struct replay *replay, struct callee callee)
{
    const struct text *class = text_store_get(replay->texts, callee.name);
    uint64_t class_hash = hash_bytes(class->bytes, class->length);
    bool added;
    struct module_instance *instance = map_insert(&replay->instances, class_hash, callee.address, &added);
    if (added) {
        instance->number = (*(uint32_t *)map_insert(&replay->class_counts, class_hash, 0, NULL))++;
        char *name = xasprintf("%s%s_%" PRIu32, module_prefix, class->bytes, instance->number);
        instance->frame_name = text_store_add(replay->texts, name, strlen(name));
        instance->name =
            text_store_add(replay->texts, name + strlen(module_prefix), strlen(name) - strlen(module_prefix));
        free(name);
    }
    return instance;
}

/* Returns the innermost open frame, or one that is all zero if none is open. */
static struct open_frame innermost(const struct replay *replay)
{
    return replay->stack.count ? replay->stack.items[replay->stack.count - 1] : (struct open_frame){0};
}

static void note_modules(struct replay *replay, uint32_t thread, uint64_t time_ns)
{
    struct module_change *change = sorter_add(replay->result->module_changes, time_ns, 0, 0);
    change->path = innermost(replay).path;
    change->thread = thread;
}

static void push_frame(struct replay *replay, const struct edge_item *edge)
{
    if (replay->stack.count == DEPTH_LIMIT) {
        replay->too_deep++;
        replay->left_out++;
        return;
    }
    struct open_frame parent = innermost(replay);
    struct open_frame open = {{.key = {edge->key.minor, ++replay->last_id},
                               .parent = parent.frame.key.minor,
                               .name = edge->callee.name,
                               .pid = edge->pid,
                               .thread = (uint32_t)edge->key.major,
                               .module = NONE},
                              parent.path};
    if (edge->callee.address) {
        const struct module_instance *instance = find_instance(replay, edge->callee);
        open.frame.name = instance->frame_name;
        open.frame.module = instance->number;
        open.path = (struct module_path){text_store_append(replay->texts, open.path.all, instance->name),
                                         instance->name};
        text_store_free_copies(replay->texts);
    }
    *ARRAY_PUSH(replay->stack) = open;
    if (edge->callee.address)
        note_modules(replay, open.frame.thread, edge->key.minor);
}

static void pop_frame(struct replay *replay, uint64_t time_ns)
{
    if (replay->too_deep) {
        replay->too_deep--;
    } else if (replay->stack.count) {
        struct python_frame frame = replay->stack.items[--replay->stack.count].frame;
        frame.end_ns = (int64_t)time_ns;
        *(struct python_frame *)sorter_add(replay->result->frames, frame.key.major, frame.key.minor, 0) =
            frame;
        if (frame.module != NONE)
            note_modules(replay, frame.thread, time_ns);
    }
}

static void replay_thread(struct replay *replay, struct sorter *edges)
{
    struct sort_key last = *(const struct sort_key *)sorter_peek(edges);
    for (const struct edge_item *edge; (edge = sorter_peek(edges)) && edge->key.major == last.major;
         sorter_drop(edges)) {
        last = edge->key;
        if (edge->is_return)
            pop_frame(replay, last.minor);
        else
            push_frame(replay, edge);
    }
    while (replay->stack.count)
        pop_frame(replay, last.minor);
    map_free(&replay->instances);
    map_free(&replay->class_counts);
}

struct python python_read(struct framework_files *files, bool *calls_modules)
{
    static const struct item_form forms[] = {
        {"torch.python_tracer_hash", 4, NAME_SIZE, NULL, take_name},
        {"torch.python_tracer_func", TAG_BARE, EDGE_SIZE, NULL, take_edge},
        {"torch.python_module_call", TAG_UNTIL_RC3, MODULE_SIZE, NULL, take_old_module},
        {"torch.python_func_call", TAG_UNTIL_RC3, OLD_EDGE_SIZE, NULL, take_old_edge},
        {"torch.gc_record", TAG_BARE, GC_SIZE, NULL, take_collection},
    };
    struct python_reader reader = {.files = files,
                                   .result = {sorter_new(sizeof(struct python_frame)),
                                              sorter_new(sizeof(struct module_change)),
                                              sorter_new(sizeof(struct garbage_collection))},
                                   .callees = MAP_OF(struct callee),
                                   .edges = sorter_new(sizeof(struct edge_item)),
                                   .old_modules = sorter_new(sizeof(struct old_module))};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        items_read(files, &forms[i], &reader);
    struct raw_file *names =
        framework_file(files, reader.old_index ? "torch.python_module_call" : "torch.python_tracer_hash");
    if (names && reader.unnamed)
        raw_damage(names, "it lacks the names of %" PRIu64 " call%s", reader.unnamed, plural(reader.unnamed));
    *calls_modules = reader.calls_modules;
    map_free(&reader.callees);
    sorter_free(reader.old_modules);

    struct replay replay = {.texts = files->texts,
                            .result = &reader.result,
                            .instances = MAP_OF(struct module_instance),
                            .class_counts = MAP_OF(uint32_t)};
    while (sorter_peek(reader.edges))
        replay_thread(&replay, reader.edges);
    if (replay.left_out)
        raw_damage(
            framework_file(files, reader.old_index ? "torch.python_func_call" : "torch.python_tracer_func"),
            "%" PRIu64 " call%s nested deeper than %d left out", replay.left_out, plural(replay.left_out),
            DEPTH_LIMIT);
    free(replay.stack.items);
    sorter_free(reader.edges);
    return reader.result;
}
