/*
 * The profiled process on the host: CPUs, memory, network and disk. A value that covers an interval gets the
 * time of the interval's start.
 */
#include <stdio.h>

#include "common/metrics/metrics.h"
#include "tools/prof-decode/samplers/text_lines.h"

static struct value percent(double part, double whole)
{
    return real(round_decimals(safe_ratio(part * 100, MAX(whole, 0)), 6));
}

static double info_number(const struct sampling *sampling, const char *key)
{
    double number = json_number(&sampling->directory->info, key, 0);
    return MAX(number, 0);
}

/* Returns whether the line consists of the label and a time. */
static bool is_time_line(const struct sampling *sampling, char *line, const char *label, int64_t *time_ns)
{
    const char *number = after_prefix(line, label);
    uint64_t reading;
    if (!number || !parse_u64(number + strspn(number, " \t"), &reading))
        return false;
    *time_ns = sample_time(sampling, reading);
    return true;
}

/* One reading of the uptime and of every thread. */
struct cpu_frame {
    int64_t time_ns;
    uint64_t uptime_ns;      /* 0 until its line is read */
    struct map thread_ticks; /* since each thread's start */
    struct map cpu_ticks;    /* by CPU: what the threads now on it used since the previous frame */
};

enum { THREAD_LIMIT = 1 << 18 };

static struct cpu_frame new_cpu_frame(int64_t time_ns)
{
    return (struct cpu_frame){
        .time_ns = time_ns, .thread_ticks = MAP_OF(uint64_t), .cpu_ticks = MAP_OF(double)};
}

static void free_cpu_frame(struct cpu_frame *frame)
{
    map_free(&frame->thread_ticks);
    map_free(&frame->cpu_ticks);
}

static double ticks_between(const struct cpu_frame *last, const struct cpu_frame *now,
                            double ticks_per_second)
{
    return last->uptime_ns ? (double)increase(last->uptime_ns, now->uptime_ns) * ticks_per_second / 1e9 : 0;
}

static bool read_thread(char *line, const struct cpu_frame *last, struct cpu_frame *now, double elapsed_ticks)
{
    struct words stat;
    uint64_t id, cpu, ticks[2];
    if (!split_stat(line, &stat) || !parse_u64(stat.at[STAT_ID], &id) ||
        !parse_u64(stat.at[STAT_CPU], &cpu) || !parse_u64s(stat.at + STAT_USER_TICKS, 2, ticks) ||
        now->thread_ticks.count >= THREAD_LIMIT)
        return false;
    bool added;
    uint64_t *total = map_insert(&now->thread_ticks, id, 0, &added);
    *total = ticks[0] + ticks[1];
    const uint64_t *before = map_find(&last->thread_ticks, id, 0);
    if (before && added)
        *(double *)map_insert(&now->cpu_ticks, cpu, 0, NULL) +=
            MIN((double)increase(*before, *total), elapsed_ticks);
    return true;
}

static void put_cpus(struct sampling *sampling, int64_t time_ns, const struct map *cpu_ticks,
                     double elapsed_ticks)
{
    if (elapsed_ticks <= 0)
        return;
    double cpus = info_number(sampling, "cpuNums"), all_ticks = 0;
    for (size_t i = 0; i < cpu_ticks->count; i++) {
        double ticks = *(const double *)map_value_at(cpu_ticks, i);
        all_ticks += ticks;
        /* A sum above the elapsed time includes work on other CPUs, from before the threads moved. */
        if (ticks <= elapsed_ticks)
            PUT_SAMPLE(sampling, "host_cpu", time_ns, natural(map_key_at(cpu_ticks, i)[0]),
                       percent(ticks, elapsed_ticks), real(cpus));
    }
    PUT_SAMPLE(sampling, "host_cpu_mean", time_ns, percent(all_ticks, elapsed_ticks * cpus));
}

