/* prof-db: the record stream as an SQLite database, in the schema that MindStudio Insight opens. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "common/base/output_dir.h"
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
            "Write a record stream as an SQLite database with the tables of the vendor's msprof_*.db.\n"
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
    struct db_export *export = db_export_new(path, prologue);
    for (const struct record *record; (record = stream_next(reader));)
        db_export_add(export, record);
    db_export_finish(export);
}

/* Returns the device whose directory the record comes from, or NONE if it comes from the host's. */
static uint32_t source_device(const struct record *record)
{
    return record->type == RECORD_MEMORY || record->type == RECORD_MARK ? NONE : record->timed.device;
}

static struct db_export *part_of(struct map *parts, const struct prologue *prologue,
                                 const struct output_dir *dir, uint32_t device)
{
    struct db_export **part = map_insert(parts, device, 0, NULL);
    if (*part)
        return *part;
    if (parts->count > 1 + PART_LIMIT)
        die("%s: has more than %d devices; use prof-db FILE", prologue->capture.directory->bytes, PART_LIMIT);
    char name[sizeof "device_4294967295"] = "host";
    if (device != NONE)
        snprintf(name, sizeof name, "device_%" PRIu32, device);
    char *path = output_dir_file(dir, name, NOT_SLICED, "db");
    *part = db_export_new(path, prologue);
    free(path);
    return *part;
}

static void write_parts(struct stream_reader *reader, const struct prologue *prologue, const char *directory)
{
    const struct output_dir dir = {.path = directory};
    struct map parts = MAP_OF(struct db_export *);
    if (prologue->capture.has_host)
        part_of(&parts, prologue, &dir, NONE);
    for (size_t i = 0; i < prologue->devices.count; i++)
        part_of(&parts, prologue, &dir, prologue->devices.items[i].id);
    for (const struct record *record; (record = stream_next(reader));)
        db_export_add(part_of(&parts, prologue, &dir, source_device(record)), record);
    for (size_t i = 0; i < parts.count; i++)
        db_export_finish(*(struct db_export **)map_value_at(&parts, i));
    map_free(&parts);
    output_dir_make(&dir);
}

/* The names that captures have taken so far. Each text caches how many have. */
struct taken_names {
    struct text_pool pool;
    struct text_cache_owner counts;
};

/* The capture's name comes from the stream, so it must not hide the file or lead out of the directory. */
static char *capture_path(struct taken_names *taken, const struct output_dir *dir, const struct text *capture)
{
    char name[NAME_LIMIT + sizeof "~18446744073709551615"];
    snprintf(name, NAME_LIMIT + 1, "%s", capture->length > 0 ? capture->bytes : "capture");
    for (char *c = name; *c; c++)
        if (*c == '/' || *c == '~' || (unsigned char)*c < ' ' || (*c == '.' && c == name))
            *c = '_';
    uint64_t count = ++text_cache(text_intern_string(&taken->pool, name), &taken->counts)->number;
    if (count > 1)
        snprintf(name + strlen(name), sizeof name - strlen(name), "~%" PRIu64, count);
    return output_dir_file(dir, name, NOT_SLICED, "db");
}

static void write_each(struct stream_reader *reader, const struct output_dir *dir)
{
    struct taken_names taken = {0};
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        char *path = capture_path(&taken, dir, prologue->capture.directory);
        write_whole(reader, prologue, path);
        free(path);
    }
    text_pool_free(&taken.pool);
    output_dir_make(dir);
}

static void write_single_capture(struct stream_reader *reader, const char *path,
                                 void (*write)(struct stream_reader *, const struct prologue *, const char *))
{
    const struct prologue *prologue = stream_next_capture(reader);
    if (!prologue)
        die("%s: holds no capture", stream_name(reader));
    write(reader, prologue, path);
    if (stream_next_capture(reader))
        die("%s: holds more than one capture; use -o DIR for a database each", stream_name(reader));
}

/* The other tools take a stream as their first operand. Someone who does so here must not lose that stream.
 */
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
    struct output_dir each = {0};
    const char *parts = NULL, *file = NULL;
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        *(option == OPTION_PARTS ? &parts : &each.path) = optarg;
    output_dir_check(&each);
    if (parts && !*parts)
        die_usage("--parts needs the name of a directory");
    if (each.path && parts)
        die_usage("give -o or --parts, not both");
    if (!each.path && !parts) {
        if (optind == argc || !*argv[optind] || strcmp(argv[optind], "-") == 0)
            die_usage("name the database file to write");
        file = argv[optind++];
        refuse_to_replace_stream(file);
    }

    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    stream_ignore(reader, RECORD_ITERATION);
    stream_ignore(reader, RECORD_LAUNCH);
    if (each.path)
        write_each(reader, &each);
    else if (parts)
        write_single_capture(reader, parts, write_parts);
    else
        write_single_capture(reader, file, write_whole);
    stream_close(reader);
    publish_staged_files();
    return EXIT_SUCCESS;
}
