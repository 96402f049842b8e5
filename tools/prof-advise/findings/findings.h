/* What the rules found: in one capture, and then in all. */
#ifndef PROF_ADVISE_FINDINGS_FINDINGS_H
#define PROF_ADVISE_FINDINGS_FINDINGS_H

#include "common/sort/sorter.h"
#include "common/stream/stream.h"
#include "tools/prof-advise/findings/kinds.h"
#include "tools/prof-advise/findings/places.h"

/* What the time of a finding is. It decides the commands that show the finding and predict the gain. */
enum measure {
    OF_SEQUENCES, /* kernels that follow each other */
    OF_MOVES,     /* single kernels that a change would remove */
    OF_KERNELS,   /* single kernels that it would speed up */
    OF_LATE_HOST, /* idle time that the host causes */
    OF_OTHER_IDLE_TIME,
    OF_COLLECTIVES, /* these overlap each other and every straggler */
    OF_STRAGGLER
};

static inline bool is_kernel_time(enum measure measure)
{
    return measure == OF_SEQUENCES || measure == OF_MOVES || measure == OF_KERNELS;
}

/* The part that the rows of all tables of rules share. */
struct rule {
    const char *name;  /* for programs, so it never changes */
    const char *title; /* a finding's subject, if it has one, follows after a colon */
    const char *advice;
    uint64_t least_count;
    double least_percent; /* of the work; 0 means LEAST_PERCENT */

    /* Shell text, or NULL for the commands that follow from the finding's measure. */
    const char *evidence;   /* a command in which %s stands for the input */
    const char *prediction; /* the options of prof-path */
};

enum { LEAST_PERCENT = 1 };

/* One run of a kernel. */
struct kernel {
    struct sort_key key;
    int64_t start_ns, duration_ns; /* the start counts from that of the capture */
    uint32_t device, stream;
    bool on_ai_cpu;
    const struct kind *kind;
    const struct place *place;     /* or NULL */
    struct finding *counted_in[3]; /* the findings that have its time so far; the rest is NULL */
};

struct occurrence {
    uint32_t rank, device, stream;
    int64_t first_start_ns, last_start_ns;
};

struct finding {
    const struct rule *rule;
    const struct text *subject;
    enum measure measure;
    uint64_t count, kernels;
    double time_ns;
    double remaining_ns; /* the part of the time that no change can remove */
    double work_ns;      /* of the captures that have the finding */
    double late_host_ns; /* with OF_LATE_HOST: all idle time that the host causes in those captures */

    /* These three are maps from an address to a time. */
    struct map kinds;    /* of its kernels, or of those that follow its idle time */
    struct map places;   /* likewise */
    struct map overlaps; /* by the rule and the subject of another finding */

    /* A rule that knows more than the maps and its row can say sets these. Else they are NULL. */
    const struct text *advice, *where, *prediction, *doubt;

    struct occurrence example; /* of a sequence */
    ARRAY(uint32_t) ranks;     /* of the captures that have the finding, where they are known */
    size_t captures;
};

/* All zero is empty. */
struct findings {
    ARRAY(struct finding *) all;
    struct map by_rule;
};

/* What the rules work with while they read one capture. */
struct inquiry {
    const struct prologue *prologue;
    struct findings findings;
    struct places *places;
    struct text_pool *subjects;
};

/* Adds the finding if it is new. The subject must outlive it, and equal subjects must have one address. */
struct finding *finding_of(struct findings *findings, enum measure measure, const struct rule *rule,
                           const struct text *subject);
bool has_finding(const struct findings *findings, const struct rule *rule, const struct text *subject);
/* The kind and the place may be NULL. */
void finding_add_time(struct finding *finding, int64_t ns, const struct kind *kind,
                      const struct place *place);
/* Adds the kernel's time, and notes which other findings have it too. */
void finding_add_kernel(struct finding *finding, struct kernel *kernel);
/* Adds the count, the times and the doubt of another finding. */
void finding_add_all(struct finding *finding, const struct finding *other);
/* Counts one occurrence of a sequence, whose kernels are added one by one. */
void finding_count_sequence(struct finding *finding, const struct kernel *first, const struct kernel *last);

bool is_notable(const struct finding *finding, double work_ns);
bool findings_overlap(const struct finding *a, const struct finding *b);

/* Adds the notable findings of a capture to those of all, and leaves `capture` empty. */
void findings_merge(struct findings *all, struct findings *capture, double work_ns, uint32_t rank);
/* Puts the greatest first. */
void findings_sort(struct findings *findings);
/* Leaves it empty and usable. */
void findings_free(struct findings *findings);

#endif
