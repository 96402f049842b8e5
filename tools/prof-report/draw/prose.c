#include "tools/prof-report/draw/prose.h"

#include <ctype.h>

/* The whole names are listed, since a user's directory may begin with "prof-" too. */
static const char *const tools[] = {"prof-advise",  "prof-comm",    "prof-decode", "prof-diff",
                                    "prof-grep",    "prof-import",  "prof-iter",   "prof-path",
                                    "prof-summary", "prof-timeline"};

static bool names_tool(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (memmem(text, length, tools[i], strlen(tools[i])))
            return true;
    return false;
}

/* A clause begins with what parts it from the one before. */
static size_t clause_length(const char *text)
{
    static const char *const openings[] = {". ", "; ", " (", ", and ", ", which "};
    if (strncmp(text, " (", 2) == 0 && strchr(text, ')'))
        return strcspn(text, ")") + 1;
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *next = strstr(text + 1, openings[i]);
        if (next)
            length = MIN(length, (size_t)(next - text));
    }
    return length;
}

const char *plain_sentences(struct arena *arena, const char *line)
{
    size_t first_word = strcspn(line, " ");
    if (line[first_word] && names_tool(line, first_word) && line[first_word - 1] == ':')
        line += first_word + 1;
    char *kept = arena_alloc(arena, strlen(line) + sizeof "."), *end = kept;
    bool is_dropped = false;
    for (size_t length; *line; line += length) {
        length = clause_length(line);
        /* The page has no predictions, and what follows a comma cannot stand alone. */
        is_dropped = names_tool(line, length) ||
                     memmem(line, length, "a prediction", strlen("a prediction")) ||
                     (is_dropped && *line == ',');
        if (!is_dropped)
            end = mempcpy(end, line, length);
    }
    if (end > kept && end[-1] != '.')
        *end++ = '.';
    *end = '\0';
    kept += strspn(kept, ".; ");
    /* The name of a file or a kernel keeps its spelling. */
    if (strchr(" ,", kept[strspn(kept, "abcdefghijklmnopqrstuvwxyz")]))
        *kept = (char)toupper((unsigned char)*kept);
    return kept;
}

const char *next_line_of(struct arena *arena, const char **lines)
{
    if (!**lines)
        return NULL;
    size_t length = strcspn(*lines, "\n");
    const char *line = text_new(arena, *lines, length)->bytes;
    *lines += length + ((*lines)[length] == '\n');
    return line;
}
