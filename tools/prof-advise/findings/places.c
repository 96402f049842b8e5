#include "tools/prof-advise/findings/places.h"

#include <ctype.h>

enum { POOL_LIMIT = 2 << 20 };

/* Gives LlamaMLP of Model_0;LlamaMLP_12. */
static struct text *innermost_class(struct text_pool *pool, const struct text *modules)
{
    const char *separator = strrchr(modules->bytes, ';');
    const char *start = separator ? separator + 1 : modules->bytes, *end = modules->bytes + modules->length;
    const char *number = end;
    while (number > start && isdigit((unsigned char)number[-1]))
        number--;
    if (number > start && number[-1] == '_')
        end = number - 1;
    return text_intern(pool, start, (size_t)(end - start));
}

static bool is_in_package(const char *frame, size_t length, const char *folder)
{
    const char *found = memmem(frame, length, folder, strlen(folder));
    return found && (found == frame || found[-1] == '/');
}

/* Where Python's packages are installed says nothing about the line. */
static struct text *without_site(struct text_pool *pool, const char *frame, size_t length)
{
    const char *site = memmem(frame, length, "-packages/", strlen("-packages/"));
    const char *start = site ? site + strlen("-packages/") : frame;
    return text_intern(pool, start, (size_t)(frame + length - start));
}

static struct text *users_line(struct text_pool *pool, const struct text *stack)
{
    for (const char *frame = stack->bytes; *frame;) {
        frame += strspn(frame, ";\r\n ");
        size_t length = strcspn(frame, ";");
        if (*frame != '<' && !is_in_package(frame, length, "torch/") &&
            !is_in_package(frame, length, "torch_npu/"))
            return without_site(pool, frame, length);
        frame += length;
    }
    return &empty_text;
}

static const struct text *cached(struct places *places, struct text *text, struct text_cache_owner *owner,
                                 struct text *(*extract)(struct text_pool *, const struct text *))
{
    if (!text->length)
        return &empty_text;
    union text_cache *cache = text_cache(text, owner);
    if (!cache->pointer)
        cache->pointer = extract(&places->texts, text);
    return cache->pointer;
}

const struct place *place_of(struct places *places, struct text *modules, struct text *torch_op,
                             struct text *stack)
{
    if (!(modules->length || torch_op->length || stack->length) || places->texts.arena.total > POOL_LIMIT)
        return NULL;
    struct place place = {cached(places, modules, &places->modules, innermost_class),
                          text_keep(&places->texts, torch_op),
                          cached(places, stack, &places->stacks, users_line)};
    places->by_texts.value_size = sizeof(struct place *);
    struct place **known = map_insert(&places->by_texts, hash_bytes(&place, sizeof place), 0, NULL);
    if (!*known)
        *known = memcpy(arena_alloc(&places->texts.arena, sizeof place), &place, sizeof place);
    return *known;
}

void places_free(struct places *places)
{
    text_pool_free(&places->texts);
    map_free(&places->by_texts);
}
