#include "tools/prof-import/result/surroundings.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "common/torch/info.h"

/* Cuts the last name off the path. */
static const char *to_parent(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    slash[slash == path] = '\0';
    return path;
}

/* Every rank's file has this name, so each has a folder of its own. */
static bool is_common_name(const char *name)
{
    return fnmatch("@(kernel_details.csv|op_summary.csv|ascend_pytorch_profiler.db)", name, FNM_EXTMATCH) ==
           0;
}

/* The directory of the capture or of the rank, which the caller frees. NULL if the file lies in none. */
static char *profile_directory(const char *file, bool is_one_of_many)
{
    char *path = realpath(file, NULL);
    const char *folder = path ? basename(to_parent(path)) : "";
    if (strcmp(folder, "ASCEND_PROFILER_OUTPUT") == 0 || strcmp(folder, "mindstudio_profiler_output") == 0) {
        to_parent(path);
    } else if (fnmatch("PROF_*", folder, 0) != 0 && !(is_one_of_many && is_common_name(basename(file)))) {
        free(path);
        return NULL;
    }
    return path;
}

/* A capture lies in the directory of its rank. */
static void read_profiler_info(struct import *import, const char *directory, struct framework *settings)
{
    bool is_capture = fnmatch("PROF_*", basename(directory), 0) == 0;
    char *rank_directory = xasprintf("%s%s", directory, is_capture ? "/.." : "");
    char *name = profiler_info_name(rank_directory);
    char *path = xasprintf("%s/%s", rank_directory, name);
    struct json info;
    if (profiler_info_read(path, &import->texts.arena, settings, &info, &(struct failure){0}) &&
        settings->level != PROFILER_LEVEL_NONE)
        import->prologue.capture.level = settings->level;
    json_free(&info);
    free(path);
    free(name);
    free(rank_directory);
}

static uint32_t rank_in_file_name(const char *name)
{
    if (fnmatch("ascend_*_profiler_+([0-9]).db", name, FNM_EXTMATCH) != 0)
        return NONE;
    return (uint32_t)MIN(strtoull(strrchr(name, '_') + 1, NULL, 10), NONE);
}

static uint32_t rank_in_largest_group(const struct prologue *prologue)
{
    uint32_t size = 0, rank = NONE;
    for (size_t i = 0; i < prologue->groups.count; i++) {
        const struct group *group = &prologue->groups.items[i];
        if (group->size != NONE && group->size > size) {
            size = group->size;
            rank = group->local_rank;
        }
    }
    return rank;
}

void describe_surroundings(struct import *import, bool is_one_of_many)
{
    struct prologue *prologue = &import->prologue;
    struct capture *capture = &prologue->capture;
    struct record unused;
    record_init(&unused, RECORD_FRAMEWORK);
    struct framework *settings = prologue->frameworks.count ? prologue->frameworks.items : &unused.framework;
    settings->level = capture->level == 0 ? PROFILER_LEVEL_0 : PROFILER_LEVEL_1;

    char *directory = profile_directory(import->path, is_one_of_many);
    capture->directory = settings->directory =
        directory ? text_intern_string(&import->texts, basename(directory)) : capture->imported_file;
    if (directory)
        read_profiler_info(import, directory, settings);
    const uint32_t ranks[] = {capture->rank, settings->rank,
                              rank_in_file_name(capture->imported_file->bytes)};
    for (size_t i = 0; i < COUNT_OF(ranks) && capture->rank == NONE; i++)
        capture->rank = ranks[i];
    settings->rank = capture->rank;
    if (capture->rank == NONE)
        capture->rank = rank_in_largest_group(prologue);
    if (capture->rank == NONE && is_one_of_many) {
        char *path = xstrdup(directory ? directory : import->path);
        capture->folder = text_intern_string(&import->texts, to_parent(path));
        free(path);
    }
    free(directory);
}
