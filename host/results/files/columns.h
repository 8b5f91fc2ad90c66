/* The columns of a results CSV, and where each lives in a Row or a Table.
 * docs/results-format.md describes them; a released column keeps its name and meaning. */
#ifndef DSBENCH_RESULTS_FILES_COLUMNS_H
#define DSBENCH_RESULTS_FILES_COLUMNS_H

#include "results/rows/results.h"

enum { FIRST_FORMAT_VERSION = 1, FORMAT_VERSION = 3 };

/* The struct that one line of the file fills. */
typedef struct {
    uint32_t format_version;
    const char *sequence;
    PatternKind pattern_kind; /* only for people: the stride and the pattern decide */
    Row row;
    Table table;
} CsvRecord;

typedef enum {
    KIND_TEXT,
    KIND_CHOICE,
    KIND_NUMBER, /* 0 is a value */
    KIND_COUNT,  /* 0 is written as an empty field */
    KIND_REAL    /* likewise */
} ColumnKind;

/* COLUMN(identifier, name, kind, member of CsvRecord, choices).
 * Those up to `seconds` are required. The last column is never empty and has few valid values, so
 * that a file which was cut short anywhere is noticed. */
#define RESULT_COLUMNS(COLUMN)                                                                     \
    COLUMN(VERSION, "format_version", KIND_NUMBER, format_version, NULL)                           \
    COLUMN(SOURCE, "source", KIND_CHOICE, table.source, source_names)                              \
    COLUMN(TARGET, "target", KIND_TEXT, table.target, NULL)                                        \
    COLUMN(LABEL, "label", KIND_TEXT, row.label, NULL)                                             \
    COLUMN(DIRECTION, "direction", KIND_CHOICE, row.axes.direction, direction_names)               \
    COLUMN(BITS, "bits", KIND_NUMBER, row.axes.bits, NULL)                                         \
    COLUMN(ALIGN, "align", KIND_NUMBER, row.axes.align, NULL)                                      \
    COLUMN(OFFSET, "offset", KIND_NUMBER, row.axes.offset, NULL)                                   \
    COLUMN(STATUS, "status", KIND_CHOICE, row.status, status_names)                                \
    COLUMN(SECONDS, "seconds", KIND_REAL, row.seconds.value, NULL)                                 \
    COLUMN(LOW, "seconds_low", KIND_REAL, row.seconds.low, NULL)                                   \
    COLUMN(HIGH, "seconds_high", KIND_REAL, row.seconds.high, NULL)                                \
    COLUMN(SAMPLES, "samples", KIND_COUNT, row.samples, NULL)                                      \
    COLUMN(FLAGS, "flags", KIND_TEXT, row.flags, NULL)                                             \
    COLUMN(NANOSECONDS, "ns_per_access", KIND_REAL, row.nanoseconds, NULL)                         \
    COLUMN(BANDWIDTH, "gb_per_s", KIND_REAL, row.gigabytes_per_second, NULL)                       \
    COLUMN(CYCLES, "cycles_per_access", KIND_REAL, row.cycles, NULL)                               \
    COLUMN(BYTES_PER_CLOCK, "bytes_per_clock", KIND_REAL, row.bytes_per_clock, NULL)               \
    COLUMN(PEAK_SHARE, "peak_share", KIND_REAL, row.peak_share, NULL)                              \
    COLUMN(CLOCK, "clock_mhz", KIND_REAL, row.clock_mhz, NULL)                                     \
    COLUMN(CLOCK_SOURCE, "clock_source", KIND_TEXT, row.clock_source, NULL)                        \
    COLUMN(SLOWDOWN, "slowdown", KIND_REAL, row.slowdown, NULL)                                    \
    COLUMN(SEQUENCE, "sequence", KIND_TEXT, sequence, NULL)                                        \
    COLUMN(STRIDE, "stride", KIND_NUMBER, row.axes.stride, NULL)                                   \
    COLUMN(PATTERN, "pattern", KIND_TEXT, row.axes.pattern, NULL)                                  \
    COLUMN(ADDRESSES, "addresses", KIND_TEXT, row.addresses, NULL)                                 \
    COLUMN(WAVES, "waves", KIND_COUNT, row.axes.waves, NULL)                                       \
    COLUMN(GROUPS, "groups", KIND_COUNT, row.groups, NULL)                                         \
    COLUMN(GROUP_SIZE, "group_size", KIND_COUNT, row.group_size, NULL)                             \
    COLUMN(LDS_BYTES, "lds_bytes", KIND_COUNT, row.lds_bytes, NULL)                                \
    COLUMN(ITERATIONS, "iterations", KIND_COUNT, row.iterations, NULL)                             \
    COLUMN(TABLE, "table", KIND_TEXT, table.name, NULL)                                            \
    COLUMN(DEVICE, "device", KIND_TEXT, table.device, NULL)                                        \
    COLUMN(TARGET_ID, "target_id", KIND_TEXT, table.target_id, NULL)                               \
    COLUMN(WAVE_SIZE, "wave_size", KIND_COUNT, table.wave_size, NULL)                              \
    COLUMN(MODE, "mode", KIND_CHOICE, table.mode, mode_names)                                      \
    COLUMN(UNITS, "units", KIND_COUNT, table.units, NULL)                                          \
    COLUMN(ACCESSES, "accesses", KIND_REAL, table.accesses, NULL)                                  \
    COLUMN(PLATFORM, "platform", KIND_TEXT, table.platform, NULL)                                  \
    COLUMN(RUNTIME, "runtime", KIND_TEXT, table.runtime, NULL)                                     \
    COLUMN(COMPILER, "compiler", KIND_TEXT, table.compiler, NULL)                                  \
    COLUMN(CODE_HASH, "code_hash", KIND_TEXT, table.code_hash, NULL)                               \
    COLUMN(SEED, "seed", KIND_TEXT, table.seed, NULL)                                              \
    COLUMN(DATE, "date", KIND_TEXT, table.date, NULL)                                              \
    COLUMN(RELEASE, "dsbench_version", KIND_TEXT, table.version, NULL)                             \
    COLUMN(OVERRIDES, "overrides", KIND_TEXT, table.overrides, NULL)                               \
    COLUMN(CREDIT, "credit", KIND_TEXT, table.credit, NULL)                                        \
    COLUMN(METRIC, "metric", KIND_CHOICE, row.axes.metric, metric_names)                           \
    COLUMN(LANES, "lanes", KIND_COUNT, row.axes.lanes, NULL)                                       \
    COLUMN(SUITE, "suite", KIND_TEXT, table.suite, NULL)                                           \
    COLUMN(VERDICT, "predicted_verdict", KIND_TEXT, row.prediction.verdict, NULL)                  \
    COLUMN(WAYS, "predicted_ways", KIND_COUNT, row.prediction.ways, NULL)                          \
    COLUMN(BANK_CYCLES, "predicted_cycles", KIND_COUNT, row.prediction.cycles, NULL)               \
    COLUMN(BASE_CYCLES, "predicted_base_cycles", KIND_COUNT, row.prediction.base_cycles, NULL)     \
    COLUMN(EVIDENCE, "predicted_evidence", KIND_TEXT, row.prediction.evidence, NULL)               \
    COLUMN(LDS_CYCLES, "predicted_lds_cycles", KIND_REAL, row.prediction.lds_cycles, NULL)         \
    COLUMN(LDS_EVIDENCE, "predicted_lds_evidence", KIND_TEXT, row.prediction.lds_evidence, NULL)   \
    COLUMN(PATTERN_KIND, "pattern_kind", KIND_CHOICE, pattern_kind, pattern_kind_names)

typedef enum {
#define COLUMN(identifier, ...) COLUMN_##identifier,
    RESULT_COLUMNS(COLUMN)
#undef COLUMN
        COLUMN_COUNT
} ColumnId;

#endif
