/* What can be asked of a row or a table, and table_finish, which every reader and the meter end
 * with. It sorts the rows by their axes, makes a cell of each run of equal ones, and works out what
 * is true of the whole table: its waves, its address pattern and each row's slowdown. */
#include "results/rows/results.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define NAME_CHARACTERS TEXT_DIGITS TEXT_LETTERS "_"

const char *const pattern_kind_names[] = {"dense", "shared", "unstated", "strided", "listed", NULL};
const char *const source_names[] = {"published", "measured", "simulated", "predicted", NULL};
const char *const status_names[] = {"ok", "noisy", "partial", "wrong-data", "unpriced", NULL};
const char *const flag_names[] = {
    FLAG_DRIFT,       FLAG_CLOCK_SAG,   FLAG_ABOVE_PEAK, FLAG_ONE_SIDED,
    FLAG_IMPLAUSIBLE, FLAG_EVENT_TIMED, FLAG_FEW_WAVES,  NULL};

Row row_blank(void)
{
    return (Row){.label = "",
                 .axes.pattern = "",
                 .flags = "",
                 .clock_source = "",
                 .addresses = "",
                 .prediction = {.verdict = "", .evidence = "", .lds_evidence = ""}};
}

Table table_blank(void)
{
    return (Table){.name = "",
                   .target = "",
                   .target_id = "",
                   .platform = "",
                   .device = "",
                   .credit = "",
                   .runtime = "",
                   .compiler = "",
                   .code_hash = "",
                   .seed = "",
                   .date = "",
                   .version = "",
                   .overrides = "",
                   .suite = ""};
}

bool results_have_target(const Results *results, const char *target)
{
    LIST_EACH (table, results) {
        if (text_equal((*table)->target, target)) {
            return true;
        }
    }
    return false;
}

bool source_is_modelled(Source source)
{
    return source == SOURCE_SIMULATED || source == SOURCE_PREDICTED;
}

bool table_is_instructions(const Table *table)
{
    return text_equal(table->suite, SUITE_INSTRUCTIONS);
}

bool row_is_wrong(const Row *row)
{
    return row != NULL && row->status == STATUS_WRONG_DATA;
}

bool row_has_flag(const Row *row, const char *flag)
{
    return strstr(row->flags, flag) != NULL;
}

bool row_is_plain(const Row *row)
{
    return row->sequence != NULL ? row->sequence->is_plain : row->axes.direction <= ACCESS_READ;
}

bool row_leads_with_cycles(const Row *row)
{
    return row->axes.metric == METRIC_LATENCY && row->cycles != 0 && row_has_time(row);
}

uint32_t table_wave_size(const Table *table)
{
    const uint32_t usual = target_generation(table->target) >= 10 ? 32 : MAX_WAVE_SIZE;
    return table->wave_size != 0 ? table->wave_size : usual;
}

uint32_t row_active_lanes(const Table *table, const Row *row)
{
    return row->axes.lanes != 0 ? row->axes.lanes : table_wave_size(table);
}

uint32_t row_start(const Row *row)
{
    return row->sequence != NULL ? row->sequence->start : 0;
}

uint32_t row_plain_offset(const Row *row)
{
    return offset_for_alignment(row->axes.align, row_dense_stride(row), row_start(row));
}

bool row_has_plain_offset(const Row *row)
{
    return row->axes.offset == row_plain_offset(row);
}

uint32_t row_dense_stride(const Row *row)
{
    return row->sequence != NULL ? row->sequence->dense_stride
                                 : power_of_two_at_least(row->axes.bits / 8);
}

bool row_is_dense(const Row *row)
{
    return *row->axes.pattern == '\0' && row->axes.stride == row_dense_stride(row);
}

bool row_is_shared(const Row *row)
{
    return *row->axes.pattern == '\0' && row->axes.stride == 0;
}

PatternKind row_pattern_kind(const Table *table, const Row *row)
{
    if (*row->axes.pattern != '\0') {
        return ADDRESSES_LISTED;
    }
    if (!row_is_dense(row)) {
        return row_is_shared(row) ? ADDRESSES_SHARED : ADDRESSES_STRIDED;
    }
    return table->source == SOURCE_PUBLISHED && !row->states_stride ? ADDRESSES_UNSTATED
                                                                    : ADDRESSES_DENSE;
}

bool row_has_stride(const Table *table, const Row *row)
{
    const PatternKind kind = row_pattern_kind(table, row);
    return kind != ADDRESSES_LISTED && kind != ADDRESSES_UNSTATED;
}

