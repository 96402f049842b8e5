/* prof-generate: writes made-up raw captures, for trying the tools, for tests and for benchmarks. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/cli.h"
#include "tools/prof-generate/host.h"
#include "tools/prof-generate/metadata.h"
#include "tools/prof-generate/scenarios.h"
#include "tools/prof-generate/torch_files.h"

static const struct cli cli = {
    .name = "prof-generate",
    .help = "usage: prof-generate [OPTION...] DIR\n"
            "       prof-generate --list\n"
            "Write a made-up raw capture below DIR. The same options give the same bytes.\n"
            "\n"
            "  --scenario NAME     what the application does (training)\n"
            "  --list              name the scenarios\n"
            "  --kernels N         about how many kernels it runs\n"
            "  --ranks N           a job of N captures, of which one computes a quarter slower\n"
            "  --slow-rank RANK    which one that is (N / 2)\n"
            "  --seed N            varies durations, and the order of random kernels (1)\n"
            "  --platform N        1, 4, 5, 7, 15 or 16 (5)\n"
            "  --level N           the collection level, 0 or 1 (1)\n"
            "  --metrics GROUP     the group of core counters; none if empty\n"
            "  --events LIST       the events of that group, such as 0x8,0xa\n"
            "  --expanded          15-bit stream ids\n"
            "  --v2                repeat the records of captured graphs in their newer version\n"
            "  --slice-size BYTES  where raw files are cut (2097152)\n"
            "  --torch-release R   the layouts of an older torch_npu, such as 6.0.rc2\n"
            "  --truth FILE        list what happened as JSON Lines, in ns from the capture's start\n"
            "\n"
            "example: prof-generate sample && prof-decode sample | prof-summary top\n",
};

static void parse_scenario(const char *option, const char *name, void *place)
{
    (void)option;
    const struct scenario *scenario = scenarios;
    while (scenario->name && strcmp(scenario->name, name) != 0)
        scenario++;
    if (!scenario->name)
        die_usage("there is no scenario %s; --list names them", name);
    *(const struct scenario **)place = scenario;
}

static _Noreturn void list_scenarios(void)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        printf("%-12s %s\n", scenario->name, scenario->about);
    if (fflush(stdout))
        die_errno("standard output");
    exit(EXIT_SUCCESS);
}

/* The value is written into sample.json as it is, so it must need no escapes. */
static void parse_plain_text(const char *option, const char *value, void *text)
{
    for (const char *c = value; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("_,:", *c))
            die_usage("%s takes only letters, digits, underscores, commas and colons", option);
    *(const char **)text = value;
}

static void parse_platform(const char *option, const char *number, void *options)
{
    ((struct options *)options)->platform = platform_find(cli_number(option, number, UINT32_MAX));
}

static void parse_torch_release(const char *option, const char *name, void *options)
{
    (void)option;
    ((struct options *)options)->torch_release = torch_release_find(name);
}

static void complete_options(struct options *options, const struct scenario *scenario)
{
    if (!options->size)
        options->size = scenario->default_size;
    if (!options->ranks)
        die_usage("--ranks must be at least 1");
    if (options->slow_rank == NONE)
        options->slow_rank = options->ranks / 2;
    if (options->slow_rank >= options->ranks)
        die_usage("--slow-rank must be below the number of ranks, %u", options->ranks);
    if (!options->platform)
        die_usage("--platform takes 1, 4, 5, 7, 15 or 16");
    if (!options->metrics.group != !options->metrics.events)
        die_usage("--metrics and --events go together");
    if (!options->slice_size)
        die_usage("--slice-size must be at least 1");
    if (options->expanded && options->platform->log != LOG_STARS)
        die_usage("--expanded needs platform 5 or 7");
}

static void generate(const struct options *options, const struct scenario *scenario, struct job *job,
                     uint32_t rank, const char *parent)
{
    struct capture capture = {.options = options,
                              .platform = options->platform,
                              .job = job,
                              .rank = rank,
                              .random = options->seed << 20 | rank,
                              .device_count = scenario->devices};
    bool is_torch = !strncmp(scenario->name, "torch", strlen("torch"));
    char *torch_path = is_torch ? torch_directory_make(parent, rank) : NULL;
    capture_begin(&capture, torch_path ? torch_path : parent);
    free(torch_path);
    if (options->expanded) {
        uint8_t record[COMPACT_SIZE] = {[HEAD_SIZE] = 1};
        capture.unaging = true;
        host_record(&capture, EXPAND_STREAM_SPEC, record);
        capture.unaging = false;
    }
    scenario->play(&capture);
    capture_end(&capture);
}

int main(int argc, char **argv)
{
    enum { RANK_LIMIT = 1 << 16 };
    struct options options = {.platform = platform_find(5),
                              .seed = 1,
                              .slice_size = 2 << 20,
                              .ranks = 1,
                              .slow_rank = NONE,
                              .level = 1};
    const struct scenario *scenario = scenarios;
    const char *truth_path = NULL;
    const struct cli_option table[] = {
        {"scenario", .parse = parse_scenario, .place = &scenario},
        {"list", .action = list_scenarios},
        {"kernels", .u64 = &options.size, .limit = INT32_MAX},
        {"ranks", .u32 = &options.ranks, .limit = RANK_LIMIT},
        {"slow-rank", .u32 = &options.slow_rank, .limit = RANK_LIMIT},
        {"seed", .u64 = &options.seed, .limit = UINT64_MAX},
        {"platform", .parse = parse_platform, .place = &options},
        {"level", .u32 = &options.level, .limit = 1},
        {"metrics", .parse = parse_plain_text, .place = &options.metrics.group},
        {"events", .parse = parse_plain_text, .place = &options.metrics.events},
        {"expanded", .given = &options.expanded},
        {"v2", .given = &options.v2_records},
        {"slice-size", .u64 = &options.slice_size, .limit = INT32_MAX},
        {"torch-release", .parse = parse_torch_release, .place = &options},
        {"truth", .text = &truth_path},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    if (operands.count != 1 || !*operands.items[0])
        die_usage("name one directory");
    complete_options(&options, scenario);
    umask(umask(0) | 027); /* no tool makes a file wider than 0640 */
    if (truth_path && !(options.truth = fopen(truth_path, "w")))
        die_errno("%s", truth_path);

    struct job job = {0};
    for (uint32_t i = 0; i < options.ranks; i++)
        generate(&options, scenario, &job, (options.slow_rank + i) % options.ranks, operands.items[0]);
    free(job.slow_arrivals.items);
    if (options.truth && (ferror(options.truth) || fclose(options.truth)))
        die_errno("%s", truth_path);
    return EXIT_SUCCESS;
}
