#include "tools/prof-decode/framework/operators.h"

#include "tools/prof-decode/framework/items.h"

/* The offsets in a record of torch.op_range. Until release 6.0.rc2, the async flag was at SCOPE_AT. */
enum {
    START_AT = 0,
    END_AT = 8,
    SEQUENCE_AT = 16,
    PID_AT = 24,
    THREAD_AT = 32,
    FORWARD_THREAD_AT = 48,
    SCOPE_AT = 56,
    ASYNC_AT = 57,
    SIZE_WITHOUT_SCOPE = 57,
    SIZE = 58
};

/*
 * The tags of an operator's text fields by release, in the order of enum operator_text. The name is always
 * the first field, so its tag tells current_tags from tags_until_rc3.
 */
static const uint8_t current_tags[OP_TEXT_COUNT] = {2, 3, 4, 8, 9, 10};
static const uint8_t tags_until_rc3[OP_TEXT_COUNT] = {3, 4, 5, 8, 9, 10};
static const uint8_t tags_without_scope[OP_TEXT_COUNT] = {3, 4, 5, 6, 7, 8};

struct operator_reader {
    struct framework_files *files;
    struct operators result;
};

/* In a record without a scope, the byte at ASYNC_AT is already the name's tag, which no flag equals. */
static size_t fixed_size(const uint8_t *bytes, size_t size)
{
    return size < SIZE || bytes[ASYNC_AT] == tags_without_scope[OP_NAME] ? SIZE_WITHOUT_SCOPE : SIZE;
}

static bool take_operator(void *context, const struct item *item)
{
    struct operator_reader *reader = context;
    struct framework_files *files = reader->files;
    const uint8_t *raw = item->bytes;
    int64_t start_ns;
    int64_t end_ns;
    if (!framework_thread(files, u64_at(raw, PID_AT), u64_at(raw, THREAD_AT)) ||
        !framework_time(files, u64_at(raw, START_AT), &start_ns) ||
        !framework_time(files, u64_at(raw, END_AT), &end_ns) || end_ns < start_ns)
        return false;
    bool has_scope = fixed_size(raw, item->size) == SIZE;
    const uint8_t *tags = !has_scope                                   ? tags_without_scope
                          : item->first_tag == tags_until_rc3[OP_NAME] ? tags_until_rc3
                                                                       : current_tags;
    /* An operator is written when it ends, so the outer one is later in the file. */
    struct raw_operator *op =
        operator_add(reader->result.sorted, start_ns, end_ns, sorter_count(reader->result.sorted));
    *op = (struct raw_operator){.key = op->key,
                                .end_ns = end_ns,
                                .sequence = (int64_t)u64_at(raw, SEQUENCE_AT),
                                .forward_thread = u64_at(raw, FORWARD_THREAD_AT),
                                .pid = u32_at(raw, PID_AT),
                                .thread = u32_at(raw, THREAD_AT),
                                .scope = has_scope ? raw[SCOPE_AT] : NONE,
                                .is_async = raw[has_scope ? ASYNC_AT : SCOPE_AT] != 0};
    for (unsigned i = 0; i < OP_TEXT_COUNT; i++) {
        op->texts[i] = item_text(files, item, tags[i]);
        op->recorded |= (uint8_t)(item_has(item, tags[i]) ? 1U << i : 0);
    }
    reader->result.has_mstx |= text_starts_with(text_store_get(files->texts, op->texts[OP_NAME]), "mstx_");
    reader->result.has_scopes |= has_scope;
    text_store_free_copies(files->texts);
    return true;
}

struct operators operators_read(struct framework_files *files)
{
    static const struct item_form form = {"torch.op_range", 1, SIZE_WITHOUT_SCOPE, fixed_size, take_operator};
    struct operator_reader reader = {files, {.sorted = sorter_new(sizeof(struct raw_operator))}};
    items_read(files, &form, &reader);
    return reader.result;
}