const char *row_pattern_name(Arena *arena, const Table *table, const Row *row)
{
    const PatternKind kind = row_pattern_kind(table, row);
    if (kind == ADDRESSES_STRIDED) {
        return arena_printf(arena, "stride %u", row->axes.stride);
    }
    return kind == ADDRESSES_LISTED ? row->axes.pattern : pattern_kind_names[kind];
}

/* A file's pattern is its name, "-h" and six digits of a hash. */
static bool ends_in_hash(const char *name)
{
    const char *hash = strrchr(name, '-');
    return hash != NULL && strlen(hash) == strlen("-h123456") && hash[1] == 'h' &&
           hash[2 + strspn(hash + 2, TEXT_DIGITS "abcdef")] == '\0';
}

/*   name = EXPRESSION {" " NAME "=" NUMBER}
 *
 * A bare word could also be a name that someone gave to a list of addresses, so it counts only if
 * it has values, names a lane or thread, has a bracket, or does not start with a letter. */
bool pattern_is_expression(const char *name)
{
    const char *at = name + strspn(name, NAME_CHARACTERS "()+-*/%<>=!&|^~?:.,");
    if (at == name || ends_in_hash(name)) {
        return false;
    }
    const bool computes = *at == ' ' || strstr(name, "lane") != NULL ||
                          strstr(name, "tid") != NULL || strstr(name, "threadIdx") != NULL ||
                          strchr(name, '(') != NULL || strchr(TEXT_LETTERS, *name) == NULL;
    while (*at == ' ') {
        const size_t length = strspn(at + 1, NAME_CHARACTERS);
        uint32_t value = 0;
        at += 1 + length;
        if (length == 0 || !text_skip_any_case(&at, "=") || !text_skip_number(&at, &value)) {
            return false;
        }
    }
    return computes && *at == '\0';
}

bool row_states_axis(const Table *table, const Row *row, Axis axis)
{
    switch (axis) {
    case AXIS_PATTERN:
        return *row->axes.pattern != '\0';
    case AXIS_STRIDE:
        return row_has_stride(table, row) &&
               (table->patterns_by_row || row_pattern_kind(table, row) != table->pattern);
    case AXIS_OFFSET:
        return !row_has_plain_offset(row) || (table->dense_is_ambiguous && row->axes.offset != 0);
    case AXIS_WAVES:
        return row->axes.waves != table->waves && row->axes.metric != METRIC_LATENCY;
    default:
        return axes_get(&row->axes, axis) != 0;
    }
}

double estimate_spread(Estimate estimate)
{
    if (estimate.value <= 0) {
        return INFINITY;
    }
    return fmax(estimate.value - estimate.low, estimate.high - estimate.value) / estimate.value;
}

void estimate_widen(Estimate *estimate, double spread)
{
    const double value = estimate->value;
    estimate->low = fmax(fmin(estimate->low, value * (1 - spread)), value / 1000);
    estimate->high = fmin(fmax(estimate->high, value * (1 + spread)), value * 1000);
}

Estimate estimate_from_print(double value, const char *printed)
{
    const char *point = strpbrk(printed, ".,");
    const char *exponent = strpbrk(printed, "eE");
    const double decimals = (point != NULL ? (double)strspn(point + 1, TEXT_DIGITS) : 0) -
                            (exponent != NULL ? strtod(exponent + 1, NULL) : 0);
    const double half = 0.5 * pow(10, -fmax(decimals, 1));
    return (Estimate){value, value - half, value + half};
}

static const char *sequence_text(const Row *row)
{
    return row->sequence != NULL ? row->sequence->text : "";
}

static int by_identity(const Row *left, const Row *right)
{
    int order = axes_compare(&left->axes, &right->axes);
    order = order != 0 ? order : strcmp(left->label, right->label);
    return order != 0 ? order : strcmp(sequence_text(left), sequence_text(right));
}

typedef struct {
    Row *row;
    size_t position; /* in the table, so that the first of two equal rows is the one kept */
} NumberedRow;

static int by_identity_then_position(const void *left_item, const void *right_item)
{
    const NumberedRow *left = left_item;
    const NumberedRow *right = right_item;
    const int order = by_identity(left->row, right->row);
    return order != 0 ? order : ORDER(left->position, right->position);
}

/* Where the map keeps the dense row that differs from this one only in its addresses. */
static void **dense_slot(Arena *arena, Map *dense_rows, const Row *row)
{
    SCRATCH_ARENA(scratch);
    const char *others = axes_key(&scratch, &row->axes, ADDRESS_AXES | AXIS_BIT(AXIS_ALIGN));
    void **slot = map_slot(arena, dense_rows, text_join(&scratch, others, " ", row->label));
    return slot;
}

