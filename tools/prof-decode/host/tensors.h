/*
 * Stores each distinct list of an operator's tensors once, with its texts. Dynamic shapes can make ever
 * more lists, so those beyond a memory limit go to a temporary file.
 */
#ifndef PROF_DECODE_HOST_TENSORS_H
#define PROF_DECODE_HOST_TENSORS_H

#include "common/stream/record.h"

/* A raw entry. All fields are u32, and there are eight dimensions, of which the first 0 ends the shape. */
enum {
    TENSOR_DIRECTION_AT = 0,
    TENSOR_FORMAT_AT = 4,
    TENSOR_TYPE_AT = 8,
    TENSOR_DIMENSIONS_AT = 12,
    TENSOR_ENTRY_SIZE = 44
};

/*
 * The offset of the last tensor's format. A whole record is not all zeros from there on, as that would be a
 * scalar in the format NCHW, which has four dimensions.
 */
static inline size_t last_format_at(size_t entries_at, size_t count)
{
    return entries_at + (count - 1) * TENSOR_ENTRY_SIZE + TENSOR_FORMAT_AT;
}

/* Stands for the inputs and outputs of an operator; 0 for none. */
typedef uint64_t tensor_list;

struct tensor_store *tensor_store_new(void);
/* Stores a list of `count` raw entries. */
tensor_list tensors_add(struct tensor_store *store, const uint8_t *entries, size_t count);
tensor_list tensors_join(struct tensor_store *store, tensor_list first, tensor_list second);
/* Gives the inputs and the outputs as texts, which are valid until the next call on the store. */
void tensors_get(struct tensor_store *store, tensor_list list, struct tensors tensors[2]);
void tensor_store_free(struct tensor_store *store);

/* Writes a format's or data type's name to `name`, and returns its end. */
enum { TENSOR_NAME_LIMIT = 64 };
char *put_tensor_format(char *name, uint32_t format);
char *put_tensor_type(char *name, uint32_t type);

#endif
