/* prof-db: the record stream as an SQLite database, in the schema that MindStudio Insight opens. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "common/stream/wire.h"
#include "tools/prof-db/export.h"

enum { OPTION_PARTS = OPTION_FIRST_FREE };

enum {
    NAME_LIMIT = 200, /* bytes of a capture's name in a file's */
    PART_LIMIT = 64,  /* devices, each of which has an open database */
};

static const struct cli cli = {
    .name = "prof-db",
    .help = "usage: prof-db FILE [STREAM...]\n"
            "       prof-db -o DIR [STREAM...]\n"
            "       prof-db --parts DIR [STREAM...]\n"
            "Writes a record stream as an SQLite database with the tables of the vendor's msprof_*.db.\n"
            "\n"
            "  -o, --output DIR  write a database for each capture, named after its directory\n"
            "  --parts DIR       write one capture as host.db and device_N.db\n"
            "\n"
            "example: prof-decode PROF_* | prof-db run.db && sqlite3 run.db 'SELECT count(*) FROM TASK'\n",
    .short_options = "o:",
    .long_options =
        (const struct option[]){
            {"output", required_argument, NULL, 'o'},
            {"parts", required_argument, NULL, OPTION_PARTS},
            CLI_COMMON_OPTIONS,
        },
};

static void write_whole(struct stream_reader *reader, const struct prologue *prologue, const char *path)
{
    struct export *export = export_new(path, prologue);
    for (const struct record *record; (record = stream_next(reader));)
        export_add(export, record);
    export_finish(export);
}

/* The device whose directory the record comes from, or NONE for the host's. */
static uint32_t source_device(const struct record *record)
{
    return record->type == RECORD_MEMORY || record->type == RECORD_MARK ? NONE : record->timed.device;
}

static struct export *part_of(struct map *parts, const struct prologue *prologue, const char *directory,
                              uint32_t device)
{
    struct export **part = map_insert(parts, device, 0, NULL);
    if (*part)
        return *part;
    if (parts->count > 1 + PART_LIMIT)
        die("%s: has more than %d devices; use prof-db FILE", prologue->capture.directory->bytes, PART_LIMIT);
    char *path = device == NONE ? xasprintf("%s/host.db", directory)
                                : xasprintf("%s/device_%" PRIu32 ".db", directory, device);
    *part = export_new(path, prologue);
    free(path);
    return *part;
}

static void write_parts(struct stream_reader *reader, const struct prologue *prologue, const char *directory)
{
    ensure_directory(directory);
    struct map parts = MAP_OF(struct export *);
    if (prologue->capture.has_host)
        part_of(&parts, prologue, directory, NONE);
    for (size_t i = 0; i < prologue->devices.count; i++)
        part_of(&parts, prologue, directory, prologue->devices.items[i].id);
    for (const struct record *record; (record = stream_next(reader));)
        export_add(part_of(&parts, prologue, directory, source_device(record)), record);
    for (size_t i = 0; i < parts.count; i++)
        export_finish(*(struct export **)map_value_at(&parts, i));
    map_free(&parts);
}

/* A visible file of the directory, whatever the stream calls the capture. A name's memo counts its uses. */
static char *capture_path(struct text_pool *names, const char *directory, const struct text *capture)
{
    char name[NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%s", capture->length > 0 ? capture->bytes : "capture");
    for (char *c = name; *c; c++)
        if (*c == '/' || *c == '~' || (unsigned char)*c < ' ' || (*c == '.' && c == name))
            *c = '_';
    uint64_t use = ++text_intern_string(names, name)->memo;
    if (use == 1)
        return xasprintf("%s/%s.db", directory, name);
    return xasprintf("%s/%s~%" PRIu64 ".db", directory, name, use);
}

static void write_each(struct stream_reader *reader, const char *directory)
{
    ensure_directory(directory);
    struct text_pool names = {0};
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        char *path = capture_path(&names, directory, prologue->capture.directory);
        write_whole(reader, prologue, path);
        free(path);
    }
    text_pool_free(&names);
}

static void write_only(struct stream_reader *reader, const char *path,
                       void (*write)(struct stream_reader *, const struct prologue *, const char *))
{
    const struct prologue *prologue = stream_next_capture(reader);
    if (!prologue)
        die("%s: holds no capture", stream_name(reader));
    write(reader, prologue, path);
    if (stream_next_capture(reader))
        die("%s: holds more than one capture; use -o DIR for a database each", stream_name(reader));
}

/* The other tools take a stream as their first operand, and habit must not cost anyone a profile. */
static void refuse_to_replace_stream(const char *path)
{
    static const char *const magics[] = {WIRE_MAGIC, "\x28\xB5\x2F\xFD"};
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return;
    char head[WIRE_MAGIC_SIZE];
    bool has_head = fread(head, sizeof head, 1, file) == 1;
    (void)fclose(file);
    for (size_t i = 0; has_head && i < COUNT_OF(magics); i++)
        if (memcmp(head, magics[i], strlen(magics[i])) == 0)
            die_usage("%s: is a stream; name the database to write before it", path);
}

int main(int argc, char **argv)
{
    const char *each = NULL, *parts = NULL, *file = NULL;
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        *(option == OPTION_PARTS ? &parts : &each) = optarg;
    if (each && parts)
        die_usage("give -o or --parts, not both");
    if (!each && !parts) {
        if (optind == argc || strcmp(argv[optind], "-") == 0)
            die_usage("name the database file to write");
        file = argv[optind++];
        refuse_to_replace_stream(file);
    }

    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    stream_ignore(reader, RECORD_ITERATION);
    stream_ignore(reader, RECORD_LAUNCH);
    if (each)
        write_each(reader, each);
    else if (parts)
        write_only(reader, parts, write_parts);
    else
        write_only(reader, file, write_whole);
    stream_close(reader);
    publish_staged_files();
    return EXIT_SUCCESS;
}
