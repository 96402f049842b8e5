#include "tools/prof-decode/capture/name_file.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "common/base/files.h"
#include "common/base/out.h"
#include "common/base/search.h"
#include "common/sort/sorter.h"

enum {
    BLOCK_ENTRIES = 64, /* a lookup reads one block */
    USES_BETWEEN_CHECKS = 8,
    FAULTS_BETWEEN_RELEASES = 16 /* one fault may bring in all that one write put in the file */
};

/* The file holds the texts, each followed by its padded bytes, and then these entries in order of number. */
struct index_entry {
    uint64_t number, text_offset;
};

struct name_file {
    struct out *out;
    struct sorter *unsorted; /* bare keys: the number, and the complement of the offset */
    uint64_t texts_size, entry_count;
    ARRAY(uint64_t) block_starts; /* the first number of each block of entries */
    char *texts;
    pthread_mutex_t first_use_lock;
    atomic_uint uses;
    atomic_long faults_at_release;
};

struct name_file *name_file_new(void)
{
    struct name_file *file = xcalloc(1, sizeof *file);
    file->out = out_from_fd(open_scratch_file(), scratch_name);
    file->unsorted = sorter_new(sizeof(struct sort_key));
    pthread_mutex_init(&file->first_use_lock, NULL);
    return file;
}

void name_file_add(struct name_file *file, uint64_t number, const struct text *name)
{
    sorter_add(file->unsorted, number, ~out_size(file->out), sizeof(struct sort_key));
    struct text stored = *name;
    stored.bytes = NULL;
    out_bytes(file->out, &stored, sizeof stored);
    out_bytes(file->out, name->bytes, text_padded_size(name->length));
}

void name_file_finish(struct name_file *file)
{
    file->texts_size = out_size(file->out);
    struct index_entry entry = {0};
    for (const struct sort_key *key; (key = sorter_next(file->unsorted));) {
        if (file->entry_count && key->major == entry.number)
            continue;
        entry = (struct index_entry){key->major, ~key->minor};
        if (file->entry_count++ % BLOCK_ENTRIES == 0)
            *ARRAY_PUSH(file->block_starts) = entry.number;
        out_bytes(file->out, &entry, sizeof entry);
    }
    sorter_free(file->unsorted);
    out_flush(file->out);
    file->texts = mmap(NULL, file->texts_size, PROT_READ | PROT_WRITE, MAP_SHARED, file->out->fd, 0);
    if (file->texts == MAP_FAILED)
        die_errno("%s", scratch_name);
}

static struct text *text_at(struct name_file *file, uint64_t offset)
{
    struct text *text = (struct text *)(void *)(file->texts + offset);
    pthread_mutex_lock(&file->first_use_lock);
    if (!text->bytes)
        text->bytes = (const char *)(text + 1);
    pthread_mutex_unlock(&file->first_use_lock);
    name_file_used(file);
    return text;
}

struct text *name_file_find(struct name_file *file, uint64_t number)
{
    size_t begun = LOWER_BOUND(i, file->block_starts.count, file->block_starts.items[i] <= number);
    if (!begun)
        return NULL;
    size_t block = begun - 1;
    struct index_entry entries[BLOCK_ENTRIES];
    size_t count = MIN(file->entry_count - block * BLOCK_ENTRIES, (uint64_t)BLOCK_ENTRIES);
    read_all_at(file->out->fd, entries, count * sizeof *entries,
                (off_t)(file->texts_size + block * sizeof entries), scratch_name);
    for (size_t i = 0; i < count; i++)
        if (entries[i].number == number)
            return text_at(file, entries[i].text_offset);
    return NULL;
}

void name_file_used(struct name_file *file)
{
    struct rusage usage;
    if (++file->uses % USES_BETWEEN_CHECKS || getrusage(RUSAGE_SELF, &usage) != 0)
        return;
    /* While the same few names are used there are no faults, and their pages may stay. */
    long faults = usage.ru_minflt + usage.ru_majflt;
    if (faults - file->faults_at_release < FAULTS_BETWEEN_RELEASES)
        return;
    file->faults_at_release = faults;
    /* The mapping is shared, so what was written to it stays in the file. */
    if (madvise(file->texts, file->texts_size, MADV_DONTNEED) != 0)
        die_errno("%s", scratch_name);
}

void name_file_free(struct name_file *file)
{
    if (!file)
        return;
    munmap(file->texts, file->texts_size);
    out_close(file->out);
    free(file->block_starts.items);
    pthread_mutex_destroy(&file->first_use_lock);
    free(file);
}
