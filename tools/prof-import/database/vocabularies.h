/* The names of HCCL's data types, links and transports. Releases number them differently. */
#ifndef PROF_IMPORT_DATABASE_VOCABULARIES_H
#define PROF_IMPORT_DATABASE_VOCABULARIES_H

#include "tools/prof-import/database/strings.h"

enum vocabulary { DATA_TYPES, LINK_TYPES, TRANSPORT_TYPES, RDMA_TYPES, VOCABULARY_COUNT };

struct vocabularies {
    struct database_file *file;
    struct strings *strings;
    struct map names[VOCABULARY_COUNT];
    bool has_tables;
};

struct vocabularies vocabularies_read(struct database_file *file, struct strings *strings);
/* Returns a text that lasts as long as the import, or NULL where the value is unknown. */
struct text *vocabulary_word(struct vocabularies *vocabularies, enum vocabulary vocabulary,
                             union value number);
void vocabularies_free(struct vocabularies *vocabularies);

#endif
