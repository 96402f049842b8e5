#include "tools/prof-advise/findings/kinds.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/analysis/operator_groups.h"

/* Each pool of texts stops growing at this size, which holds some 30,000 names. */
enum { POOL_LIMIT = 6 << 20, LABEL_LIMIT = 200 };

static size_t without_digits(const char *name, size_t length)
{
    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    return length;
}

/*
 * A graph compiler names a kernel after its node, as in scope/Mul_12, trans_TransData_3, Conv2D4 or
 * Conv2D4_MemSet. The type is the last word. It has a capital or follows a scope, as in TensorFlow's
 * scope/mul_1, unlike the last word of a kernel such as my_add_2.
 */
static struct text *label_of(struct text_pool *pool, const struct task *task)
{
    const struct text *type = operator_type(task);
    const char *name = type->bytes;
    if (type == task->name && !task->op_type->length) {
        size_t end = without_digits(name, type->length);
        if (end && name[end - 1] == 'V' && end < type->length)
            end++;
        else if (end && name[end - 1] == '_')
            end--;
        size_t start = end;
        while (start && name[start - 1] != '_' && name[start - 1] != '/')
            start--;
        if (isupper((unsigned char)name[start]) || (start && start < end && name[start - 1] == '/'))
            return text_intern(pool, name + start, MIN(end - start, LABEL_LIMIT));
    }
    return text_intern(pool, name, MIN(type->length, LABEL_LIMIT));
}

static struct kind *add_kind(struct kinds *kinds, struct kind kind)
{
    kind.operation = operation_of(kind.call->bytes, kind.label->bytes);
    kind.class = class_of(kind.operation);
    kind.is_foreach = text_starts_with(kind.label, "Foreach");
    return *ARRAY_PUSH(kinds->all) =
               memcpy(arena_alloc(&kinds->texts.arena, sizeof kind), &kind, sizeof kind);
}

static struct kind *unnamed_kind(struct kinds *kinds)
{
    if (!kinds->unnamed) {
        kinds->unnamed = add_kind(
            kinds, (struct kind){
                       .label = &empty_text, .call = &empty_text, .stem = &empty_text, .type = &empty_text});
        kinds->unnamed->class = CLASS_LARGE; /* which keeps it out of every sequence */
    }
    return kinds->unnamed;
}

static struct kind *find_kind(struct kinds *kinds, const struct task *task)
{
    struct text_pool *pool = &kinds->texts;
    if (pool->arena.total > POOL_LIMIT)
        return unnamed_kind(kinds);
    const char *name = task->name->bytes;
    struct kind kind = {.label = label_of(pool, task),
                        .call = &empty_text,
                        .stem = &empty_text,
                        .type = text_keep(pool, task->op_type)};
    bool is_aclnn = text_starts_with(task->name, "aclnn");
    if (is_aclnn)
        kind.call =
            text_intern(pool, name + strlen("aclnn"), MIN(strcspn(name + strlen("aclnn"), "_"), LABEL_LIMIT));
    /* Each node of a graph has a name of its own, so there the type is the better handle. */
    if (is_aclnn || !kind.type->length)
        kind.stem = text_intern(pool, name, without_digits(name, task->name->length));

    kinds->by_texts.value_size = sizeof(struct kind *);
    struct kind **known = map_insert(&kinds->by_texts, (uintptr_t)kind.stem,
                                     (uintptr_t)(kind.type->length ? kind.type : kind.label), NULL);
    if (!*known)
        *known = add_kind(kinds, kind);
    (*known)->is_numbered |= kind.stem->length != task->name->length;
    return *known;
}

struct kind *kind_of(struct kinds *kinds, const struct task *task)
{
    if (kinds->recent_names.arena.total > POOL_LIMIT)
        text_pool_free(&kinds->recent_names);
    union text_cache *cache = text_cache(text_keep(&kinds->recent_names, task->name), &kinds->cache);
    struct kind *kind = (struct kind *)cache->pointer;
    if (!kind || !text_is(kind->type, task->op_type->bytes))
        cache->pointer = kind = find_kind(kinds, task);
    return kind;
}

void kinds_free(struct kinds *kinds)
{
    free(kinds->all.items);
    map_free(&kinds->by_texts);
    text_pool_free(&kinds->texts);
    text_pool_free(&kinds->recent_names);
}
