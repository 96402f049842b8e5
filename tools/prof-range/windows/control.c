#include "tools/prof-range/windows/control.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/sort/sorter.h"
#include "tools/prof-range/windows/toggle.h"

enum { LINE_LIMIT = 256 }; /* bytes */

static const char blanks[] = " \t\r";

/* Sorted by process, then time. */
struct command {
    struct sort_key key;
    uint64_t is_start;
};

struct control_source {
    struct window_source source;
    const char *path;
    struct sorter *commands;
};

static bool take_word(const char **cursor, const char *word)
{
    if (strncmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    return true;
}

static bool take_number(const char **cursor, uint64_t limit, uint64_t *value)
{
    const char *digits = *cursor + strspn(*cursor, blanks);
    char *end;

    if (digits == *cursor || *digits < '0' || *digits > '9')
        return false;
    errno = 0;
    *value = strtoull(digits, &end, 10);
    *cursor = end;
    return errno == 0 && *value <= limit;
}

static bool add_command(struct sorter *commands, const char *line)
{
    uint64_t pid = 0, time_ns = 0;

    line += strspn(line, blanks);
    if (!*line)
        return true;
    bool is_start = take_word(&line, "start");
    if ((!is_start && !take_word(&line, "stop")) || !take_number(&line, UINT32_MAX, &pid) ||
        !take_number(&line, FOREVER, &time_ns) || line[strspn(line, blanks)])
        return false;

    struct command *command = sorter_add(commands, pid, time_ns, sizeof *command);
    command->is_start = is_start;
    return true;
}

/* Returns the character that ended the line: newline or EOF, unless the line is too long or holds a NUL. */
static int read_line(FILE *file, char line[static LINE_LIMIT])
{
    size_t length = 0;
    int c;

    while ((c = getc(file)) != EOF && c != '\n' && c != '\0' && length < LINE_LIMIT - 1)
        line[length++] = (char)c;
    line[length] = '\0';
    return c;
}

static void read_commands(const char *path, struct sorter *commands)
{
    FILE *file = fopen(path, "re");
    char line[LINE_LIMIT];
    int end = '\n';

    if (!file)
        die_errno("%s", path);
    for (size_t number = 1; end != EOF; number++) {
        end = read_line(file, line);
        if (ferror(file))
            die_errno("%s", path);
        if ((end != '\n' && end != EOF) || !add_command(commands, line))
            die("%s: line %zu: expected 'start PID UNIX_NS' or 'stop PID UNIX_NS'", path, number);
    }
    fclose(file);
}

static bool mentions_process(struct sorter *commands, uint32_t pid)
{
    const struct command *command;

    sorter_rewind(commands);
    while ((command = sorter_peek(commands)) && command->key.major != pid)
        sorter_drop(commands);
    return command != NULL;
}

/* Consumes the commands of one process: each process starts and stops on its own. */
static void follow_process(struct sorter *commands, struct spans *windows)
{
    const struct command *command = sorter_peek(commands);
    struct toggle toggle = {0};

    for (uint64_t pid = command->key.major; command && command->key.major == pid;
         command = sorter_peek(commands)) {
        if (command->is_start)
            toggle_start(&toggle, (int64_t)command->key.minor);
        else
            toggle_stop(&toggle, (int64_t)command->key.minor, windows);
        sorter_drop(commands);
    }
    toggle_stop(&toggle, FOREVER, windows);
}

static struct spans *finish_capture(struct window_source *source, const struct capture *capture,
                                    struct failure *why)
{
    const struct control_source *control = (const struct control_source *)source;
    struct spans *windows = spans_new();

    if (mentions_process(control->commands, capture->pid)) {
        follow_process(control->commands, windows);
    } else {
        sorter_rewind(control->commands);
        while (sorter_peek(control->commands))
            follow_process(control->commands, windows);
    }
    if (!spans_are_empty(windows))
        return windows;
    spans_free(windows);
    fail(why, "%s has no start line for process %u; call prof_start with PROF_CONTROL set to that file",
         control->path, capture->pid);
    return NULL;
}

static void release(struct window_source *source)
{
    sorter_free(((struct control_source *)source)->commands);
}

struct window_source *control_source(const char *path)
{
    struct control_source *control = xmalloc(sizeof *control);

    *control = (struct control_source){
        .source = {.selects_by_launch = true,
                   .precedes_queue = true,
                   .finish_capture = finish_capture,
                   .release = release},
        .path = path,
        .commands = sorter_new(sizeof(struct command)),
    };
    sorter_retain(control->commands);
    read_commands(path, control->commands);
    return &control->source;
}
