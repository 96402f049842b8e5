/* A folder PART/sqlite/, which appears with its first database. */
#ifndef PROF_DB_INTERMEDIATE_FOLDER_H
#define PROF_DB_INTERMEDIATE_FOLDER_H

#include "common/database/database.h"

struct folder {
    const char *parent;
    char part[sizeof "device_4294967295"];
    ARRAY(struct database *) databases;
};

/* Starts a database in the folder. */
struct database *folder_add(struct folder *folder, const char *name);
/* Completes the folder's databases. */
void folder_close(struct folder *folder);

/* Writes the text, or `fallback` in place of an empty one. */
static inline void db_text_or(struct db_table *table, const struct text *text, const char *fallback)
{
    if (text->length > 0)
        db_text(table, text);
    else
        db_string(table, fallback);
}

#endif
