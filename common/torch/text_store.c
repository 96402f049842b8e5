#include "common/torch/text_store.h"

#include <stdlib.h>

#include "common/base/files.h"
#include "common/sort/blob_file.h"

enum { POOL_LIMIT = 6 << 20, LIST_LIMIT = 4096, LIST_CACHE_LIMIT = 1 << 14 };

/*
 * A text_ref with the bit IN_FILE holds a length above that bit, and above the length an offset in the file.
 * Any other but 0 is the address of a text in the pool.
 */
enum { IN_FILE = 1, LENGTH_BITS = 21 };
_Static_assert(TEXT_LIMIT < 1 << LENGTH_BITS, "the length of a text must fit its number");

struct text_store {
    struct arena pool, scratch; /* the texts kept in memory, and the copies read from the file */
    struct map by_content;      /* text_ref, by hash and length */
    struct map lists;           /* text_ref, by list and item: a cache for text_store_append */
    struct blob_file *file;     /* the texts that came after POOL_LIMIT was reached */
};

struct text_store *text_store_new(void)
{
    struct text_store *store = xmalloc(sizeof *store);
    *store = (struct text_store){
        .by_content = MAP_OF(text_ref), .lists = MAP_OF(text_ref), .file = blob_file_new(scratch_name)};
    return store;
}

static text_ref add_to_file(struct text_store *store, const struct text *text)
{
    uint64_t offset = blob_file_append(store->file, text->bytes, text->length);
    return (offset << LENGTH_BITS | text->length) << 1 | IN_FILE;
}

static struct text *pooled_text(text_ref ref)
{
    return ref ? (struct text *)(uintptr_t)ref : &empty_text;
}

text_ref text_store_add(struct text_store *store, const char *bytes, size_t length)
{
    if (!length)
        return 0;
    uint64_t hash = hash_bytes(bytes, length);
    const text_ref *known = map_find(&store->by_content, hash, length);
    if (known && memcmp(pooled_text(*known)->bytes, bytes, length) == 0)
        return *known;

    struct arena arena = {0};
    const struct text *text = text_new(&arena, bytes, length);
    bool whole = text->length == length && memcmp(text->bytes, bytes, length) == 0;
    if (!whole && length <= TEXT_LIMIT)
        text = text_new(&arena, "N/A", strlen("N/A"));
    text_ref ref;
    if (store->pool.total > POOL_LIMIT) {
        ref = add_to_file(store, text);
    } else {
        ref = (uintptr_t)text_new(&store->pool, text->bytes, text->length);
        if (whole)
            *(text_ref *)map_insert(&store->by_content, hash, length, NULL) = ref;
    }
    arena_free(&arena);
    return ref;
}

text_ref text_store_append(struct text_store *store, text_ref list, text_ref item)
{
    if (!list || !item)
        return list | item;
    const text_ref *known = map_find(&store->lists, list, item);
    if (known)
        return *known;
    const struct text *head = text_store_get(store, list);
    text_ref joined = list;
    if (head->length < LIST_LIMIT) {
        char *both = xasprintf("%s;%s", head->bytes, text_store_get(store, item)->bytes);
        joined = text_store_add(store, both, strlen(both));
        free(both);
    }
    if (store->lists.count == LIST_CACHE_LIMIT)
        map_free(&store->lists);
    *(text_ref *)map_insert(&store->lists, list, item, NULL) = joined;
    return joined;
}

struct text *text_store_get(struct text_store *store, text_ref ref)
{
    if (!(ref & IN_FILE))
        return pooled_text(ref);
    size_t length = ref >> 1 & ((1 << LENGTH_BITS) - 1);
    char *bytes = arena_alloc(&store->scratch, length);
    blob_file_read(store->file, ref >> 1 >> LENGTH_BITS, bytes, length);
    return text_new(&store->scratch, bytes, length);
}

void text_store_free_copies(struct text_store *store)
{
    if (store->scratch.total)
        arena_clear(&store->scratch);
}

void text_store_free(struct text_store *store)
{
    blob_file_free(store->file);
    arena_free(&store->pool);
    arena_free(&store->scratch);
    map_free(&store->by_content);
    map_free(&store->lists);
    free(store);
}
