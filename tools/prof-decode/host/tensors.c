#include "tools/prof-decode/host/tensors.h"

#include <stdlib.h>

#include "common/base/files.h"
#include "common/base/out.h"
#include "common/sort/blob_file.h"
#include "tools/prof-decode/capture/raw_reader.h"

/*
 * A list is kept as words: for each tensor its direction, format, type and dimensions, and then a 0. A
 * tensor_list is 1 + the index of a list in memory, or SPILLED + the offset of one in the file.
 */
#define SPILLED (UINT64_C(1) << 63)
enum { MEMORY_LIMIT = 6 << 20, DIMENSION_LIMIT = 8, LIST_WORD_LIMIT = 1 << 16 };

enum { DIRECTION_WORD, FORMAT_WORD, TYPE_WORD, HEAD_WORDS };

struct known_list {
    const uint32_t *words;
    size_t count;
    tensor_list sequel, joined; /* the list that tensors_join last put after this one, and the result */
    struct tensors tensors[2];
};

struct tensor_store {
    ARRAY(struct known_list) known;
    struct map by_content; /* tensor_list, by the hash and the count of its words */
    struct text_pool texts;
    struct arena kept_words, scratch;
    ARRAY(uint32_t) words;
    ARRAY(char) spelling;
    struct blob_file *file;
};

struct tensor_store *tensor_store_new(void)
{
    struct tensor_store *store = xcalloc(1, sizeof *store);
    store->by_content = MAP_OF(tensor_list);
    store->file = blob_file_new(scratch_name);
    ARRAY_RESERVE(store->words, 1);
    ARRAY_RESERVE(store->spelling, 1);
    return store;
}

enum aspect { SHAPES, TYPES, FORMATS };

static char *put_aspect(char *to, const uint32_t *tensor, enum aspect aspect)
{
    if (aspect != SHAPES)
        return aspect == TYPES ? put_tensor_type(to, tensor[TYPE_WORD])
                               : put_tensor_format(to, tensor[FORMAT_WORD]);
    for (const uint32_t *dimension = tensor + HEAD_WORDS; *dimension; dimension++) {
        if (dimension != tensor + HEAD_WORDS)
            *to++ = ',';
        to = put_u64(to, *dimension);
    }
    return to;
}

static struct text *spell(struct tensor_store *store, uint32_t direction, enum aspect aspect, bool lasting)
{
    size_t length = 0;
    bool first = true;
    for (const uint32_t *tensor = store->words.items; tensor != store->words.items + store->words.count;
         tensor++) {
        if (tensor[DIRECTION_WORD] == direction) {
            ARRAY_RESERVE(store->spelling,
                          length + TENSOR_NAME_LIMIT + (size_t)DIMENSION_LIMIT * NUMBER_TEXT_LIMIT);
            if (!first)
                store->spelling.items[length++] = ';';
            first = false;
            length =
                (size_t)(put_aspect(store->spelling.items + length, tensor, aspect) - store->spelling.items);
        }
        for (tensor += HEAD_WORDS; *tensor;)
            tensor++;
    }
    return lasting ? text_intern(&store->texts, store->spelling.items, length)
                   : text_new(&store->scratch, store->spelling.items, length);
}

static void spell_all(struct tensor_store *store, struct tensors tensors[2], bool lasting)
{
    for (uint32_t direction = 0; direction < 2; direction++)
        tensors[direction] = (struct tensors){spell(store, direction, SHAPES, lasting),
                                              spell(store, direction, TYPES, lasting),
                                              spell(store, direction, FORMATS, lasting)};
}

static tensor_list spill(struct tensor_store *store)
{
    uint32_t count = (uint32_t)store->words.count;
    tensor_list list = SPILLED + blob_file_append(store->file, &count, sizeof count);
    blob_file_append(store->file, store->words.items, count * sizeof count);
    return list;
}

