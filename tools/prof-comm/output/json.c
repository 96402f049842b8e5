/* communication.json and communication_matrix.json, an operator a line. */
#include "tools/prof-comm/output/formats.h"

/* Drops the zeros that end a number just written, but for the first decimal. */
static void trim_zeros(struct out *out)
{
    while (out->cursor[-1] == '0' && out->cursor[-2] != '.')
        out->cursor--;
}

static inline void write_number(struct out *out, const char *before, double value, int decimals)
{
    out_string(out, before);
    if (value == 0) {
        out_char(out, '0');
        return;
    }
    out_fixed(out, value, decimals);
    trim_zeros(out);
}

static inline void write_millions(struct out *out, const char *before, int64_t value)
{
    write_number(out, before, millions(value), 6);
}

static inline void write_ratio(struct out *out, const char *before, double value)
{
    write_number(out, before, value, RATIO_DECIMALS);
}

static void begin_line(struct out *out)
{
    out_string(out, out_size(out) ? ",\n" : "{\n");
}

static void open_operator(struct out *out, const struct analysis *analysis)
{
    out_char(out, '"');
    out_json_inside(out, analysis->name);
    if (!analysis->is_total) {
        out_char(out, '@');
        out_json_inside(out, analysis->group_text);
    }
    out_string(out, "\": {");
}

static void end_line(struct out *out, const struct analysis *analysis)
{
    if (analysis->is_total)
        out_string(out, "\n}\n");
}

static void write_times(struct out *out, const struct times *times)
{
    write_millions(out, "\"Elapse Time(ms)\": ", times->elapse_ns);
    write_millions(out, ", \"Transit Time(ms)\": ", times->transit_ns);
    write_millions(out, ", \"Wait Time(ms)\": ", times->wait_ns);
    write_millions(out, ", \"Synchronization Time(ms)\": ", times->synchronization_ns);
    write_millions(out, ", \"Idle Time(ms)\": ", idle_ns(times));
    write_ratio(out, ", \"Wait Time Ratio\": ", wait_ratio(times));
    write_ratio(out, ", \"Synchronization Time Ratio\": ", synchronization_ratio(times));
    out_char(out, '}');
}

static void write_sums(struct out *out, const struct traffic *traffic)
{
    write_millions(out, "\"Transit Size(MB)\": ", traffic->bytes);
    write_millions(out, ", \"Transit Time(ms)\": ", traffic->ns);
}

static void write_traffic(struct out *out, const struct traffic *traffic)
{
    write_sums(out, traffic);
    write_ratio(out, ", \"Bandwidth(GB/s)\": ", traffic_bandwidth(traffic));
}

/* Readers merge ranks by these keys, so they are spelled as the vendor's Python does: "32.0", "4e-06". */
static void write_size_key(struct out *out, int64_t bytes)
{
    if (bytes > 0 && bytes < 100) {
        out_real(out, millions(bytes));
        return;
    }
    out_fixed(out, millions(bytes), 6);
    trim_zeros(out);
}

static void write_transport(struct out *out, struct analysis *analysis, enum transport transport,
                            bool only_sums)
{
    out_char(out, '"');
    out_string(out, transport_names[transport]);
    out_string(out, "\": {");
    const struct traffic *traffic = &analysis->traffic[transport];
    if (only_sums) {
        write_sums(out, traffic);
    } else {
        write_traffic(out, traffic);
        write_ratio(out, ", \"Large Packet Ratio\": ", large_packet_ratio(traffic));
    }
    out_string(out, ", \"Size Distribution\": {");
    const struct traffic_sum *size;
    for (size_t i = 0; (size = traffic_sums_next_of(&analysis->sizes, transport)); i++) {
        out_string(out, i ? ", \"" : "\"");
        write_size_key(out, (int64_t)size->key.minor);
        out_string(out, "\": [");
        out_i64(out, size->traffic.packets);
        write_millions(out, ", ", size->traffic.ns);
        out_char(out, ']');
    }
    out_string(out, "}}");
}

static void write_transports(struct out *out, struct analysis *analysis, bool only_sums)
{
    out_string(out, ", \"Communication Bandwidth Info\": {");
    traffic_sums_rewind(&analysis->sizes);
    for (enum transport transport = 0; transport < TRANSPORT_LOCAL; transport++) {
        /* The vendor has no such entry, so its readers meet one only where UB carried something. */
        if (transport == TRANSPORT_UB && !analysis->traffic[transport].packets)
            continue;
        if (transport > 0)
            out_string(out, ", ");
        write_transport(out, analysis, transport, only_sums);
    }
    out_char(out, '}');
}

void write_operator_member(struct out *out, struct analysis *analysis)
{
    open_operator(out, analysis);
    out_string(out, "\"Communication Time Info\": {\"Start Timestamp(us)\": ");
    if (analysis->is_total)
        out_char(out, '0');
    else
        out_micros(out, analysis->start_ns);
    out_string(out, ", ");
    write_times(out, &analysis->times);
    write_transports(out, analysis, false);
    out_char(out, '}');
}

void write_step_total_member(struct out *out, struct analysis *total)
{
    out_string(out, "\"Total Op Info\": {\"Communication Time Info\": {");
    write_times(out, &total->times);
    write_transports(out, total, true);
    out_char(out, '}');
}

void write_pair_member(struct out *out, const struct traffic_sum *pair, const char *op_name)
{
    const char *link = link_name(pair->transport);
    out_char(out, '"');
    out_u64(out, pair->key.major);
    out_char(out, '-');
    out_u64(out, pair->key.minor);
    out_string(out, "\": {\"Transport Type\": ");
    if (link) {
        out_char(out, '"');
        out_string(out, link);
        out_string(out, "\", ");
    } else {
        out_string(out, "null, ");
    }
    write_traffic(out, &pair->traffic);
    if (op_name) {
        out_string(out, ", \"Op Name\": \"");
        out_json_escaped(out, op_name, strlen(op_name));
        out_char(out, '"');
    }
    out_char(out, '}');
}

void write_communication_json(struct out *out, struct analysis *analysis)
{
    begin_line(out);
    write_operator_member(out, analysis);
    end_line(out, analysis);
}

void write_matrix_json(struct out *out, struct analysis *analysis)
{
    begin_line(out);
    open_operator(out, analysis);
    traffic_sums_rewind(&analysis->pairs);
    const struct traffic_sum *pair;
    for (size_t i = 0; (pair = traffic_sums_next(&analysis->pairs)); i++) {
        if (i > 0)
            out_string(out, ", ");
        write_pair_member(out, pair, NULL);
    }
    out_char(out, '}');
    end_line(out, analysis);
}
