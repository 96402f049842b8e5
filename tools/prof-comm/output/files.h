/* The files of -o DIR: a set for each device, made only when it has something to hold. */
#ifndef PROF_COMM_OUTPUT_FILES_H
#define PROF_COMM_OUTPUT_FILES_H

#include "common/stream/stream.h"
#include "tools/prof-comm/analysis/analysis.h"

struct directory_options {
    const char *path;
    bool communication, matrix; /* the rules */
    bool json;
    bool by_rank; /* each capture gets DIR/rank_N */
};

struct directory;

struct directory *directory_new(const struct directory_options *options);
/* The prologue must hold until the capture's last total has been written. */
void directory_start_capture(struct directory *directory, const struct prologue *prologue);
/* A total ends its device's files. */
void directory_write(struct directory *directory, struct analysis *analysis);
/* Publishes the files, and frees the directory. */
void directory_finish(struct directory *directory);

#endif
