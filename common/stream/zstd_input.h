/* Reads a file of streams, and decompresses those that are zstd. Plain and compressed streams may alternate.
 */
#ifndef COMMON_STREAM_ZSTD_INPUT_H
#define COMMON_STREAM_ZSTD_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct input;

/* The descriptor and the name stay the caller's. */
struct input *input_new(int fd, const char *name);
/* Call it where a stream may begin. False at the end of the file. */
bool input_begin_stream(struct input *input);
/* The next `size` bytes, which are valid until the next call. `*taken` is less only if the file ends first.
 */
const uint8_t *input_take(struct input *input, size_t size, size_t *taken);
/* Takes NULL too. */
void input_free(struct input *input);

#endif
