/* The names of the files that prof-db writes, and the layout in which MindStudio Insight finds them. */
#ifndef PROF_DB_DESTINATIONS_H
#define PROF_DB_DESTINATIONS_H

#include "common/base/output_dir.h"
#include "common/stream/stream.h"

/*
 * The other tools take their input as the first operand. Someone who does so here must not lose that file, so
 * this ends the program unless `path` may be replaced by a database.
 */
void refuse_to_replace_input(const char *path);

/* Returns the path that torch_npu gives the capture's database in `dir`, for the caller to free. */
char *torch_database_path(const struct output_dir *dir, const struct prologue *prologue);

struct insight_link {
    char *database, *directory, *name;
    uint32_t *devices;
    size_t device_count;
};

/* The databases of several captures in one directory. Start with all zero but `dir`. */
struct capture_paths {
    const struct output_dir *dir;
    struct text_pool names; /* each text caches how many captures have taken it */
    struct text_cache_owner counts;
    ARRAY(struct insight_link) links;
};

/* Returns the path of the next capture's database. It is valid until capture_paths_finish. */
const char *capture_paths_add(struct capture_paths *paths, const struct prologue *prologue);
/* Gives each database, which must be published, its second name for Insight. Frees what `paths` holds. */
void capture_paths_finish(struct capture_paths *paths);

#endif
