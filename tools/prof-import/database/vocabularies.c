#include "tools/prof-import/database/vocabularies.h"

#include <inttypes.h>

#include "common/stream/hccl_names.h"

enum { WORD_LIMIT = 1 << 11 };

static const struct {
    const char *table;
    const struct hccl_name *names;
} sources[VOCABULARY_COUNT] = {
    [DATA_TYPES] = {"ENUM_HCCL_DATA_TYPE", hccl_data_types},
    [LINK_TYPES] = {"ENUM_HCCL_LINK_TYPE", hccl_link_types},
    [TRANSPORT_TYPES] = {"ENUM_HCCL_TRANSPORT_TYPE", hccl_transport_types},
    [RDMA_TYPES] = {"ENUM_HCCL_RDMA_TYPE", hccl_rdma_types},
};

struct vocabularies vocabularies_read(struct database_file *file, struct strings *strings)
{
    struct vocabularies vocabularies = {.file = file, .strings = strings};
    for (size_t i = 0; i < VOCABULARY_COUNT; i++) {
        vocabularies.names[i] = names_read(file, sources[i].table);
        vocabularies.has_tables |= vocabularies.names[i].count > 0;
    }
    return vocabularies;
}

/* The first schema has no tables of names, and the number is the id of a string, if that is such a name. */
static struct text *find_word(struct vocabularies *vocabularies, const struct hccl_name *names,
                              uint32_t number)
{
    struct text_pool *texts = &vocabularies->file->import->texts;
    const char *name = hccl_name_of(names, number);
    if (!vocabularies->has_tables && number != HCCL_UNKNOWN && number != HCCL_INVALID) {
        const struct text *string = string_of(vocabularies->strings, number);
        const char *known = hccl_name_of(names, hccl_number_of(names, string));
        if (known && text_is(string, known) && !(name && text_is(string, "N/A")))
            name = known;
    }
    return name ? text_intern_string(texts, name) : text_format(&texts->arena, "%" PRIu32, number);
}

struct text *vocabulary_word(struct vocabularies *vocabularies, enum vocabulary vocabulary,
                             union value number)
{
    struct map *names = &vocabularies->names[vocabulary];
    struct text *word = name_of(names, number.number);
    if (!word && optional(number) != NONE && names->count < WORD_LIMIT) {
        word = find_word(vocabularies, sources[vocabulary].names, optional(number));
        *(struct text **)map_insert(names, (uint64_t)number.number, 0, NULL) = word;
    }
    return text_is(word, "N/A") ? NULL : word;
}

void vocabularies_free(struct vocabularies *vocabularies)
{
    for (size_t i = 0; i < VOCABULARY_COUNT; i++)
        map_free(&vocabularies->names[i]);
}
