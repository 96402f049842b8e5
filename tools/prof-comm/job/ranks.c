#include "tools/prof-comm/job/ranks.h"

#include <inttypes.h>

#include "common/collectives/analysis.h"

static void add_duration(struct table *table, bool is_known, int64_t ns)
{
    if (is_known)
        table_duration(table, ns);
    else
        table_missing(table);
}

static void write_rank(struct table *table, const struct rank_blame *rank, const char *doubt)
{
    static const char *const verdicts[] = {
        [STRAGGLER_NO] = "no", [STRAGGLER_UNKNOWN] = "", [STRAGGLER_YES] = "yes"};
    static const struct job_member missing = {.host = &empty_text, .capture = &empty_text};
    const struct job_member *member = rank->member ? rank->member : &missing;
    struct worst_wait worst =
        rank->worst.ns ? rank->worst
                       : (struct worst_wait){.step = NONE, .name = &empty_text, .group = &empty_text};
    table_optional(table, rank->rank);
    table_u64(table, rank->arrived_last);
    table_duration(table, rank->caused_wait_ns);
    add_duration(table, member->has_details, member->wait_ns);
    add_duration(table, member->has_details, member->transit_ns);
    add_duration(table, rank->member, member->compute_ns);
    table_u64(table, rank->compared);
    table_optional_text(table, member->host);
    table_optional(table, rank->member ? member->device : NONE);
    table_optional_text(table, member->capture);
    table_optional_string(table, verdicts[rank->verdict]);
    table_duration(table, rank->caused_idle_ns);
    add_duration(table, rank->has_excess, rank->excess_ns);
    add_duration(table, worst.ns, worst.ns);
    table_optional(table, worst.step);
    table_optional_text(table, worst.name);
    table_optional_text(table, worst.group);
    table_optional_string(table, doubt ? doubt : "");
    table_end_row(table);
}

void write_ranks(struct table *table, const struct blame *blame)
{
    table_columns(table,
                  "rank,arrived_last,caused_wait(us),wait(us),transit(us),compute(us),collectives,host,"
                  "device,capture,straggler,caused_idle(us),excess(us),worst_wait(us),worst_step,"
                  "worst_collective,worst_group,doubt");
    for (size_t i = 0; i < blame->ranks.count; i++)
        write_rank(table, &blame->ranks.items[i], blame->doubt);
}

static void write_name(struct out *out, const struct rank_blame *rank)
{
    if (rank->rank == NONE)
        out_format(out, "device %" PRIu32 " of %s", rank->member->device, rank->member->capture->bytes);
    else
        out_u64(out, rank->rank);
}

static void write_slow_rank(struct out *out, const struct rank_blame *rank)
{
    out_string(out, "slow rank: ");
    write_name(out, rank);
    out_format(out,
               ", last to arrive at %" PRIu64 " of %" PRIu64
               " collectives, for which the others waited %.3f ms\n",
               rank->arrived_last, rank->compared, millions(rank->caused_wait_ns));
    if (rank->caused_idle_ns != rank->caused_wait_ns)
        out_format(out, "idle: %.3f ms of that; for the rest they computed or had another wait\n",
                   millions(rank->caused_idle_ns));
    out_format(out, "worst wait: %.3f ms, ", millions(rank->worst.ns));
    if (rank->worst.step != NONE)
        out_format(out, "in step %" PRIu32 ", ", rank->worst.step);
    out_format(out, "at %s of group %s\n", rank->worst.name->bytes, rank->worst.group->bytes);
}

void write_straggler(struct out *out, const struct blame *blame)
{
    const struct rank_blame *first = blame->ranks.items;
    if (!blame->ranks.count)
        out_string(out, "slow rank: none, since nothing was communicated\n");
    else if (first->verdict == STRAGGLER_YES)
        write_slow_rank(out, first);
    else if (first->verdict == STRAGGLER_NO)
        out_format(out, "slow rank: none; no rank is %d%% slower than the others and holds them up\n",
                   STRAGGLER_PERCENT);
    else if (!first->member)
        out_format(out,
                   "slow rank: none is known; the others waited %.3f ms for rank %" PRIu32
                   ", which is missing\n",
                   millions(first->caused_wait_ns), first->rank);
    else
        out_string(out, "slow rank: none is known; the captures do not tell who was waited for\n");
    size_t next = 1;
    for (; next < blame->ranks.count && first[next].verdict == STRAGGLER_YES; next++) {
        out_string(out, next == 1 ? "further slow ranks: " : ", ");
        write_name(out, &first[next]);
    }
    if (next > 1)
        out_string(out, "\n");
    if (blame->doubt)
        out_format(out, "doubt: %s\n", blame->doubt);
}