/* Stores the list that is in `words`. */
static tensor_list keep(struct tensor_store *store)
{
    size_t count = store->words.count;
    size_t size = count * sizeof(uint32_t);
    if (!count)
        return 0;
    uint64_t hash = hash_bytes(store->words.items, size);
    const tensor_list *found = map_find(&store->by_content, hash, count);
    if (found && memcmp(store->known.items[*found - 1].words, store->words.items, size) == 0)
        return *found;
    if (found ||
        store->kept_words.total + store->texts.arena.total + store->known.count * sizeof(struct known_list) >
            MEMORY_LIMIT)
        return spill(store);
    struct known_list *known = ARRAY_PUSH(store->known);
    known->words = memcpy(arena_alloc(&store->kept_words, size), store->words.items, size);
    known->count = count;
    known->sequel = 0;
    spell_all(store, known->tensors, true);
    return *(tensor_list *)map_insert(&store->by_content, hash, count, NULL) = store->known.count;
}

tensor_list tensors_add(struct tensor_store *store, const uint8_t *entries, size_t count)
{
    ARRAY_RESERVE(store->words, count * (HEAD_WORDS + DIMENSION_LIMIT + 1));
    uint32_t *word = store->words.items;
    for (; count--; entries += TENSOR_ENTRY_SIZE) {
        *word++ = u32_at(entries, TENSOR_DIRECTION_AT);
        *word++ = u32_at(entries, TENSOR_FORMAT_AT);
        *word++ = u32_at(entries, TENSOR_TYPE_AT);
        for (size_t at = TENSOR_DIMENSIONS_AT; at < TENSOR_ENTRY_SIZE && u32_at(entries, at);
             at += sizeof *word)
            *word++ = u32_at(entries, at);
        *word++ = 0;
    }
    store->words.count = (size_t)(word - store->words.items);
    return keep(store);
}

static void append_words(struct tensor_store *store, tensor_list list)
{
    size_t used = store->words.count;
    if (list < SPILLED) {
        const struct known_list *known = &store->known.items[list - 1];
        store->words.count += known->count;
        ARRAY_RESERVE(store->words, store->words.count);
        memcpy(store->words.items + used, known->words, known->count * sizeof(uint32_t));
        return;
    }
    uint32_t count;
    uint64_t offset = list - SPILLED;
    blob_file_read(store->file, offset, &count, sizeof count);
    store->words.count += count;
    ARRAY_RESERVE(store->words, store->words.count);
    blob_file_read(store->file, offset + sizeof count, store->words.items + used, count * sizeof count);
}

tensor_list tensors_join(struct tensor_store *store, tensor_list first, tensor_list second)
{
    if (!first || !second)
        return first | second;
    if (first < SPILLED && store->known.items[first - 1].sequel == second)
        return store->known.items[first - 1].joined;
    store->words.count = 0;
    append_words(store, first);
    if (store->words.count > LIST_WORD_LIMIT)
        return first;
    append_words(store, second);
    tensor_list joined = keep(store);
    if (first < SPILLED) {
        store->known.items[first - 1].sequel = second;
        store->known.items[first - 1].joined = joined;
    }
    return joined;
}

void tensors_get(struct tensor_store *store, tensor_list list, struct tensors tensors[2])
{
    if (!list) {
        tensors[0] = tensors[1] = (struct tensors){&empty_text, &empty_text, &empty_text};
    } else if (list < SPILLED) {
        memcpy(tensors, store->known.items[list - 1].tensors, 2 * sizeof *tensors);
    } else {
        store->words.count = 0;
        append_words(store, list);
        arena_clear(&store->scratch);
        spell_all(store, tensors, false);
    }
}

void tensor_store_free(struct tensor_store *store)
{
    blob_file_free(store->file);
    free(store->known.items);
    free(store->words.items);
    free(store->spelling.items);
    map_free(&store->by_content);
    text_pool_free(&store->texts);
    arena_free(&store->kept_words);
    arena_free(&store->scratch);
    free(store);
}
