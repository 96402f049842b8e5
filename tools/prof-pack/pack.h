/* Reads JSON Lines and writes their records to a stream. */
#ifndef PROF_PACK_PACK_H
#define PROF_PACK_PACK_H

#include "common/stream/stream.h"

enum { LINE_LIMIT = 4 << 20 }; /* bytes */

struct packer;

/* `partial` lets a file lack its end line. */
struct packer *packer_new(bool partial);
/*
 * Reads the descriptor to its end. Any fault is fatal. It never finishes the stream, so what was written
 * before a fault cannot pass for a whole one.
 */
void pack_file(struct packer *packer, int fd, const char *name, struct stream_writer *writer);
/* A fuzzer may call this after die_hook has jumped out of pack_file. */
void packer_free(struct packer *packer);

#endif
