/* The links that leave a device. */
#include "common/metrics/define.h"

/* clang-format off */

/* Each PCIe quantity has a minimum, a maximum and a mean. */
#define PCIE_VALUES(name, unit) name "_min(" unit ")", name "_max(" unit ")", name "_mean(" unit ")"
#define PCIE_COLUMNS(name) ", " name "Min NUMERIC, " name "Max NUMERIC, " name "Avg NUMERIC"
#define PCIE_SCALED(name, factor) ", " name "_min * " factor ", " name "_max * " factor ", " name "_mean * " factor
#define PCIE_RATES(name) PCIE_SCALED(name, "1000000")
#define PCIE_ROW(place, label, name, factor) \
    "SELECT device, " #place " AS place, '" label "' AS label, avg(" name "_min) * " factor " AS low," \
    " avg(" name "_max) * " factor " AS high, avg(" name "_mean) * " factor " AS mean FROM chosen GROUP BY device"
#define PCIE_RATE_ROW(place, label, name) PCIE_ROW(place, label "_avg(MB/s)", name, "1e6 / 1048576")
#define PCIE_TRACK(kind) \
    {.name = "PCIe_" kind, .when = "busy", \
     SERIES({.name = "Tx", .value = "tx_" kind "_mean", .scale = 1e6 / MEBIBYTE}, \
            {.name = "Rx", .value = "rx_" kind "_mean", .scale = 1e6 / MEBIBYTE})}

/* `prefix` stands before a die's number or name. */
#define SIO_TRACK(channel, prefix) {.name = (channel), .merged = true, SERIES(SHOW(prefix "{die}", channel))}
#define SIO_TRACKS(d, prefix) \
    SIO_TRACK("req_" d, prefix), SIO_TRACK("rsp_" d, prefix), SIO_TRACK("snp_" d, prefix), SIO_TRACK("dat_" d, prefix)
#define SIO_METRIC(metric_name, prefix) \
    { \
        .name = (metric_name), \
        VALUES("die", "req_rx(MB/s)", "rsp_rx(MB/s)", "snp_rx(MB/s)", "dat_rx(MB/s)", \
               "req_tx(MB/s)", "rsp_tx(MB/s)", "snp_tx(MB/s)", "dat_tx(MB/s)"), \
        .process = "SIO", \
        TRACKS(SIO_TRACKS("rx", prefix), SIO_TRACKS("tx", prefix)), \
        TABLES({ \
            .name = "SIO", \
            .columns = "deviceId NUMERIC, name NUMERIC, timestampNs NUMERIC, " \
                       "rxReq NUMERIC, rxRsp NUMERIC, rxSnp NUMERIC, rxDat NUMERIC, " \
                       "txReq NUMERIC, txRsp NUMERIC, txSnp NUMERIC, txDat NUMERIC", \
            .select = "SELECT device, '" prefix "' || die, start_ns," \
                      "  req_rx * 1048576, rsp_rx * 1048576, snp_rx * 1048576, dat_rx * 1048576," \
                      "  req_tx * 1048576, rsp_tx * 1048576, snp_tx * 1048576, dat_tx * 1048576 FROM samples", \
        }), \
    }

#define DIE_PCIE_TRACK(track_name, value) {.name = (track_name), .thread = "100010", SERIES(SHOW("U-Die{die}", value))}

#define CHIP_LINK_TRACK(track_name, value, tid, id_name) \
    {.name = (track_name), .thread = (tid), SERIES(SHOW(track_name, value), SHOW(id_name, "link"))}

/* `d` is a direction, "rx" or "tx", and `D` the same with a capital. */
#define PORT_VALUES(d) \
    d "_packet_rate(1/s)", d "_byte_rate(B/s)", d "_packets", d "_bytes", d "_errors", d "_dropped"
#define PORT_FIELDS(d) \
    d "_packet_rate, " d "_byte_rate, " d "_packets, " d "_bytes, " d "_errors, " d "_dropped, "
#define PORT_COLUMNS(d) \
    d "PacketRate NUMERIC, " d "ByteRate NUMERIC, " d "Packets INTEGER, " d "Bytes INTEGER, " \
    d "Errors INTEGER, " d "Dropped INTEGER, "
