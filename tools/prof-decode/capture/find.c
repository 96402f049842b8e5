#include "tools/prof-decode/capture/find.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/torch/info.h"

enum { DEVICE_NUMBER_LIMIT = 0xFFFF };

/* A rank's directory has about ten entries. To read a large one for each capture would be quadratic. */
enum { RANK_ENTRY_LIMIT = 100 };

void name_list_free(name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (name_list){0};
}

static int may_be_directory(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_type != DT_REG;
}

/*
 * Lists the visible entries that may be directories, in version order, so that rank 10 follows rank 9. An
 * unreadable directory has none.
 */
static void list_entries(const char *path, name_list *names)
{
    struct dirent **entries;
    int count = scandir(path, &entries, may_be_directory, versionsort);
    for (int i = 0; i < count; i++) {
        *ARRAY_PUSH(*names) = xstrdup(entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

/* The number in "PREFIX<number>SUFFIX", or UINT32_MAX. */
static uint32_t number_in(const char *name, const char *prefix, const char *suffix)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return UINT32_MAX;
    const char *digits = name + strlen(prefix);
    size_t length = strspn(digits, "0123456789");
    bool plain =
        length && length < 10 && (length == 1 || *digits != '0') && strcmp(digits + length, suffix) == 0;
    return plain ? (uint32_t)strtoul(digits, NULL, 10) : UINT32_MAX;
}

/* A folder that only happens to be called "host" has nothing that the collector writes. */
static bool was_collected(const char *capture_path, const char *name)
{
    static const struct {
        const char *name;
        bool numbered; /* on a device, the name ends in the device's number */
    } signs[] = {{"data", false}, {"sample.json", false}, {"info.json", true}, {"start_info", true}};
    const char *device = strchr(name, '_');
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(signs) && !found; i++) {
        struct stat status;
        char *path = device && signs[i].numbered
                         ? xasprintf("%s/%s/%s.%s", capture_path, name, signs[i].name, device + 1)
                         : xasprintf("%s/%s/%s", capture_path, name, signs[i].name);
        found = lstat(path, &status) == 0 || errno == EACCES;
        free(path);
    }
    return found;
}

void list_directories(const char *capture_path, name_list *names)
{
    name_list entries = {0};
    list_entries(capture_path, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i];
        if ((strcmp(name, "host") == 0 || number_in(name, "device_", "") < DEVICE_NUMBER_LIMIT) &&
            was_collected(capture_path, name))
            *ARRAY_PUSH(*names) = xstrdup(name);
    }
    name_list_free(&entries);
}

static bool is_capture(const char *path)
{
    name_list names = {0};
    list_directories(path, &names);
    bool found = names.count > 0;
    name_list_free(&names);
    return found;
}

/* The collector names a capture PROF_*, and frameworks put each rank's in a *_ascend_pt or *_ascend_ms. */
static bool is_named_as_capture(const char *name)
{
    return fnmatch("PROF_*", name, 0) == 0;
}

static bool is_named_as_rank(const char *name)
{
    return fnmatch("*_ascend_pt", name, 0) == 0 || fnmatch("*_ascend_ms", name, 0) == 0;
}

static bool has_entry(const char *path, const char *pattern)
{
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(directory));)
        found = fnmatch(pattern, entry->d_name, 0) == 0;
    closedir(directory);
    return found;
}

static bool has_output_folder(const char *path)
{
    return has_entry(path, "ASCEND_PROFILER_OUTPUT") || has_entry(path, "mindstudio_profiler_output");
}

enum entry_kind { ENTRY_OTHER, ENTRY_DIRECTORY, ENTRY_CLOSED };

/* A link that leads nowhere counts as closed, since it may stand for a disk that is not mounted. */
static enum entry_kind entry_kind(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return ENTRY_CLOSED;
    if (!S_ISDIR(status.st_mode))
        return ENTRY_OTHER;
    return access(path, R_OK | X_OK) == 0 ? ENTRY_DIRECTORY : ENTRY_CLOSED;
}

bool is_torch_directory(const char *path)
{
    struct stat status;
    char *framework = xasprintf("%s/FRAMEWORK", path);
    bool found = stat(framework, &status) == 0 && S_ISDIR(status.st_mode);
    free(framework);
    char *real = found ? NULL : realpath(path, NULL);
    name_list names = {0};
    if (real && fnmatch("*_ascend_pt", real, 0) == 0)
        list_entries(path, &names);
    for (size_t i = 0; i < names.count && !found; i++) {
        char *child = xasprintf("%s/%s", path, names.items[i]);
        found = is_capture(child);
        free(child);
    }
    name_list_free(&names);
    free(real);
    return found;
}

static bool is_profile(const char *path)
{
    return is_capture(path) || is_torch_directory(path);
}

typedef bool path_test(const char *path);

