#include "tools/prof-decode/capture/dictionary.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/base/out.h"
#include "tools/prof-decode/capture/name_file.h"
#include "tools/prof-decode/capture/raw_reader.h"

/* The names beyond this many bytes go to a name file. */
enum { NAME_MEMORY_LIMIT = 4 << 20 };

struct entries {
    const char *file;
    struct map names; /* struct text *, by (number, level) */
    bool present;
    atomic_bool missed;
};

struct dictionary {
    struct entries hashes, types;
    struct arena arena;
    struct name_file *more_hashes; /* NULL unless there are very many */
    struct text_pool other_names;  /* those that stand in for an entry */
    pthread_mutex_t other_names_lock;
};

/* Parses the number before `separator`. Returns the text after the separator, or NULL. */
static char *parse_key(char *text, char separator, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !errno && *end == separator ? end + 1 : NULL;
}

struct entry {
    uint64_t level, number;
    struct text *name; /* NULL if the line is no entry */
    unsigned gaps;
};

static struct entry parse_entry(struct arena *arena, char *line, bool has_levels)
{
    struct entry entry = {0};
    char *name = has_levels ? parse_key(line, '_', &entry.level) : line;
    if (name && (name = parse_key(name, ':', &entry.number)))
        entry.name = text_new(arena, name, strlen(name));
    return entry;
}

static void add_entry(struct dictionary *dictionary, struct entries *entries, const struct entry *entry)
{
    if (entries != &dictionary->hashes || dictionary->arena.total < NAME_MEMORY_LIMIT) {
        *(struct text **)map_insert(&entries->names, entry->number, entry->level, NULL) =
            text_new(&dictionary->arena, entry->name->bytes, entry->name->length);
        return;
    }
    if (!dictionary->more_hashes)
        dictionary->more_hashes = name_file_new();
    map_remove(&entries->names, entry->number, 0);
    name_file_add(dictionary->more_hashes, entry->number, entry->name);
}

static void read_entries(struct dictionary *dictionary, struct directory *host, struct entries *entries,
                         bool aging, bool has_levels)
{
    struct raw_file *file = host_file(host, entries->file, aging);
    entries->present |= file != NULL;
    struct raw_reader *reader = raw_open(file, NULL);
    struct entry last = {0};
    struct arena recent[2] = {0}; /* for the names of this line and the last, in turn */
    for (bool more = true, turn = false; more; turn = !turn) {
        char *line = raw_line(reader);
        arena_clear(&recent[turn]);
        struct entry entry = line ? parse_entry(&recent[turn], line, has_levels) : (struct entry){0};
        if (line && *line && !entry.name)
            raw_reject(reader);
        /* Garbage that begins inside a name makes it invalid UTF-8, and then spoils the next line. */
        if (last.name && raw_gaps(reader) != last.gaps && strstr(last.name->bytes, "\xEF\xBF\xBD"))
            raw_reject(reader);
        else if (last.name)
            add_entry(dictionary, entries, &last);
        last = entry;
        last.gaps = raw_gaps(reader);
        more = line != NULL;
    }
    arena_free(&recent[0]);
    arena_free(&recent[1]);
    raw_close(reader);
}

struct dictionary *dictionary_read(struct directory *host)
{
    struct dictionary *dictionary = xcalloc(1, sizeof *dictionary);
    pthread_mutex_init(&dictionary->other_names_lock, NULL);
    dictionary->hashes = (struct entries){.file = "additional.hash_dic", .names = MAP_OF(struct text *)};
    dictionary->types = (struct entries){.file = "additional.type_info_dic", .names = MAP_OF(struct text *)};
    for (int aging = 0; aging < 2; aging++) {
        read_entries(dictionary, host, &dictionary->hashes, aging, false);
        read_entries(dictionary, host, &dictionary->types, aging, true);
    }
    if (dictionary->more_hashes)
        name_file_finish(dictionary->more_hashes);
    return dictionary;
}

void names_used(const struct capture_files *files)
{
    if (files->dictionary->more_hashes)
        name_file_used(files->dictionary->more_hashes);
}

struct text *intern_name(const struct capture_files *files, const char *name)
{
    struct dictionary *dictionary = files->dictionary;
    pthread_mutex_lock(&dictionary->other_names_lock);
    struct text *text = text_intern_string(&dictionary->other_names, name);
    pthread_mutex_unlock(&dictionary->other_names_lock);
    return text;
}