static bool read_uptime(char *line, struct cpu_frame *frame)
{
    struct words words;
    split_words(line, &words);
    return words.count == 2 && !frame->uptime_ns &&
           parse_decimal(words.at[0], NANO_DIGITS, &frame->uptime_ns);
}

static void decode_cpu(struct sampling *sampling)
{
    double ticks_per_second = info_number(sampling, "sysClockFreq");
    struct cpu_frame last = new_cpu_frame(0), now = new_cpu_frame(0);
    for (char *line; (line = next_line(sampling));) {
        double elapsed_ticks = ticks_between(&last, &now, ticks_per_second);
        int64_t time_ns;
        if (is_time_line(sampling, line, "time", &time_ns)) {
            put_cpus(sampling, last.time_ns, &now.cpu_ticks, elapsed_ticks);
            free_cpu_frame(&last);
            last = now;
            now = new_cpu_frame(time_ns);
        } else if (!now.time_ns || !(strchr(line, '(') ? read_thread(line, &last, &now, elapsed_ticks)
                                                       : read_uptime(line, &now))) {
            raw_reject(sampling->reader);
        }
    }
    put_cpus(sampling, last.time_ns, &now.cpu_ticks, ticks_between(&last, &now, ticks_per_second));
    free_cpu_frame(&last);
    free_cpu_frame(&now);
}

static void decode_memory(struct sampling *sampling)
{
    enum { FIELD_COUNT = 8, TIME = 0, RESIDENT = 2, PAGE_KB = 4 };
    double installed_kb = info_number(sampling, "memoryTotal");
    int64_t last_ns = 0;
    for (struct words words; next_words(sampling, &words);) {
        uint64_t fields[FIELD_COUNT];
        if (!parse_u64s(words.at, FIELD_COUNT, fields)) {
            raw_reject(sampling->reader);
            continue;
        }
        if (last_ns)
            PUT_SAMPLE(sampling, "host_memory", last_ns,
                       percent((double)fields[RESIDENT] * PAGE_KB, installed_kb), real(installed_kb));
        last_ns = sample_time(sampling, fields[TIME]);
    }
}

enum { CARD_LIMIT = 256, BYTES_PER_MEGABIT = 125000 };

struct card {
    const char *name;
    double capacity;         /* bytes a second */
    uint64_t received, sent; /* running totals */
    uint64_t frame;          /* the frame in which the totals were read, counted from 1 */
};

struct network {
    struct card cards[CARD_LIMIT];
    size_t card_count;
    double capacity; /* of all cards */
    uint64_t frame;
    int64_t last_ns, now_ns;

    /* These cover the cards that have a reading in both the previous and the present frame. */
    unsigned counted;
    double bytes, last_capacity;
};

static void list_cards(const struct json *info, struct network *network)
{
    for (size_t i = 0; network->card_count < CARD_LIMIT; i++) {
        char name_path[64], speed_path[64];
        snprintf(name_path, sizeof name_path, "netCard[%zu].netCardName", i);
        snprintf(speed_path, sizeof speed_path, "netCard[%zu].speed", i);
        if (!json_find(info, name_path))
            return;
        double capacity = json_number(info, speed_path, -1) * BYTES_PER_MEGABIT;
        if (capacity >= 0) {
            network->cards[network->card_count++] =
                (struct card){.name = json_text(info, name_path), .capacity = capacity};
            network->capacity += capacity;
        }
    }
}

static void count_card(struct network *network, struct card *card, uint64_t received, uint64_t sent)
{
    if (card->frame && card->frame + 1 == network->frame && received >= card->received &&
        sent >= card->sent) {
        network->counted++;
        network->bytes += (double)(received - card->received) + (double)(sent - card->sent);
        network->last_capacity = card->capacity;
    }
    card->received = received;
    card->sent = sent;
    card->frame = network->frame;
}

