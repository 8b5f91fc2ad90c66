/* Results in memory: tables of rows, grouped into cells. */
#ifndef DSBENCH_RESULTS_ROWS_RESULTS_H
#define DSBENCH_RESULTS_ROWS_RESULTS_H

#include "gpu/isa/sequence.h"
#include "gpu/isa/target.h"
#include "results/rows/axes.h"

/* `seconds` is the time for this many accesses on one CU or WGP, where an access is one wave
 * running the sequence once. It makes `seconds` equal cycles at 2 GHz. */
#define ACCESSES_PER_ROW 2e9

typedef enum { SOURCE_PUBLISHED, SOURCE_MEASURED, SOURCE_SIMULATED, SOURCE_PREDICTED } Source;
typedef enum {
    STATUS_OK,
    STATUS_NOISY,
    STATUS_PARTIAL,
    STATUS_WRONG_DATA,
    STATUS_UNPRICED /* a predicted row for which the model has no figure */
} Status;
extern const char *const source_names[];
extern const char *const status_names[];

/* A run's name holds its date, in UTC, in a form that spreadsheets leave alone. */
#define RUN_NAME_FORMAT "run-%Y%m%dT%H%M%SZ"
#define DATE_FORMAT "%Y-%m-%dT%H:%M:%SZ"

/* With fewer, not even the whole range is a 95% interval for the median. */
enum { FEWEST_SAMPLES_FOR_INTERVAL = 6 };

/* A prediction's interval reaches at least this share of its value either way. */
#define LEAST_PREDICTED_SPREAD 0.2

#define CLOCK_COUNTER "counter"
#define CLOCK_NOMINAL "nominal"

#define SIMULATOR_PLATFORM "dsbench simulator"
#define MODEL_PLATFORM "dsbench cost model"

#define FLAG_DRIFT "drift"
#define FLAG_CLOCK_SAG "clock-sag"
#define FLAG_ABOVE_PEAK "above-peak"
#define FLAG_ONE_SIDED "one-sided"
#define FLAG_IMPLAUSIBLE "implausible"
#define FLAG_EVENT_TIMED "event-timed"
#define FLAG_FEW_WAVES "few-waves"
extern const char *const flag_names[];

/* Goes with a share of a WGP's peak. Measured by j0nsh1n/rdna4-study. */
#define WGP_PEAK_REMARK "An RX 9070 XT reaches only half of a WGP's peak."

/* The suite of `run --instructions`. */
#define SUITE_INSTRUCTIONS "instructions"

typedef enum {
    ADDRESSES_DENSE,
    ADDRESSES_SHARED,
    ADDRESSES_UNSTATED, /* a published row that does not say; its Axes hold the dense stride */
    ADDRESSES_STRIDED,
    ADDRESSES_LISTED /* from a file or an expression */
} PatternKind;
extern const char *const pattern_kind_names[];

typedef struct {
    double value;
    double low;
    double high;
} Estimate;

/* What the models say of a row's case. There is none if the verdict is empty. */
typedef struct {
    const char *verdict;
    uint32_t ways;
    uint32_t cycles; /* of the banks, with the conflicts, for one access */
    uint32_t base_cycles;
    const char *evidence;
    double lds_cycles; /* the cost model's figure for the row's cycles */
    const char *lds_evidence;
} RowPrediction;

/* A number that is not known is 0, and a text is empty. */
typedef struct Row {
    const char *label;
    const Sequence *sequence; /* NULL if the label is not a sequence */
    Axes axes;
    Status status;
    Estimate seconds;
    const char *flags; /* FLAG_ words, separated by spaces */
    uint32_t samples;
    double slowdown; /* against the same row with the dense pattern */
    double nanoseconds;
    double gigabytes_per_second;
    double cycles;
    double bytes_per_clock;
    double peak_share;
    double clock_mhz;
    const char *clock_source;
    uint32_t groups;
    uint32_t group_size;
    uint32_t lds_bytes;
    uint32_t iterations;
    const char *addresses; /* of a listed pattern: one for each lane, or "-" if it is off */
    RowPrediction prediction;
    bool states_stride; /* its file gave one; a published row need not */
    size_t line;        /* in the file that it was read from */
} Row;