struct text *decimal_text(const struct capture_files *files, uint64_t number)
{
    char digits[NUMBER_TEXT_LIMIT];
    *put_u64(digits, number) = '\0';
    return intern_name(files, digits);
}

static inline struct text *find_hash(const struct dictionary *dictionary, uint64_t hash)
{
    struct text **name = map_find(&dictionary->hashes.names, hash, 0);
    return name ? *name : dictionary->more_hashes ? name_file_find(dictionary->more_hashes, hash) : NULL;
}

bool hash_is_known(const struct capture_files *files, uint64_t hash)
{
    return find_hash(files->dictionary, hash) != NULL;
}

struct text *hashed_name(const struct capture_files *files, uint64_t hash)
{
    struct text *name = find_hash(files->dictionary, hash);
    if (name)
        return name;
    if (hash)
        files->dictionary->hashes.missed = true;
    return decimal_text(files, hash);
}

/*
 * Names for types that the dictionary lacks. It never lists the first two. The others have the same
 * numbers in every known runtime, and without them a capture that has lost its dictionary would have no
 * kernels.
 */
/* clang-format off */
static const struct {
    uint32_t level, type;
    const char *name;
} fallback_types[] = {
    {LEVEL_RUNTIME, 27, "DYNAMIC_ENABLE"}, {LEVEL_RUNTIME, 28, "DYNAMIC_DISABLE"},
    {LEVEL_RUNTIME, 0, "KERNEL_AICORE"}, {LEVEL_RUNTIME, 1, "KERNEL_AICPU"}, {LEVEL_RUNTIME, 2, "EVENT_RECORD"},
    {LEVEL_RUNTIME, 3, "EVENT_WAIT"}, {LEVEL_RUNTIME, 5, "MEMCPY_ASYNC"}, {LEVEL_RUNTIME, 13, "MODEL_EXECUTE"},
    {LEVEL_RUNTIME, 14, "NOTIFY_WAIT"}, {LEVEL_RUNTIME, 15, "NOTIFY_RECORD"},
    {LEVEL_RUNTIME, 26, "PROFILER_TRACE_EX"}, {LEVEL_RUNTIME, 50, "STARS_COMMON"}, {LEVEL_RUNTIME, 52, "FFTS_PLUS"},
    {LEVEL_RUNTIME, 66, "KERNEL_AIVEC"}, {LEVEL_RUNTIME, 108, "KERNEL_MIX_AIC"},
    {LEVEL_RUNTIME, 109, "KERNEL_MIX_AIV"},
    {LEVEL_COMMUNICATION, 0x10001, "master"}, {LEVEL_COMMUNICATION, 0x10002, "slave"},
    {LEVEL_NODE, 5, "launch"}, {LEVEL_NODE, 65542, "step_info"},
    {LEVEL_MODEL, 1, "ModelExecute"}, {LEVEL_MODEL, 2, "ModelLoad"},
};
/* clang-format on */

struct text *type_name(const struct capture_files *files, uint32_t level, uint64_t type)
{
    struct text **name = map_find(&files->dictionary->types.names, type, level);
    if (name)
        return *name;
    files->dictionary->types.missed = true;
    for (size_t i = 0; i < COUNT_OF(fallback_types); i++)
        if (fallback_types[i].level == level && fallback_types[i].type == type)
            return intern_name(files, fallback_types[i].name);
    return decimal_text(files, type);
}

void dictionary_check(const struct capture_files *files)
{
    const struct entries *both[] = {&files->dictionary->hashes, &files->dictionary->types};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->missed && !both[i]->present) {
            char *name = xasprintf("data/unaging.%s", both[i]->file);
            raw_damage(missing_file(files, files->host, name),
                       "the dictionary is missing, so numbers stand for names");
            free(name);
        }
    }
}

void dictionary_free(struct dictionary *dictionary)
{
    map_free(&dictionary->hashes.names);
    map_free(&dictionary->types.names);
    arena_free(&dictionary->arena);
    name_file_free(dictionary->more_hashes);
    text_pool_free(&dictionary->other_names);
    pthread_mutex_destroy(&dictionary->other_names_lock);
    free(dictionary);
}
