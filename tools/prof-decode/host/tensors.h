/* Operators' tensor lists, spelled out once. Dynamic shapes never stop being new, so the store spills. */
#ifndef PROF_DECODE_TENSORS_H
#define PROF_DECODE_TENSORS_H

#include "common/stream/record.h"

enum { TENSOR_ENTRY_SIZE = 44 };

/* Stands for the inputs and outputs of an operator; 0 for none. */
typedef uint64_t tensor_list;

struct tensor_store *tensor_store_new(void);
/* From raw entries. */
tensor_list tensors_add(struct tensor_store *store, const uint8_t *entries, size_t count);
tensor_list tensors_join(struct tensor_store *store, tensor_list first, tensor_list second);
/* The texts hold until the next call on the store. */
void tensors_get(struct tensor_store *store, tensor_list list, struct tensors tensors[2]);
void tensor_store_free(struct tensor_store *store);

/* Writes a format's or data type's name to `name`, and returns its end. */
enum { TENSOR_NAME_LIMIT = 64 };
char *put_tensor_format(char *name, uint32_t format);
char *put_tensor_type(char *name, uint32_t type);

#endif
