#include "tools/prof-generate/slices.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct raw_file {
    uint32_t device;
    const char *prefix, *stem;
    char *base, *path;
    FILE *slice;
    uint64_t slice_limit, slice_count, slice_size, records;
};

FILE *create_file(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        die_errno("%s", path);
    return file;
}

void close_checked(FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) || failed)
        die_errno("%s", path);
}

static void close_as_done(FILE *file, const char *path, const char *more_lines)
{
    long size = ftell(file);
    close_checked(file, path);

    char *done_path = xasprintf("%s.done", path);
    FILE *done = create_file(done_path);
    fprintf(done, "filesize:%ld\n%s", size, more_lines);
    close_checked(done, done_path);
    free(done_path);
}

void write_text(const struct capture *capture, const char *name, const char *format, ...)
{
    char *path = xasprintf("%s/%s", capture->path, name);
    FILE *file = create_file(path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    close_as_done(file, path, "");
    free(path);
}

struct raw_file *raw_file(struct capture *capture, uint32_t device, const char *prefix, const char *stem)
{
    for (size_t i = 0; i < capture->files.count; i++) {
        struct raw_file *file = capture->files.items[i];
        if (file->device == device && !strcmp(file->stem, stem) && !strcmp(file->prefix, prefix))
            return file;
    }
    struct raw_file *file = xmalloc(sizeof *file);
    *file = (struct raw_file){
        .device = device, .prefix = prefix, .stem = stem, .slice_limit = capture->options->slice_size};
    file->base = device == NONE ? xasprintf("%s/host/data/%s%s", capture->path, prefix, stem)
                                : xasprintf("%s/device_%u/data/%s.%u", capture->path, device, stem, device);
    *ARRAY_PUSH(capture->files) = file;
    return file;
}

static void close_slice(struct raw_file *file)
{
    close_as_done(file->slice, file->path, "starttime:0\nendtime  :0\n");
    free(file->path);
    file->slice = NULL;
    file->slice_size = 0;
}

/* A host slice ends after the record that fills it. A device slice ends at its size, even inside a record. */
void raw_append(struct raw_file *file, const void *bytes, size_t size)
{
    file->records++;
    for (size_t done = 0, part; done < size; done += part) {
        if (!file->slice) {
            file->path = xasprintf("%s.slice_%llu", file->base, (unsigned long long)file->slice_count++);
            file->slice = create_file(file->path);
        }
        part = file->device == NONE ? size : MIN(size - done, file->slice_limit - file->slice_size);
        if (fwrite((const char *)bytes + done, 1, part, file->slice) != part)
            die_errno("%s", file->path);
        file->slice_size += part;
        if (file->slice_size >= file->slice_limit)
            close_slice(file);
    }
}

unsigned raw_sequence(const struct raw_file *file)
{
    return file->records % 16;
}

void close_raw_files(struct capture *capture)
{
    for (size_t i = 0; i < capture->files.count; i++) {
        struct raw_file *file = capture->files.items[i];
        if (file->slice)
            close_slice(file);
        free(file->base);
        free(file);
    }
    free(capture->files.items);
}
