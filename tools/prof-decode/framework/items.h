/* Cuts a file of FRAMEWORK/ into its items, and accounts for what is damaged. prof-torch(5) has the forms. */
#ifndef PROF_DECODE_FRAMEWORK_ITEMS_H
#define PROF_DECODE_FRAMEWORK_ITEMS_H

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/framework/files.h"

enum { ITEM_HEAD_SIZE = 6, ITEM_FIELD_LIMIT = 16 };

struct item {
    const uint8_t *bytes; /* the fixed part comes first */
    size_t size;
    unsigned first_tag; /* of its first field, or 0 */
    unsigned present;   /* a bit for the tag of each field */
    struct item_field {
        const char *bytes;
        size_t length;
    } fields[ITEM_FIELD_LIMIT]; /* by tag; only those that are present are set */
};

enum { TAG_BARE = 0, TAG_ANY = -1 };

struct item_form {
    const char *file;
    int tag; /* of every item; bare items have no head and no fields */
    size_t fixed_size;
    /* If not NULL, it tells the size of the fixed part from an item that has at least `fixed_size` bytes. */
    size_t (*measure)(const uint8_t *bytes, size_t size);
    /* Returns false for an item whose values make no sense. */
    bool (*take)(void *context, const struct item *item);
};

/* Gives each item of the file to `take`. A file that is not there has none. */
void items_read(struct framework_files *files, const struct item_form *form, void *context);

static inline bool item_has(const struct item *item, unsigned tag)
{
    return tag && item->present >> tag & 1;
}

static inline text_ref item_text(struct framework_files *files, const struct item *item, unsigned tag)
{
    return item_has(item, tag)
               ? text_store_add(files->texts, item->fields[tag].bytes, item->fields[tag].length)
               : 0;
}

#endif