static void work_out_slowdowns(Table *table)
{
    if (!table->patterns_by_row) {
        return;
    }
    SCRATCH_ARENA(scratch);
    Map dense_rows = {0};
    bool any_other = false;
    LIST_EACH (row, &table->rows) {
        any_other |= !row_is_dense(*row);
        if (row_is_dense(*row)) {
            *dense_slot(&scratch, &dense_rows, *row) = *row;
        }
    }
    LIST_EACH (row, &table->rows) {
        const Row *dense = *dense_slot(&scratch, &dense_rows, *row);
        if (any_other && row_has_time(*row) && row_has_time(dense)) {
            (*row)->slowdown = (*row)->seconds.value / dense->seconds.value;
        }
    }
}

/* A sequence with gaps is dense at a shorter stride than others that move as many bits. The cells
 * are sorted, so those of one width and direction lie together. */
static bool dense_is_ambiguous(const Table *table)
{
    const Row *last = NULL;
    bool has_dense = false;
    bool differ = false;
    LIST_EACH (cell, &table->cells) {
        EACH (row, cell->rows, cell->count) {
            has_dense |= row_pattern_kind(table, *row) == ADDRESSES_DENSE;
            differ |= last != NULL && last->axes.bits == (*row)->axes.bits &&
                      last->axes.direction == (*row)->axes.direction &&
                      row_dense_stride(last) != row_dense_stride(*row);
            last = *row;
        }
    }
    return has_dense && differ;
}

/* Sets the table's pattern, or finds that its rows must name their own. */
static void settle_pattern(Table *table)
{
    table->dense_is_ambiguous = dense_is_ambiguous(table);
    table->patterns_by_row = table->dense_is_ambiguous;
    LIST_EACH (row, &table->rows) {
        const PatternKind kind = row_pattern_kind(table, *row);
        table->pattern = row == table->rows.items ? kind : table->pattern;
        table->patterns_by_row |= kind != table->pattern || kind >= ADDRESSES_STRIDED;
    }
}

static void drop_null_rows(Table *table)
{
    size_t kept = 0;
    LIST_EACH (row, &table->rows) {
        if (*row != NULL) {
            table->rows.items[kept++] = *row;
        }
    }
    table->rows.count = kept;
}

bool table_finish(Arena *arena, Table *table, size_t *repeats, Error *error)
{
    const size_t count = table->rows.count;
    NumberedRow *sorted = NEW(arena, NumberedRow, count);
    for (size_t position = 0; position < count; position++) {
        sorted[position] = (NumberedRow){table->rows.items[position], position};
        if (table->source == SOURCE_PREDICTED) {
            /* A paste or a spreadsheet may have lost the interval. */
            estimate_widen(&sorted[position].row->seconds, LEAST_PREDICTED_SPREAD);
        }
    }
    list_sort(sorted, count, sizeof *sorted, by_identity_then_position);

    /* The rows of all cells lie in one array, in which `next` is the next free place. */
    const Row **next = NEW(arena, const Row *, count);
    const Row *previous = NULL;
    EACH (item, sorted, count) {
        const Row *row = item->row;
        if (previous != NULL && by_identity(previous, row) == 0) {
            if (previous->seconds.value != row->seconds.value || previous->status != row->status) {
                return FAIL(error, EXIT_BAD_INPUT,
                            "line %zu: conflicting duplicate: line %zu has another result for %s "
                            "aligned by %u; delete one, or make them separate tables",
                            row->line, previous->line, row->label, row->axes.align);
            }
            table->rows.items[item->position] = NULL;
            ++*repeats;
            continue;
        }
        if (previous == NULL || axes_compare(&previous->axes, &row->axes) != 0) {
            LIST_PUSH(arena, &table->cells, (Cell){table, &row->axes, next, 0});
        }
        table->waves = previous == NULL || row->axes.waves == table->waves ? row->axes.waves : 0;
        table->cells.items[table->cells.count - 1].count++;
        *next++ = row;
        previous = row;
    }
    drop_null_rows(table);
    settle_pattern(table);
    work_out_slowdowns(table);
    return true;
}

static int label_against_row(const void *label, const void *row)
{
    return strcmp(label, (*(const Row *const *)row)->label);
}

const Row *cell_find_label(const Cell *cell, const char *label)
{
    const Row *const *found =
        bsearch(label, cell->rows, cell->count, sizeof(const Row *), label_against_row);
    return found != NULL ? *found : NULL;
}
