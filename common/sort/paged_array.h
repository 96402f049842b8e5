/*
 * An array of any length in bounded memory. What exceeds its budget goes to a scratch file, a page at a time,
 * so it is quick as long as only some hundred places of it are in use at once. A failure is fatal.
 */
#ifndef COMMON_SORT_PAGED_ARRAY_H
#define COMMON_SORT_PAGED_ARRAY_H

#include <stddef.h>

struct paged_array;

struct paged_array *paged_array_new(size_t item_size, size_t budget);
size_t paged_array_count(const struct paged_array *array);
/* The address that each of these returns is valid until the next call for that array. */
const void *paged_array_read(struct paged_array *array, size_t index);
void *paged_array_change(struct paged_array *array, size_t index);
/* Adds a last item that is all zero. */
void *paged_array_push(struct paged_array *array);
void paged_array_pop(struct paged_array *array);
void paged_array_free(struct paged_array *array);

#endif
