/* Finds the raw files of a directory, and the slices of each. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "tools/prof-decode/capture/directory.h"

enum { DONE_FILE_LIMIT = 1 << 20 };

static bool ends_with(const char *name, size_t length, const char *suffix)
{
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && memcmp(name + length - suffix_length, suffix, suffix_length) == 0;
}

/* These are the collector's marker files, and files that file managers leave behind. */
static bool holds_no_records(const char *name)
{
    size_t length = strlen(name);
    return name[0] == '.' || ends_with(name, length, ".done") || ends_with(name, length, ".complete") ||
           strcmp(name, "Thumbs.db") == 0 || strcmp(name, "desktop.ini") == 0;
}

static size_t without_last_digits(const char *name, size_t length)
{
    while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    return length;
}

/* The length of the stem in "STEM[.DEVICE].slice_N". A name of any other form is all stem. */
static size_t split_name(const char *name, uint32_t device, uint64_t *number)
{
    size_t length = strlen(name);
    size_t digits = without_last_digits(name, length);
    *number = 0;
    if (digits == length || !ends_with(name, digits, ".slice_"))
        return length;
    *number = strtoull(name + digits, NULL, 10);
    length = digits - strlen(".slice_");
    char suffix[16];
    (void)snprintf(suffix, sizeof suffix, ".%u", device);
    return ends_with(name, length, suffix) ? length - strlen(suffix) : length;
}

int64_t closed_size(const char *path)
{
    static const char key[] = "filesize:";
    struct failure ignored;
    size_t size;
    char *done_path = xasprintf("%s.done", path);
    char *text = read_text_file(done_path, DONE_FILE_LIMIT, &size, &ignored);
    const char *found = text ? strstr(text, key) : NULL;
    char *end = NULL;
    int64_t bytes = found ? strtoll(found + strlen(key), &end, 10) : -1;
    if (found && end == found + strlen(key))
        bytes = -1;
    free(text);
    free(done_path);
    return MAX(bytes, -1);
}

struct raw_file *directory_file(struct directory *directory, const char *stem)
{
    for (size_t i = 0; i < directory->files.count; i++)
        if (strcmp(directory->files.items[i].stem, stem) == 0)
            return &directory->files.items[i];
    return NULL;
}

/* Old collectors wrote "STEM[.N].{dev,host}.profiler_default_tag", and had other names for two stems. */
static char *present_stem(const char *stem)
{
    static const struct {
        const char *old, *present;
    } renamed[] = {{"hwts.log.data.", "hwts.data"}, {"ctrlcpu.data.txt.", "ai_ctrl_cpu.data"}};
    const char *tag = strstr(stem, ".dev.profiler_default_tag");
    if (!tag)
        tag = strstr(stem, ".host.profiler_default_tag");
    if (!tag)
        return xstrdup(stem);
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strncmp(stem, renamed[i].old, strlen(renamed[i].old)) == 0)
            return xstrdup(renamed[i].present);
    size_t length = (size_t)(tag - stem), end = without_last_digits(stem, length);
    return xasprintf("%.*s", (int)(ends_with(stem, end, ".") ? end - 1 : length), stem);
}

static void list_slice(struct directory *directory, const char *name, struct slice slice)
{
    char *written = xasprintf("%.*s", (int)split_name(name, directory->device, &slice.number), name);
    char *stem = present_stem(written);
    struct raw_file *file = directory_file(directory, stem);
    if (file) {
        free(stem);
    } else {
        file = ARRAY_PUSH(directory->files);
        *file = (struct raw_file){.stem = stem, .name = xasprintf("%s/data/%s", directory->name, written)};
    }
    free(written);
    *ARRAY_PUSH(file->slices) = slice;
    file->bytes += slice.size;
}

/* Lists a slice of which only the .done file is left. Nothing else shows that the last slices are gone. */
static void add_if_vanished(struct directory *directory, const char *done_name)
{
    char *name = xasprintf("%.*s", (int)(strlen(done_name) - strlen(".done")), done_name);
    struct slice slice = {.path = xasprintf("%s/data/%s", directory->path, name), .vanished = true};
    if (access(slice.path, F_OK) != 0 && errno == ENOENT && (slice.closed_size = closed_size(slice.path)) > 0)
        list_slice(directory, name, slice);
    else
        free(slice.path);
    free(name);
}

static bool add_slice(struct directory *directory, const char *name, struct failure *failure)
{
    struct slice slice = {.path = xasprintf("%s/data/%s", directory->path, name)};
    struct stat status;
    bool found = stat(slice.path, &status) == 0;
    if (!found || !S_ISREG(status.st_mode)) {
        bool stray_folder = found && S_ISDIR(status.st_mode) && !strstr(name, ".slice_");
        fail(failure, "%s: %s", slice.path, found ? "not a regular file" : strerror(errno));
        free(slice.path);
        return stray_folder;
    }
    slice.size = (uint64_t)status.st_size;
    slice.closed_size = closed_size(slice.path);
    list_slice(directory, name, slice);
    return true;
}

static int compare_slices(const void *a, const void *b)
{
    const struct slice *left = a;
    const struct slice *right = b;
    return left->number != right->number ? (left->number < right->number ? -1 : 1)
                                         : strcmp(left->path, right->path);
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const struct raw_file *)a)->stem, ((const struct raw_file *)b)->stem);
}

bool directory_list_files(struct directory *directory, struct failure *failure)
{
    char *path = xasprintf("%s/data", directory->path);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    bool listed = count >= 0 || errno == ENOENT || fail(failure, "%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (listed && !holds_no_records(name))
            listed = add_slice(directory, name, failure);
        else if (listed && name[0] != '.' && ends_with(name, strlen(name), ".done"))
            add_if_vanished(directory, name);
        free(entries[i]);
    }
    free(entries);
    free(path);

    struct raw_file *files = directory->files.items;
    for (size_t i = 0; i < directory->files.count; i++)
        qsort(files[i].slices.items, files[i].slices.count, sizeof(struct slice), compare_slices);
    if (files)
        qsort(files, directory->files.count, sizeof *files, compare_files);
    return listed;
}

void raw_file_free(struct raw_file *file)
{
    for (size_t i = 0; i < file->slices.count; i++)
        free(file->slices.items[i].path);
    free(file->slices.items);
    free(file->stem);
    free(file->name);
    free(file->damage);
}