typedef struct Table Table;

typedef struct {
    const Table *table;
    const Axes *axes;
    const Row *const *rows;
    size_t count;
} Cell;

/* One run, or one device's part of a published table. Times of two tables are never divided. */
struct Table {
    const char *name;
    Source source;
    const char *target;
    const char *target_id;
    const char *platform;
    const char *device;
    const char *credit;
    uint32_t wave_size;
    Mode mode;
    uint32_t units;
    double accesses;
    const char *runtime;
    const char *compiler;
    const char *code_hash;
    const char *seed;
    const char *date;
    const char *version;
    const char *overrides;
    const char *suite; /* empty, or SUITE_INSTRUCTIONS */
    LIST(Row *) rows;
    /* table_finish works these out. */
    LIST(Cell) cells;
    uint32_t waves;          /* 0 unless every row has the same */
    PatternKind pattern;     /* of every row, unless `patterns_by_row` */
    bool patterns_by_row;    /* no one word fits them all, so each row names its own */
    bool dense_is_ambiguous; /* rivals differ in their dense stride, so rows give it as a number */
};

typedef LIST(Table *) Results;

Row row_blank(void);
Table table_blank(void);

bool results_have_target(const Results *results, const char *target);

/* Simulated or predicted: no GPU ran it, and each printed row says so. */
bool source_is_modelled(Source source);

bool table_is_instructions(const Table *table);

static inline bool row_has_time(const Row *row)
{
    return row != NULL && row->seconds.value > 0;
}

/* False for NULL. */
bool row_is_wrong(const Row *row);

bool row_has_flag(const Row *row, const char *flag);

/* A plausible time, with enough samples behind it for an interval. */
static inline bool row_is_comparable(const Row *row)
{
    return row_has_time(row) && !row_has_flag(row, FLAG_IMPLAUSIBLE) &&
           (row->status != STATUS_PARTIAL || row->samples >= FEWEST_SAMPLES_FOR_INTERVAL);
}

/* Only ordinary reads, or only ordinary writes. */
bool row_is_plain(const Row *row);

/* A latency is printed in cycles, where they are known. */
bool row_leads_with_cycles(const Row *row);

/* The target's usual one, if the table does not say. */
uint32_t table_wave_size(const Table *table);
uint32_t row_active_lanes(const Table *table, const Row *row);

/* Bytes from the lane's address to the first that is accessed. `align` is the alignment of that. */
uint32_t row_start(const Row *row);

/* The offset that "aligned by N" means if no other is given, and whether the row has it. */
uint32_t row_plain_offset(const Row *row);
bool row_has_plain_offset(const Row *row);

uint32_t row_dense_stride(const Row *row);
bool row_is_dense(const Row *row);

/* Every lane has the same address. */
bool row_is_shared(const Row *row);

PatternKind row_pattern_kind(const Table *table, const Row *row);

/* False for listed and unstated addresses. */
bool row_has_stride(const Table *table, const Row *row);

/* "shared", "dense", "stride 32", the name of a list of addresses, or "unstated". */
const char *row_pattern_name(Arena *arena, const Table *table, const Row *row);

/* Whether a pattern's name is an expression and the values of its names, as in
 * "lane*(128+pad) pad=16". Such a name holds no quote or brace. */
bool pattern_is_expression(const char *name);

/* Whether the words for a row must give its value on this axis. They need not where the table's
 * header or the other axes imply it. */
bool row_states_axis(const Table *table, const Row *row, Axis axis);

/* The farther end of the interval, as a fraction of the value. */
double estimate_spread(Estimate estimate);

/* Makes the interval reach at least this share of the value either way. */
void estimate_widen(Estimate *estimate, double spread);

/* A time known only as printed: half a unit of its last digit either way, and 0.05 at most. */
Estimate estimate_from_print(double value, const char *printed);

/* Groups the rows into cells and works out slowdowns. A row that repeats another is dropped and
 * counted; one that contradicts another is an error. */
bool table_finish(Arena *arena, Table *table, size_t *repeats, Error *error);

/* NULL if the cell has no such row. */
const Row *cell_find_label(const Cell *cell, const char *label);

#endif
