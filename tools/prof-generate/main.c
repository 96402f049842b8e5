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

enum {
    OPTION_SCENARIO = OPTION_FIRST_FREE,
    OPTION_LIST,
    OPTION_KERNELS,
    OPTION_RANKS,
    OPTION_SLOW_RANK,
    OPTION_SEED,
    OPTION_PLATFORM,
    OPTION_LEVEL,
    OPTION_METRICS,
    OPTION_EVENTS,
    OPTION_EXPANDED,
    OPTION_V2,
    OPTION_SLICE_SIZE,
    OPTION_TORCH_RELEASE,
    OPTION_TRUTH
};

static const struct option long_options[] = {
    {"scenario", required_argument, NULL, OPTION_SCENARIO},
    {"list", no_argument, NULL, OPTION_LIST},
    {"kernels", required_argument, NULL, OPTION_KERNELS},
    {"ranks", required_argument, NULL, OPTION_RANKS},
    {"slow-rank", required_argument, NULL, OPTION_SLOW_RANK},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"platform", required_argument, NULL, OPTION_PLATFORM},
    {"level", required_argument, NULL, OPTION_LEVEL},
    {"metrics", required_argument, NULL, OPTION_METRICS},
    {"events", required_argument, NULL, OPTION_EVENTS},
    {"expanded", no_argument, NULL, OPTION_EXPANDED},
    {"v2", no_argument, NULL, OPTION_V2},
    {"slice-size", required_argument, NULL, OPTION_SLICE_SIZE},
    {"torch-release", required_argument, NULL, OPTION_TORCH_RELEASE},
    {"truth", required_argument, NULL, OPTION_TRUTH},
    CLI_COMMON_OPTIONS,
};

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
    .short_options = "",
    .long_options = long_options,
};

static const struct scenario *find_scenario(const char *name)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        if (!strcmp(scenario->name, name))
            return scenario;
    die_usage("there is no scenario %s; --list names them", name);
}

static _Noreturn void list_scenarios(void)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        printf("%-12s %s\n", scenario->name, scenario->about);
    if (fflush(stdout))
        die_errno("standard output");
    exit(EXIT_SUCCESS);
}

/* Returns the option's argument, which is written into sample.json as it is. */
static const char *plain_argument(const char *option)
{
    for (const char *c = optarg; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("_,:", *c))
            die_usage("%s takes only letters, digits, underscores, commas and colons", option);
    return optarg;
}

static void set_option(struct options *options, int option)
{
    enum { RANK_LIMIT = 1 << 16 };
    switch (option) {
    case OPTION_LIST:
        list_scenarios();
    case OPTION_KERNELS:
        options->size = cli_number("--kernels", optarg, INT32_MAX);
        break;
    case OPTION_RANKS:
        options->ranks = (uint32_t)cli_number("--ranks", optarg, RANK_LIMIT);
        break;
    case OPTION_SLOW_RANK:
        options->slow_rank = (uint32_t)cli_number("--slow-rank", optarg, RANK_LIMIT);
        break;
    case OPTION_SEED:
        options->seed = cli_number("--seed", optarg, UINT64_MAX);
        break;
    case OPTION_PLATFORM:
        options->platform = platform_find(cli_number("--platform", optarg, UINT32_MAX));
        break;
    case OPTION_LEVEL:
        options->level = (uint32_t)cli_number("--level", optarg, 1);
        break;
    case OPTION_METRICS:
        options->metrics.group = plain_argument("--metrics");
        break;
    case OPTION_EVENTS:
        options->metrics.events = plain_argument("--events");
        break;
    case OPTION_EXPANDED:
        options->expanded = true;
        break;
    case OPTION_TORCH_RELEASE:
        options->torch_release = torch_release_find(optarg);
        break;
    case OPTION_V2:
        options->v2_records = true;
        break;
    default:
        options->slice_size = cli_number("--slice-size", optarg, INT32_MAX);
    }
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
    struct options options = {.platform = platform_find(5),
                              .seed = 1,
                              .slice_size = 2 << 20,
                              .ranks = 1,
                              .slow_rank = NONE,
                              .level = 1};
    const struct scenario *scenario = scenarios;
    const char *truth_path = NULL;
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == OPTION_SCENARIO)
            scenario = find_scenario(optarg);
        else if (option == OPTION_TRUTH)
            truth_path = optarg;
        else
            set_option(&options, option);
    }
    if (argc - optind != 1 || !*argv[optind])
        die_usage("name one directory");
    complete_options(&options, scenario);
    umask(umask(0) | 027); /* no tool makes a file wider than 0640 */
    if (truth_path && !(options.truth = fopen(truth_path, "w")))
        die_errno("%s", truth_path);

    struct job job = {0};
    for (uint32_t i = 0; i < options.ranks; i++)
        generate(&options, scenario, &job, (options.slow_rank + i) % options.ranks, argv[optind]);
    free(job.slow_arrivals.items);
    if (options.truth && (ferror(options.truth) || fclose(options.truth)))
        die_errno("%s", truth_path);
    return EXIT_SUCCESS;
}
