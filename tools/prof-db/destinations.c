#include "tools/prof-db/destinations.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/stream/wire.h"

enum { NAME_LIMIT = 200 }; /* bytes of a capture's name in a file's */

static bool begins_with(const char *head, const char *magic)
{
    return strncmp(head, magic, strlen(magic)) == 0;
}

/* Whether the bytes begin a stream: a plain one, a compressed one, or JSON Lines. */
static bool begins_stream(const char *head)
{
    static const char blanks_and_byte_order_mark[] = " \t\r\n\xEF\xBB\xBF";
    return begins_with(head, WIRE_MAGIC) || begins_with(head, "\x28\xB5\x2F\xFD") ||
           head[strspn(head, blanks_and_byte_order_mark)] == '{';
}

void refuse_to_replace_input(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        die_usage("%s: is a directory; name the database to write before it, or use -o", path);
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return;
    char head[64] = "";
    FILE *file = fopen(path, "rb");
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        (void)fclose(file);
    }
    if (begins_stream(head))
        die_usage("%s: is a stream; name the database to write before it", path);
    /* A file that is named like a database was meant as one, even if it is damaged. */
    const char *extension = strrchr(path, '.');
    if (strcmp(head, "SQLite format 3") != 0 && !(extension && strcmp(extension, ".db") == 0))
        die_usage("%s: exists and is no database; name the database to write before it, or remove it", path);
}

char *torch_database_path(const struct output_dir *dir, const struct prologue *prologue)
{
    char name[sizeof "ascend_pytorch_profiler_4294967295"] = "ascend_pytorch_profiler";
    uint32_t rank = prologue->frameworks.items[0].rank;
    if (rank != NONE)
        snprintf(name + strlen(name), sizeof name - strlen(name), "_%" PRIu32, rank);
    return output_dir_file(dir, name, NOT_SLICED, "db");
}

/* The capture's name comes from the stream, so it must not hide the file or lead out of the directory. */
static char *unique_name(struct capture_paths *paths, const struct text *capture)
{
    char name[NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%s", capture->length > 0 ? capture->bytes : "capture");
    for (char *c = name; *c; c++)
        if (*c == '/' || *c == '~' || (unsigned char)*c < ' ' || (*c == '.' && c == name))
            *c = '_';
    uint64_t count = ++text_cache(text_intern_string(&paths->names, name), &paths->counts)->number;
    return count > 1 ? xasprintf("%s~%" PRIu64, name, count) : xstrdup(name);
}

/* The digits are the capture's start and not the present time, so that a second run replaces the first's. */
static char *insight_name(const struct capture *capture)
{
    time_t seconds = (time_t)(capture->start_ns / 1000000000);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    return xasprintf("msprof_%04d%02d%02d%02d%02d%02d.db", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
}

const char *capture_paths_add(struct capture_paths *paths, const struct prologue *prologue)
{
    char *name = unique_name(paths, prologue->capture.directory);
    struct insight_link *entry = ARRAY_PUSH(paths->links);
    *entry = (struct insight_link){
        .database = output_dir_file(paths->dir, name, NOT_SLICED, "db"),
        .directory = xasprintf("%s/%s", paths->dir->path, name),
        .name = insight_name(&prologue->capture),
        .devices = xcalloc(prologue->devices.count + 1, sizeof *entry->devices),
        .device_count = prologue->devices.count,
    };
    for (size_t i = 0; i < prologue->devices.count; i++)
        entry->devices[i] = prologue->devices.items[i].id;
    free(name);
    return entry->database;
}

static bool holds(const struct insight_link *entry, const char *name)
{
    char *path = xasprintf("%s/%s", entry->directory, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static bool is_raw_capture(const struct insight_link *entry)
{
    bool is_raw = holds(entry, "host");
    for (size_t i = 0; i < entry->device_count && !is_raw; i++) {
        char data[sizeof "device_4294967295/data"];
        snprintf(data, sizeof data, "device_%" PRIu32 "/data", entry->devices[i]);
        is_raw = holds(entry, data);
    }
    return is_raw;
}

/* A viewer that died leaves journals, and SQLite would play them into the next file of that name. */
static bool remove_database(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal", ""};
    bool removed = true;
    for (size_t i = 0; i < COUNT_OF(suffixes) && removed; i++) {
        char *file = xasprintf("%s%s", path, suffixes[i]);
        removed = unlink(file) == 0 || errno == ENOENT;
        free(file);
    }
    return removed;
}

static void link_for_insight(const struct insight_link *entry)
{
    /* The stream may be filtered, and in the capture its database would pass for the whole run's. */
    if (is_raw_capture(entry)) {
        warning(
            "%s: is the capture itself, so it gets no database; for MindStudio Insight use another -o DIR",
            entry->directory);
        return;
    }
    ensure_directory(entry->directory);
    for (size_t i = 0; i < entry->device_count; i++) {
        char *device = xasprintf("%s/device_%" PRIu32, entry->directory, entry->devices[i]);
        ensure_directory(device);
        free(device);
    }
    char *path = xasprintf("%s/%s", entry->directory, entry->name);
    if (!remove_database(path) || link(entry->database, path) != 0)
        warning("%s: cannot be linked: %s; for MindStudio Insight copy %s there", path, strerror(errno),
                entry->database);
    free(path);
}

void capture_paths_finish(struct capture_paths *paths)
{
    for (size_t i = 0; i < paths->links.count; i++) {
        struct insight_link *entry = &paths->links.items[i];
        link_for_insight(entry);
        free(entry->database);
        free(entry->directory);
        free(entry->name);
        free(entry->devices);
    }
    free(paths->links.items);
    text_pool_free(&paths->names);
}
