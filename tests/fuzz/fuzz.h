/* What the libFuzzer targets share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A file in memory with this content, positioned at its start. */
int memory_file(const uint8_t *bytes, size_t size);

/* Calls the function, and returns false if it died. A call of die() anywhere else counts as a crash. */
bool survives(void (*function)(void *), void *argument);

/* Reads the stream in a file from its start. False if the reader refuses it. */
bool is_valid_stream(int fd);

#endif