/* Reads a line of /proc/net/dev. Its heading lines, which contain '|', are accepted and ignored. */
static bool read_interface(char *line, struct network *network)
{
    enum { RECEIVED_WORD = 0, SENT_WORD = 8 }; /* counted from the colon */
    char *colon = strrchr(line, ':');
    if (!colon)
        return strchr(line, '|') != NULL;
    *colon = '\0';
    struct words words;
    split_words(colon + 1, &words);
    uint64_t received, sent;
    if (!parse_u64(words.at[RECEIVED_WORD], &received) || !parse_u64(words.at[SENT_WORD], &sent))
        return false;
    for (size_t i = 0; i < network->card_count; i++)
        if (strcmp(network->cards[i].name, line) == 0)
            count_card(network, &network->cards[i], received, sent);
    return true;
}

static void end_network_frame(struct sampling *sampling, struct network *network)
{
    if (network->counted && network->now_ns > network->last_ns) {
        double speed = per_second(network->bytes, network->now_ns - network->last_ns);
        PUT_SAMPLE(sampling, "host_network", network->last_ns,
                   percent(speed / network->counted, network->last_capacity), real(speed),
                   real(network->capacity));
    }
    network->counted = 0;
    network->bytes = 0;
    network->last_ns = network->now_ns;
    network->frame++;
}

static void decode_network(struct sampling *sampling)
{
    struct network network = {0};
    list_cards(&sampling->directory->info, &network);
    for (char *line; (line = next_line(sampling));) {
        int64_t time_ns;
        if (is_time_line(sampling, line, "time", &time_ns)) {
            end_network_frame(sampling, &network);
            network.now_ns = time_ns;
        } else if (!read_interface(line, &network)) {
            raw_reject(sampling->reader);
        }
    }
    end_network_frame(sampling, &network);
}

/* Parses a number and a unit, such as "1.50 M/s". */
static bool parse_disk_rate(const char *const *words, double *bytes_per_second)
{
    static const char *const units[] = {"B/s", "K/s", "M/s", "G/s"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(words[1], units[i]) == 0 && parse_real(words[0], bytes_per_second)) {
            *bytes_per_second *= (double)(UINT64_C(1) << 10 * i);
            return true;
        }
    return false;
}

/* The output of iotop has no usable times: its lines are taken to be evenly spaced. */
static void decode_disk(struct sampling *sampling)
{
    enum { PID_WORD = 1, READ_WORD = 4, WRITE_WORD = 6, LEAST_WORD_COUNT = 8, USAGE_WORD = 10 };
    double hertz = json_number(&sampling->directory->sample, "host_disk_freq", 0);
    double period_ns = 1e9 / (hertz >= 1 ? hertz : 50), line_number = 0;
    int64_t start_ns = 0;
    for (char *line; (line = next_line(sampling));) {
        if (is_time_line(sampling, line, "start_time", &start_ns)) {
            line_number = 0;
            continue;
        }
        bool is_heading = strstr(line, "DISK READ") != NULL;
        struct words words;
        split_words(line, &words);
        uint64_t pid;
        bool is_data = words.count >= LEAST_WORD_COUNT && parse_u64(words.at[PID_WORD], &pid);
        double offset_ns = is_data ? line_number++ * period_ns : 0, read, write, usage;
        if (is_data && start_ns && offset_ns < (double)(TIME_LIMIT - start_ns) / 2 &&
            parse_disk_rate(words.at + READ_WORD, &read) && parse_disk_rate(words.at + WRITE_WORD, &write))
            PUT_SAMPLE(sampling, "host_disk", start_ns + (int64_t)offset_ns, real(read), real(write),
                       real(parse_real(words.at[USAGE_WORD], &usage) ? usage : 0));
        else if (is_data || !is_heading)
            raw_reject(sampling->reader);
    }
}

const struct sampler host_samplers[] = {
    {.file = "host_cpu.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_cpu},
    {.file = "host_mem.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_memory},
    {.file = "host_network.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_network},
    {.file = "host_disk.data", .place = ON_HOST, .clock = CLOCK_HOST, .decode = decode_disk},
    {0},
};
