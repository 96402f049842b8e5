#include "tools/prof-decode/capture/find.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEARCH_DEPTH = 2, DEVICE_NUMBER_LIMIT = 0xFFFF };

void name_list_free(name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (name_list){0};
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Lists in version order, so that rank 10 follows rank 9. An unreadable directory has no entries. */
static void list_entries(const char *path, name_list *names)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, versionsort);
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
    static const char *const signs[] = {"data", "sample.json", "info.json", "start_info"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(signs) && !found; i++) {
        struct stat status;
        char *path = xasprintf("%s/%s/%s", capture_path, name, signs[i]);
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

/* A PROF_* directory without read permission counts as a capture, so that it is reported and not skipped. */
static bool is_capture(const char *path)
{
    name_list names = {0};
    list_directories(path, &names);
    bool found = names.count > 0;
    name_list_free(&names);
    const char *slash = strrchr(path, '/');
    return found || (slash && strncmp(slash + 1, "PROF_", strlen("PROF_")) == 0 &&
                     access(path, R_OK | X_OK) != 0 && errno == EACCES);
}

static void search(const char *path, unsigned depth,
                   name_list *paths) /* NOLINT(misc-no-recursion): SEARCH_DEPTH bounds it */
{
    if (is_capture(path)) {
        *ARRAY_PUSH(*paths) = xstrdup(path);
        return;
    }
    name_list names = {0};
    if (depth < SEARCH_DEPTH)
        list_entries(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *child = xasprintf("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", names.items[i]);
        search(child, depth + 1, paths);
        free(child);
    }
    name_list_free(&names);
}

bool find_captures(const char *path, name_list *paths, struct failure *failure)
{
    DIR *directory = opendir(path);
    if (!directory)
        return fail(failure, "%s: %s", path, strerror(errno));
    closedir(directory);
    size_t before = paths->count;
    search(path, 0, paths);
    return paths->count > before || fail(failure,
                                         "%s: no capture there: give a PROF_* directory, which has host/ or "
                                         "device_N/, or a directory up to two levels above one",
                                         path);
}

unsigned rank_beside(const char *capture_path)
{
    name_list names = {0};
    char *parent = xasprintf("%s/..", capture_path);
    uint32_t rank = UINT32_MAX;
    size_t count = 0;
    list_entries(parent, &names);
    for (size_t i = 0; i < names.count; i++) {
        uint32_t number = number_in(names.items[i], "profiler_info_", ".json");
        count += number != UINT32_MAX;
        rank = MIN(rank, number);
    }
    name_list_free(&names);
    free(parent);
    return count == 1 ? rank : UINT32_MAX;
}
