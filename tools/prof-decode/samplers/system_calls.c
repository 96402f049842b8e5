/* The profiled process's calls into the system and the thread library, as perf trace and ltrace print them.
 */
#include "tools/prof-decode/samplers/text_lines.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { MILLI_DIGITS = 6 };

struct call {
    uint64_t start, duration; /* ns; the start is on the tracer's own clock */
    uint64_t thread;
    const char *name;
};

struct tracer {
    /* Parses a finished call, and overwrites the line. It sets the thread only if the line names one. */
    bool (*parse)(char *line, struct call *call);
    /* Returns whether the line is normal output of the tracer although it reports no finished call. */
    bool (*is_remark)(const char *line);
    bool (*is_reported)(const char *name);
};

static bool skip(const char **cursor, const char *word)
{
    *cursor += strspn(*cursor, " ");
    if (strncmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    *cursor += strspn(*cursor, " ");
    return true;
}

/* Cuts the text off after the call's name. Returns false if the name is empty. */
static bool take_name(char *text, struct call *call)
{
    text[strspn(text, NAME_CHARACTERS)] = '\0';
    call->name = text;
    return *text != '\0';
}

/* Steps over "COMM/TID ". A thread's name has at most 15 bytes, of any kind. */
static const char *skip_thread(const char *text, uint64_t *thread)
{
    enum { COMM_LIMIT = 15 };
    for (size_t i = 0; i <= COMM_LIMIT && text[i]; i++) {
        const char *cursor = text + i + 1;
        uint64_t id;
        if (text[i] == '/' && scan_u64(&cursor, &id) && *cursor == ' ') {
            *thread = id;
            return cursor + strspn(cursor, " ");
        }
    }
    return text;
}

/* Parses "START_MS ( DURATION ms): COMM/TID NAME(ARGUMENTS) = RESULT". */
static bool parse_system_call(char *line, struct call *call)
{
    const char *cursor = line;
    if (!scan_decimal(&cursor, MILLI_DIGITS, &call->start) || !skip(&cursor, "(") ||
        !scan_decimal(&cursor, MILLI_DIGITS, &call->duration) || !skip(&cursor, "ms):"))
        return false;
    cursor = skip_thread(cursor, &call->thread);
    skip(&cursor, "... [continued]:");
    return cursor[strspn(cursor, NAME_CHARACTERS)] == '(' && take_name(line + (cursor - line), call);
}

/* perf prints such lines for a call that is not over, or that began before the trace. */
static bool is_perf_remark(const char *line)
{
    size_t length = strlen(line);
    return line[0] == '?' || (length > 3 && strcmp(line + length - 3, "...") == 0);
}

static bool is_reported_system_call(const char *name)
{
    /* clang-format off */
    static const char *const parts[] = {
        "accept", "acct", "alarm", "bind", "bpf", "brk", "chroot", "connect", "copy_file_range", "creat", "dup",
        "fallocate", "fcntl", "flock", "fork", "futex", "ioctl", "ioperm", "iopl", "kill", "listen", "membarrier",
        "mlock", "mmap", "mount", "move_pages", "mprotect", "mq_notify", "mq_receive", "mq_timedreceive",
        "mremap", "msgctl", "msgget", "msgrcv", "msgsnd", "munmap", "nanosleep", "nfsservctl", "open", "pause",
        "pipe", "pivot_root", "poll", "prctl", "ptrace", "read", "reboot", "recv", "rt_sigqueueinfo",
        "sched_yield", "seccomp", "select", "semctl", "semget", "semop", "semtimedop", "send", "shmat", "shmctl",
        "shmdt", "shmget", "shutdown", "sigaction", "sigsuspend", "socket", "splice", "swapoff", "swapon", "sync",
        "tee", "tgsigqueueinfo", "truncate", "unshare", "uselib", "vhangup", "wait", "write", "_sysctl",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

/*
 * Parses "[pid TID] SECONDS LIBRARY->NAME(ARGUMENTS) = RESULT <SECONDS>". A call that was interrupted has
 * "<... NAME resumed>" in place of its name.
 */
static bool parse_library_call(char *line, struct call *call)
{
    const char *cursor = line, *duration = strrchr(line, '<');
    if (skip(&cursor, "[pid") && !(scan_u64(&cursor, &call->thread) && skip(&cursor, "]")))
        return false;
    if (!scan_decimal(&cursor, NANO_DIGITS, &call->start) || *cursor != ' ' || !duration++ ||
        !scan_decimal(&duration, NANO_DIGITS, &call->duration) || strcmp(duration, ">") != 0)
        return false;
    if (!skip(&cursor, "<...")) {
        const char *arrow = strstr(cursor, "->");
        if (arrow && arrow < cursor + strcspn(cursor, "("))
            cursor = arrow + 2;
    }
    return take_name(line + (cursor - line), call);
}

/* ltrace prints such lines for a call that is not over, a signal, or an exit. */
static bool is_ltrace_remark(const char *line)
{
    return strstr(line, " ...>") || strstr(line, " --- ") || strstr(line, " +++ ");
}

static bool is_reported_library_call(const char *name)
{
    return strcmp(name, "pthread_once") != 0;
}

/* A tracer's clock cannot be converted, so its first call is taken to be at the start of the capture. */
static void decode_calls(struct sampling *sampling)
{
    const struct tracer *tracer = sampling->detail;
    uint32_t pid = sampling->samplers->files->pid;
    struct clock clock = {.unix_ns = sampling->directory->start_ns, .ns_per_count = 1};
    bool is_pinned = false;
    for (char *line; (line = next_line(sampling));) {
        bool is_remark = tracer->is_remark(line);
        struct call call = {.thread = pid};
        if (!tracer->parse(line, &call) || call.thread > UINT32_MAX) {
            if (!is_remark)
                raw_reject(sampling->reader);
            continue;
        }
        if (!is_pinned)
            clock.reading = call.start;
        is_pinned = true;
        if (tracer->is_reported(call.name))
            PUT_SPAN(sampling->samplers, sampling->directory, "os_call", clock_time(&clock, call.start),
                     clock_time(&clock, call.start + call.duration), string(call.name), natural(pid),
                     natural(call.thread));
    }
}

static const struct tracer perf_trace = {parse_system_call, is_perf_remark, is_reported_system_call},
                           ltrace = {parse_library_call, is_ltrace_remark, is_reported_library_call};

const struct sampler system_call_samplers[] = {
    {.file = "host_syscall.data", .place = ON_HOST, .decode = decode_calls, .detail = &perf_trace},
    {.file = "host_pthreadcall.data", .place = ON_HOST, .decode = decode_calls, .detail = &ltrace},
    {0},
};