/* Warns of a directory in which nothing was found, if its name promises a capture. */
static void explain_passing_over(const char *path, const char *name)
{
    if (!is_named_as_capture(name) && (!is_named_as_rank(name) || is_torch_directory(path)))
        return;
    if (has_output_folder(path))
        warning("%s: it has results, but its raw data is missing, so it is passed over", path);
    else if (!has_entry(path, "msprof_*.db")) /* prof-db names its directories after their captures */
        warning("%s: it has no files of a host or a device, so it is passed over", path);
}

/* A directory that is being searched, and through `outer` those that the search has passed to reach it. */
struct trail {
    const char *path;
    const struct trail *outer;
};

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* It climbs by "..", since realpath fails below a directory that is closed to the user. */
static bool lies_within(const char *path, const struct stat *top)
{
    struct stat status, below = {0};
    char *step = xstrdup(path);
    bool found = false;
    while (!found && stat(step, &status) == 0 && !is_same_file(&status, &below)) {
        found = is_same_file(&status, top);
        below = status;
        char *parent = xasprintf("%s/..", step);
        free(step);
        step = parent;
    }
    free(step);
    return found;
}

/* Whether the path is a link to a directory that is being searched, or to one above it. */
static bool leads_back(const char *path, const struct trail *trail)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) || stat(path, &status) != 0)
        return false;
    while (trail && !lies_within(trail->path, &status))
        trail = trail->outer;
    return trail != NULL;
}

/* msprof-cluster keeps its state in directories that are named like the ranks and their captures. */
static bool is_cluster_state(const char *path)
{
    if (fnmatch("cluster/captures", path, 0) != 0 && fnmatch("*/cluster/captures", path, 0) != 0)
        return false;
    char *list = xasprintf("%s/../all", path);
    bool found = access(list, F_OK) == 0;
    free(list);
    return found;
}

/*
 * A directory that cannot be read is listed as a capture, so that decoding it fails and names it, if it has
 * the name of one or of a rank, or if its neighbours turn out to be ranks.
 */
static void search_below(const char *path, const struct trail *outer, path_test *is_wanted,
                         name_list *paths) /* NOLINT(misc-no-recursion): PATH_MAX bounds it */
{
    struct trail here = {path, outer};
    name_list names = {0}, closed = {0};
    bool holds_ranks = false;
    list_entries(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        char *child = xasprintf("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", name);
        enum entry_kind kind = entry_kind(child);
        size_t before = paths->count;
        if (kind == ENTRY_CLOSED ? is_named_as_capture(name) || is_named_as_rank(name)
                                 : kind == ENTRY_DIRECTORY && is_wanted(child)) {
            *ARRAY_PUSH(*paths) = xstrdup(child);
        } else if (kind == ENTRY_CLOSED && strcmp(name, "lost+found") != 0) {
            *ARRAY_PUSH(closed) = xstrdup(child);
        } else if (kind == ENTRY_DIRECTORY && !leads_back(child, &here) && !is_cluster_state(child)) {
            search_below(child, &here, is_wanted, paths);
            holds_ranks |= paths->count > before && !is_named_as_rank(name);
            if (paths->count == before)
                explain_passing_over(child, name);
        }
        free(child);
    }
    for (size_t i = 0; holds_ranks && i < closed.count; i++)
        *ARRAY_PUSH(*paths) = xstrdup(closed.items[i]);
    name_list_free(&closed);
    name_list_free(&names);
}

static bool search(const char *path, path_test *is_wanted, name_list *paths, struct failure *failure)
{
    DIR *directory = opendir(path);
    if (!directory)
        return fail(failure, "%s: %s%s", path, strerror(errno),
                    errno == ENOTDIR ? "; if it is an archive, unpack it first" : "");
    closedir(directory);
    size_t before = paths->count;
    if (is_wanted(path))
        *ARRAY_PUSH(*paths) = xstrdup(path);
    else
        search_below(path, NULL, is_wanted, paths);
    if (paths->count > before)
        return true;
    if (has_output_folder(path) || has_entry(path, "msprof_*.db"))
        return fail(failure, "%s: it has results, but the raw data of its capture is missing", path);
    return fail(failure,
                "%s: no capture there: give a PROF_* directory, which has host/ or device_N/, or a "
                "directory above one",
                path);
}

bool find_captures(const char *path, name_list *paths, struct failure *failure)
{
    return search(path, is_capture, paths, failure);
}

bool find_profiles(const char *path, name_list *paths, struct failure *failure)
{
    return search(path, is_profile, paths, failure);
}

unsigned rank_beside(const char *capture_path)
{
    char *parent = xasprintf("%s/..", capture_path);
    DIR *directory = opendir(parent);
    free(parent);
    if (!directory)
        return UINT32_MAX;
    uint32_t rank = UINT32_MAX;
    size_t entries = 0, ranks = 0;
    for (const struct dirent *entry; entries <= RANK_ENTRY_LIMIT && (entry = readdir(directory)); entries++) {
        uint32_t number = rank_in_name(entry->d_name);
        ranks += number != UINT32_MAX;
        rank = MIN(rank, number);
    }
    closedir(directory);
    return ranks == 1 && entries <= RANK_ENTRY_LIMIT ? rank : UINT32_MAX;
}
