#include "tools/prof-db/intermediate/folder.h"

#include <stdlib.h>

#include "common/base/files.h"

struct database *folder_add(struct folder *folder, const char *name)
{
    char *part = xasprintf("%s/%s", folder->parent, folder->part);
    char *directory = xasprintf("%s/sqlite", part);
    char *path = xasprintf("%s/%s", directory, name);
    ensure_directory(folder->parent);
    ensure_directory(part);
    ensure_directory(directory);
    struct database *database = database_create(path);
    *ARRAY_PUSH(folder->databases) = database;
    free(path);
    free(directory);
    free(part);
    return database;
}

void folder_close(struct folder *folder)
{
    for (size_t i = 0; i < folder->databases.count; i++)
        database_close(folder->databases.items[i]);
    free(folder->databases.items);
}