#define PORT_TRACK(d, D) \
    {.name = "Port {function}/" D, .when = "bandwidth", \
     SERIES({.name = D " Bandwidth Efficiency", .value = d "_byte_rate", .per = "bandwidth", \
             .scale = 8 / MEBIBYTE, .decimals = 3}, \
            SHOW(D " Packets", d "_packet_rate"), \
            {.name = D " Error Rate", .value = d "_errors", .per = d "_packets"}, \
            {.name = D " Dropped Rate", .value = d "_dropped", .per = d "_packets"})}
#define PORT_HEADINGS(d, D) \
    D " Bandwidth efficiency(%)," d "Packet/s," d "Error rate(%)," d "Dropped rate(%),"
/* An interval in which a running total was reset adds nothing to it. */
#define INCREASE(total) ", max(later." total " - earlier." total ", 0) AS " total
#define PORT_INCREASES(d) INCREASE(d "_packets") INCREASE(d "_bytes") INCREASE(d "_errors") INCREASE(d "_dropped")
/* SQLite 3.24 has no window functions. The search is short, because the ports take turns. */
#define PREVIOUS_OF_PORT \
    "(SELECT n FROM all_samples WHERE n < later.n AND device IS later.device AND function IS later.function" \
    " ORDER BY n DESC LIMIT 1)"
#define FIRST_BANDWIDTH "max(first_bandwidth)"
#define PORT_SECONDS "(max(start_ns) - min(start_ns)) / 1e9"
#define PORT_RATES(d) \
    "rounded(ratio(total(" d "_bytes) * 800, " PORT_SECONDS " * " FIRST_BANDWIDTH " * 1048576), 3), " \
    "rounded(ratio(total(" d "_packets), " PORT_SECONDS "), 3), " \
    "rounded(ratio(total(" d "_errors) * 100, total(" d "_packets)), 3), " \
    "rounded(ratio(total(" d "_dropped) * 100, total(" d "_packets)), 3), "
#define PORT_METRIC(metric_name, process_name, table_name) \
    { \
        .name = (metric_name), \
        VALUES("bandwidth(Mbit/s)", PORT_VALUES("rx"), PORT_VALUES("tx"), "function"), \
        .process = (process_name), \
        TRACKS(PORT_TRACK("rx", "Rx"), PORT_TRACK("tx", "Tx")), \
        SUMMARIES({ \
            .name = (metric_name), .about = "load and errors of each " process_name " function", \
            .remedy = "collect with --sys-io-profiling=on", \
            .columns = "Device_id,Timestamp(us),Bandwidth(MB/s)," \
                       PORT_HEADINGS("rx", "Rx") PORT_HEADINGS("tx", "Tx") "funcId", \
            .select = "SELECT device, instant(min(start_ns)), " FIRST_BANDWIDTH ", " \
                      PORT_RATES("rx") PORT_RATES("tx") "function FROM (" \
                      "  SELECT later.device AS device, later.function AS function, later.start_ns AS start_ns," \
                      "    CASE WHEN earlier.n IS NULL THEN later.bandwidth END AS first_bandwidth" \
                      PORT_INCREASES("rx") PORT_INCREASES("tx") \
                      "  FROM all_samples AS later LEFT JOIN all_samples AS earlier ON earlier.n = " PREVIOUS_OF_PORT ") " \
                      "GROUP BY device, function ORDER BY device, function", \
        }), \
        TABLES({ \
            .name = (table_name), \
            .columns = "deviceId INTEGER, timestampNs INTEGER, bandwidth INTEGER, " \
                       PORT_COLUMNS("rx") PORT_COLUMNS("tx") "funcId INTEGER", \
            .select = "SELECT device, start_ns, " BYTES("bandwidth") ", " PORT_FIELDS("rx") PORT_FIELDS("tx") \
                      "function FROM samples", \
        }), \
    }

#define WITH_RATE(bytes) bytes ", ratio(" bytes " * 1e9, interval)"

