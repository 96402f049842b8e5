#include "tools/prof-decode/capture/capture_files.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/prof-decode/capture/dictionary.h"
#include "tools/prof-decode/capture/find.h"
#include "tools/prof-decode/capture/raw_reader.h"

static bool load_directory(struct capture_files *files, struct directory *directory, const char *name,
                           struct failure *failure)
{
    if (!directory_load(directory, files->path, name, failure))
        return false;
    const char *platform = json_text(&directory->info, "platform_version");
    const struct chip *chip = chip_find(platform);
    if (!chip) {
        char *supported = chip_list();
        fail(failure, "%s: info.json names the unknown platform \"%.40s\"; the supported ones are %s",
             directory->path, platform, supported);
        free(supported);
        return false;
    }
    if (files->chip && chip != files->chip)
        return fail(failure, "%s: info.json names platform %u, but the rest of the capture is of platform %u",
                    directory->path, chip->platform, files->chip->platform);
    files->chip = chip;
    return true;
}

/* An unusable device is left out. An unusable host is fatal to the capture, since the host names everything.
 */
static bool load_directories(struct capture_files *files)
{
    name_list names = {0};
    struct failure failure;
    bool usable = true;
    list_directories(files->path, &names);
    files->has_host = names.count && strcmp(names.items[names.count - 1], "host") == 0;
    if (!names.count) {
        warning("%s: %s", files->path, strerror(access(files->path, R_OK | X_OK) == 0 ? ENOENT : errno));
    } else if (files->has_host && !load_directory(files, files->host, "host", &failure)) {
        warning("%s", failure.reason);
        usable = false;
    }
    for (size_t i = 0; usable && i < names.count - files->has_host; i++) {
        if (!load_directory(files, ARRAY_PUSH(files->devices), names.items[i], &failure)) {
            warning("%s; %s is left out", failure.reason, names.items[i]);
            directory_free(&files->devices.items[--files->devices.count]);
            files->lacks_devices = true;
        }
    }
    name_list_free(&names);
    return usable && (files->has_host || files->devices.count);
}

/* sample.json spells the level as "l1" or as "level1". */
static uint32_t collection_level(const struct directory *directory)
{
    const char *name = json_text(&directory->sample, "profLevel");
    if (!*name)
        name = json_text(&directory->sample, "prof_level");
    const char *digit = *name == 'l' ? strpbrk(name, "0123") : NULL;
    return digit ? (uint32_t)(*digit - '0') : NONE;
}

/* compact.expand_stream_spec. A flag of 1 means that device records have 15-bit stream ids. */
enum { EXPANSION_FLAG_AT = 24 };

static bool read_stream_expansion(struct directory *host)
{
    struct host_reader reader = {
        .host = host, .name = "compact.expand_stream_spec", .layout = &compact_layout};
    /* No known runtime writes this file unless ids are expanded, so a damaged one still means that they are.
     */
    bool expanded = host_file(host, reader.name, false) || host_file(host, reader.name, true);
    for (const uint8_t *record; (record = host_record(&reader));) {
        if (record[EXPANSION_FLAG_AT] <= 1 && u64_at(record, HOST_HEAD_TIME_AT) != 0)
            expanded = record[EXPANSION_FLAG_AT] == 1;
        else
            raw_reject(reader.raw);
    }
    return expanded;
}

struct capture_files *capture_open(const char *path)
{
    struct capture_files *files = xmalloc(sizeof *files);
    *files = (struct capture_files){.path = path,
                                    .host = xmalloc(sizeof *files->host),
                                    .texts = xcalloc(1, sizeof *files->texts),
                                    .missing = xcalloc(1, sizeof *files->missing)};
    *files->host = (struct directory){.name = "host", .device = NONE};
    if (!load_directories(files)) {
        capture_close(files);
        return NULL;
    }
    files->pid = (uint32_t)directory_number(main_directory(files), "pid", 0);
    files->level = collection_level(main_directory(files));
    for (size_t i = 0; i < files->devices.count && files->level == NONE; i++)
        files->level = collection_level(&files->devices.items[i]);
    files->dictionary = dictionary_read(files->host);
    files->expanded_streams = read_stream_expansion(files->host);
    return files;
}

void capture_close(struct capture_files *files)
{
    if (files->dictionary)
        dictionary_free(files->dictionary);
    for (size_t i = 0; i < files->missing->count; i++) {
        raw_file_free(files->missing->items[i]);
        free(files->missing->items[i]);
    }
    free(files->missing->items);
    free(files->missing);
    for (size_t i = 0; i < files->devices.count; i++)
        directory_free(&files->devices.items[i]);
    free(files->devices.items);
    directory_free(files->host);
    free(files->host);
    text_pool_free(files->texts);
    free(files->texts);
    free(files);
}

struct directory *capture_device(const struct capture_files *files, uint32_t id)
{
    for (size_t i = 0; i < files->devices.count; i++)
        if (files->devices.items[i].device == id)
            return &files->devices.items[i];
    return NULL;
}

const struct directory *main_directory(const struct capture_files *files)
{
    return files->has_host ? files->host : &files->devices.items[0];
}

/* Finds or adds the stand-in with that path, which it takes over. */
static struct raw_file *stand_in(const struct capture_files *files, char *path)
{
    for (size_t i = 0; i < files->missing->count; i++) {
        if (strcmp(files->missing->items[i]->name, path) == 0) {
            free(path);
            return files->missing->items[i];
        }
    }
    struct raw_file *file = *ARRAY_PUSH(*files->missing) = xmalloc(sizeof *file);
    *file = (struct raw_file){.name = path, .decoded = true};
    return file;
}

struct raw_file *missing_file(const struct capture_files *files, const struct directory *directory,
                              const char *name)
{
    return stand_in(files, xasprintf("%s/%s", directory->name, name));
}

struct raw_file *metadata_file(const struct capture_files *files, const struct directory *directory,
                               const char *name)
{
    if (directory->device == NONE)
        return missing_file(files, directory, name);
    return stand_in(files, xasprintf("%s/%s.%u", directory->name, name, directory->device));
}

struct raw_file *absent_raw_file(const struct capture_files *files, const struct directory *directory,
                                 const char *name)
{
    struct raw_file *file = stand_in(files, xasprintf("%s/data/%s", directory->name, name));
    if (!file->damage)
        raw_damage(file, "missing");
    return file;
}

struct raw_file *absent_directory(const struct capture_files *files, const char *name)
{
    struct raw_file *file = stand_in(files, xstrdup(name));
    if (!file->damage)
        raw_damage(file, "the directory is missing%s", files->lacks_devices ? " or unusable" : "");
    return file;
}
