/*
 * The files of one capture, with what its metadata and dictionaries say. Every stage takes it.
 *
 * Any thread may use it, except that `texts` and missing_file belong to the main thread, and that each raw
 * file has one reader.
 */
#ifndef PROF_DECODE_CAPTURE_CAPTURE_FILES_H
#define PROF_DECODE_CAPTURE_CAPTURE_FILES_H

#include "common/sort/sorter.h"
#include "tools/prof-decode/capture/directory.h"
#include "tools/prof-decode/chips/chip.h"

typedef ARRAY(struct raw_file *) raw_file_list;

struct capture_files {
    const char *path;
    const struct chip *chip;
    struct directory *host; /* without a host directory, one that has no files */
    ARRAY(struct directory) devices;
    bool has_host;
    bool lacks_devices;    /* an unusable device directory was left out */
    uint32_t level;        /* the collection level, or NONE */
    uint32_t pid;          /* of the profiled process */
    bool expanded_streams; /* device records have 15-bit stream ids */
    struct dictionary *dictionary;
    struct text_pool *texts;
    raw_file_list *missing; /* they stand for files that should be there and are not */
};

/* Returns NULL, after a warning, if nothing of the capture can be decoded. `path` is not copied. */
struct capture_files *capture_open(const char *path);
void capture_close(struct capture_files *files);

/* Returns NULL if the capture has no such device, or the device was left out. */
struct directory *capture_device(const struct capture_files *files, uint32_t id);
/* The directory whose metadata stands for the whole capture: the host's, or else the first device's. */
const struct directory *main_directory(const struct capture_files *files);
/* Returns a stand-in for a missing file, to give to raw_damage. `name` is relative to the directory. */
struct raw_file *missing_file(const struct capture_files *files, const struct directory *directory,
                              const char *name);
/* Likewise for a file of metadata, whose name on a device ends in the device's number. */
struct raw_file *metadata_file(const struct capture_files *files, const struct directory *directory,
                               const char *name);
/* Likewise, but the damage of these two begins by saying that they are missing. */
struct raw_file *absent_raw_file(const struct capture_files *files, const struct directory *directory,
                                 const char *name);
struct raw_file *absent_directory(const struct capture_files *files, const char *name);

#endif