const struct metric link_metrics[] = {
    {
        .name = "pcie",
        VALUES("busy", "cumulative",
               PCIE_VALUES("tx_post", "B/us"), PCIE_VALUES("tx_nonpost", "B/us"), PCIE_VALUES("tx_cpl", "B/us"),
               PCIE_VALUES("tx_latency", "ns"),
               PCIE_VALUES("rx_post", "B/us"), PCIE_VALUES("rx_nonpost", "B/us"), PCIE_VALUES("rx_cpl", "B/us")),
        .process = "PCIe",
        TRACKS(PCIE_TRACK("post"), PCIE_TRACK("nonpost"), PCIE_TRACK("cpl"),
               {.name = "PCIe_nonpost_latency", .when = "busy",
                SERIES({.name = "Tx", .value = "tx_latency_mean", .scale = 1e-3, .decimals = 3}, {.name = "Rx"})}),
        SUMMARIES({
            .name = "pcie", .about = "PCIe bandwidth and latency",
            .remedy = COLLECT_INTERCONNECTION,
            .columns = "Device_id,Mode,Min,Max,Avg",
            .select = "WITH chosen AS (SELECT * FROM all_samples WHERE CASE WHEN cumulative"
                      "  THEN n IN (SELECT max(n) FROM all_samples GROUP BY device) ELSE busy END) "
                      "SELECT device, label, rounded(low, 3), rounded(high, 3), rounded(mean, 3) FROM ("
                      PCIE_RATE_ROW(1, "Tx_p", "tx_post") " UNION ALL "
                      PCIE_RATE_ROW(2, "Tx_np", "tx_nonpost") " UNION ALL "
                      PCIE_RATE_ROW(3, "Tx_cpl", "tx_cpl") " UNION ALL "
                      PCIE_ROW(4, "Tx_latency_avg(us)", "tx_latency", "1e-3") " UNION ALL "
                      PCIE_RATE_ROW(5, "Rx_p", "rx_post") " UNION ALL "
                      PCIE_RATE_ROW(6, "Rx_np", "rx_nonpost") " UNION ALL "
                      PCIE_RATE_ROW(7, "Rx_cpl", "rx_cpl") ") ORDER BY device, place",
        }),
        TABLES({
            .name = "PCIE",
            .columns = "deviceId INTEGER, timestampNs INTEGER"
                       PCIE_COLUMNS("txPost") PCIE_COLUMNS("txNonpost") PCIE_COLUMNS("txCpl")
                       PCIE_COLUMNS("txNonpostLatency")
                       PCIE_COLUMNS("rxPost") PCIE_COLUMNS("rxNonpost") PCIE_COLUMNS("rxCpl"),
            .select = "SELECT device, start_ns"
                      PCIE_RATES("tx_post") PCIE_RATES("tx_nonpost") PCIE_RATES("tx_cpl")
                      PCIE_SCALED("tx_latency", "1")
                      PCIE_RATES("rx_post") PCIE_RATES("rx_nonpost") PCIE_RATES("rx_cpl")
                      " FROM samples WHERE busy",
        }),
    },
    {
        .name = "hccs",
        VALUES("tx(MB/s)", "rx(MB/s)"),
        .process = "HCCS",
        TRACKS(COUNTER("Tx", "Tx(MB/s)", "tx"), COUNTER("Rx", "Rx(MB/s)", "rx")),
        SUMMARIES({
            .name = "hccs", .about = "HCCS bandwidth",
            .remedy = COLLECT_INTERCONNECTION,
            .columns = "Device_id,Mode,Max,Min,Average",
            .select = "SELECT device, 'Tx (MB/s)', max(tx), min(tx), rounded(avg(tx), 3)"
                      "  FROM all_samples GROUP BY device UNION ALL "
                      "SELECT device, 'Rx (MB/s)', max(rx), min(rx), rounded(avg(rx), 3)"
                      "  FROM all_samples GROUP BY device "
                      "ORDER BY 1, 2 DESC",
        }),
        TABLES({
            .name = "HCCS",
            .columns = "deviceId INTEGER, timestampNs INTEGER, txThroughput NUMERIC, rxThroughput NUMERIC",
            .select = "SELECT device, start_ns, " BYTES("tx") ", " BYTES("rx") " FROM samples",
        }),
    },
    SIO_METRIC("sio", "die "),
    SIO_METRIC("die_sio", ""),
    {
        .name = "chip_pa_link",
        VALUES("link", "rx", "tx"),
        .process = "Stars Chip Trans",
        TRACKS(CHIP_LINK_TRACK("PA Link Rx", "rx", "111111", "PA Link ID"),
               CHIP_LINK_TRACK("PA Link Tx", "tx", "111111", "PA Link ID")),
    },
    {
        .name = "chip_pcie",
        VALUES("link", "write", "read"),
        .process = "Stars Chip Trans",
        TRACKS(CHIP_LINK_TRACK("PCIE Write Bandwidth", "write", "100010", "PCIE ID"),
               CHIP_LINK_TRACK("PCIE Read Bandwidth", "read", "100010", "PCIE ID")),
    },
    {
        .name = "die_pcie",
        VALUES("die", "write", "read"),
        .process = "Stars Chip Trans",
        TRACKS(DIE_PCIE_TRACK("PCIE Write Bandwidth", "write"), DIE_PCIE_TRACK("PCIE Read Bandwidth", "read")),
    },
    PORT_METRIC("nic", "NIC", "NIC"),
    PORT_METRIC("roce", "RoCE", "ROCE"),
    {
        .name = "netdev_stats",
        VALUES("interval(ns)", "mac_tx_pfc", "mac_rx_pfc", "mac_tx(B)", "mac_rx(B)", "mac_tx_bad(B)",
               "mac_rx_bad(B)", "roce_tx", "roce_rx", "roce_tx_errors", "roce_rx_errors", "roce_tx_cnp",
               "roce_rx_cnp", "roce_retries", "nic_tx(B)", "nic_rx(B)"),
        TABLES({
            .name = "NETDEV_STATS",
            .columns = "deviceId INTEGER, timestampNs INTEGER, macTxPfcPkt INTEGER, macRxPfcPkt INTEGER, "
                       "macTxByte INTEGER, macTxBandwidth NUMERIC, macRxByte INTEGER, macRxBandwidth NUMERIC, "
                       "macTxBadByte INTEGER, macRxBadByte INTEGER, roceTxPkt INTEGER, roceRxPkt INTEGER, "
                       "roceTxErrPkt INTEGER, roceRxErrPkt INTEGER, roceTxCnpPkt INTEGER, roceRxCnpPkt INTEGER, "
                       "roceNewPktRty INTEGER, "
                       "nicTxByte INTEGER, nicTxBandwidth NUMERIC, nicRxByte INTEGER, nicRxBandwidth NUMERIC",
            .select = "SELECT device, start_ns, mac_tx_pfc, mac_rx_pfc, "
                      WITH_RATE("mac_tx") ", " WITH_RATE("mac_rx") ", mac_tx_bad, mac_rx_bad,"
                      "  roce_tx, roce_rx, roce_tx_errors, roce_rx_errors, roce_tx_cnp, roce_rx_cnp, roce_retries, "
                      WITH_RATE("nic_tx") ", " WITH_RATE("nic_rx") " FROM samples",
        }),
    },
    {
        .name = "ub",
        VALUES("port", "rx(MB/s)", "tx(MB/s)"),
        .process = "Ub",
        TRACKS({.name = "UB Port{port:3}", SERIES(SHOW("bandwidth_rx(MB/s)", "rx"), SHOW("bandwidth_tx(MB/s)", "tx"))}),
        SUMMARIES({
            .name = "ub", .about = "bandwidth of the UB ports, over time",
            .remedy = COLLECT_INTERCONNECTION,
            .columns = "Device_id,PortId,TimeStamp,UBRxPortBandWidth(MB/s),UBTxPortBandWidth(MB/s)",
            .select = "SELECT device, port, instant(start_ns), rx, tx FROM all_samples ORDER BY device, n",
        }),
        TABLES({
            .name = "UB",
            .columns = "deviceId NUMERIC, portId NUMERIC, timestampNs NUMERIC, rxUdmaBind NUMERIC, txUdmaBind NUMERIC",
            .select = "SELECT device, port, start_ns, rx, tx FROM samples",
        }),
    },
    {
        .name = "ccu_channel",
        VALUES("channel", "max(MB/s)", "min(MB/s)", "mean(MB/s)"),
        SUMMARIES({
            .name = "ccu_channel", .about = "bandwidth of the CCU's channels, over time",
            .remedy = COLLECT_CCU,
            .columns = "Device_id,Channel Id,Timestamp(us),Max Bandwidth(MB/s),Min Bandwidth(MB/s),"
                       "Avg Bandwidth(MB/s)",
            .select = "SELECT device, channel, instant(start_ns), rounded(max, 3), rounded(min, 3), rounded(mean, 3) "
                      "FROM all_samples ORDER BY device, n",
        }),
    },
    {0},
};
/* clang-format on */
