/* Finds the results of earlier exports that prof-import reads: databases and tables of kernels. */
#ifndef COMMON_STREAM_FIND_RESULTS_H
#define COMMON_STREAM_FIND_RESULTS_H

#include "common/base/alloc.h"
#include "common/base/files.h"

struct source_path {
    char *path;
    /*
     * It is prof-import's to read or to refuse. Otherwise it is the directory of a capture or of a rank,
     * which has raw data, or nothing that can be read.
     */
    bool is_result;
    const char *refusal; /* NULL, or why prof-import cannot read this directory */
};

typedef ARRAY(struct source_path) source_paths;

enum raw_data { RAW_DATA_WINS, RAW_DATA_IGNORED };

/*
 * Adds the best source of each capture or rank in or below the directory, in order: its raw data, or else its
 * database, or else its table. A table in slices has a path for each. If there is none, it adds the
 * directory itself. Returns whether any is a result.
 */
bool find_results(const char *directory, enum raw_data raw_data, source_paths *found);
void source_paths_free(source_paths *found);

enum { FILE_HEAD_SIZE = ARCHIVE_HEAD_SIZE };

enum file_kind { FILE_OTHER, FILE_DATABASE, FILE_TABLE, FILE_TRACE };

/* Tells a file's kind from its first bytes, which are padded with zeros. */
enum file_kind file_kind_of(const unsigned char head[FILE_HEAD_SIZE]);
/* What to do with a file of the kind FILE_TRACE. */
extern const char advice_on_trace[];

/* The N of a path that ends in op_summary_slice_N_STAMP.csv, or -1. */
long slice_number(const char *path);
/* Orders two files by the time of their export, which follows the last "_". Both names must have one. */
int compare_stamps(const char *a, const char *b);
bool share_folder(const char *a, const char *b);

#endif
