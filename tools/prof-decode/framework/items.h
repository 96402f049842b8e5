/*
 * Splits a file of FRAMEWORK/ into its raw records, called items, and reports damage. In a tagged file, an
 * item is a head (a u16 tag and a u32 length), a part of fixed size, and text fields that each have such a
 * head too. In a bare file, an item is only the fixed part. prof-torch(5) has the layouts.
 */
#ifndef PROF_DECODE_FRAMEWORK_ITEMS_H
#define PROF_DECODE_FRAMEWORK_ITEMS_H

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/framework/files.h"

enum { ITEM_HEAD_SIZE = 6, ITEM_FIELD_LIMIT = 16 };

struct item {
    const uint8_t *bytes; /* the fixed part and then the fields, without the item's head */
    size_t size;
    unsigned first_tag; /* the tag of the first field, or 0 if there is no field */
    unsigned present;   /* bit N is set if the item has a field with tag N */
    struct item_field {
        const char *bytes;
        size_t length;
    } fields[ITEM_FIELD_LIMIT]; /* indexed by tag; valid only where `present` has the tag's bit */
};

/* Until release 6.0.rc3, the items of every tagged file had the same tag. */
enum { TAG_BARE = 0, TAG_UNTIL_RC3 = 1 };

/* How to read one file. */
struct item_form {
    const char *file;
    unsigned tag;      /* the tag of every item in the latest release, or TAG_BARE for a bare file */
    size_t fixed_size; /* the size of the fixed part; the least size, if there is a `measure` */
    /* Returns the size of an item's fixed part, where releases differ in it. May be NULL. */
    size_t (*measure)(const uint8_t *bytes, size_t size);
    /* Receives each item. Returns false to have the item counted as malformed. */
    bool (*take)(void *context, const struct item *item);
};

/* Calls `form->take` for each item of a file. A missing file has no items, and is no error. */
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
