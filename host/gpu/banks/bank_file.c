/* A row gives one layout to the targets and instructions that its patterns match. Rows are kept as
 * they were read, and searched when a layout is wanted. */
#include "gpu/banks/bank_file.h"

#include "base/embed.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/sheet.h"
#include "base/text.h"
#include "gpu/banks/scope.h"
#include "gpu/isa/sequence.h"

EMBED(built_in_banks, "data/banks.csv");

enum { TARGET, INSTRUCTION, BANKS, GROUPS, EVIDENCE, CREDIT, ASSUMED_FOR, CYCLES };
enum { REQUIRED_COLUMNS = CREDIT + 1 };

static const char *const names[] = {"target", "instruction", "banks",  "groups", "evidence",
                                    "credit", "assumed_for", "cycles", NULL};
static const SheetColumns columns = {names, ",;\t"};

typedef struct BankRow {
    Scope scope;
    Layout layout;
    size_t line;
} BankRow;

typedef struct {
    Arena *arena;
    BankFile *file;
    Map earlier; /* this text's rows, by target and instruction */
    size_t rows;
    bool is_users;
} BankReader;

static bool read_layout(Arena *arena, const char *const *fields, Layout *layout, Error *error)
{
    if (!layout_parse_groups(arena, fields[GROUPS], layout, error)) {
        return FAIL_WITHIN(error, "groups");
    }
    if (layout->group_count > 0 &&
        (!text_to_whole(fields[BANKS], MOST_BANKS_IN_LAYOUT, &layout->banks) ||
         layout->banks < FEWEST_BANKS || layout->banks != power_of_two_at_least(layout->banks))) {
        return FAIL(error, EXIT_BAD_INPUT, "banks: '%.40s' is not a power of two from %d to %d",
                    fields[BANKS], FEWEST_BANKS, MOST_BANKS_IN_LAYOUT);
    }
    layout->cycles = 1;
    if (fields[CYCLES] != NULL && *fields[CYCLES] != '\0' &&
        (!text_to_whole(fields[CYCLES], LIMIT_GROUP_CYCLES, &layout->cycles) ||
         layout->cycles == 0)) {
        return FAIL(error, EXIT_BAD_INPUT, "cycles: '%.40s' is not a whole number from 1 to %d",
                    fields[CYCLES], LIMIT_GROUP_CYCLES);
    }
    const int evidence = text_choice(fields[EVIDENCE], evidence_names);
    if (evidence < 0 || evidence == EVIDENCE_NONE) {
        return FAIL(error, EXIT_BAD_INPUT, "evidence: '%.40s' is not one of %s", fields[EVIDENCE],
                    text_list(arena, evidence_names));
    }
    layout->evidence = (Evidence)evidence;
    layout->credit = text_one_line(arena, arena_string(arena, fields[CREDIT]));
    return true;
}

/* A row may override part of a list or a wildcard. But two rows of one file that give the same
 * target and instruction different layouts are a mistake. */
static bool check_repeat(BankReader *reader, const BankRow *row, Error *error)
{
    if (row->scope.targets.count > 1 || row->scope.instructions.count > 1) {
        return true;
    }
    Arena *arena = reader->arena;
    const char *key = arena_printf(arena, "%s on %s", row->scope.instructions.items[0],
                                   row->scope.targets.items[0]);
    BankRow *earlier = MAP_ITEM(arena, &reader->earlier, key, BankRow);
    if (earlier->line == 0) {
        *earlier = *row;
        return true;
    }
    const Layout before = layout_for_wave(&earlier->layout, MAX_WAVE_SIZE);
    const Layout now = layout_for_wave(&row->layout, MAX_WAVE_SIZE);
    return layout_equal(&before, &now) ||
           FAIL(error, EXIT_BAD_INPUT, "line %zu gives %s another layout; remove one of the two",
                earlier->line, key);
}

static bool read_row(void *context, const SheetRow *line, Error *error)
{
    BankReader *reader = context;
    Arena *arena = reader->arena;
    for (size_t column = 0; column < REQUIRED_COLUMNS; column++) {
        if (line->fields[column] == NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "the header has no column called %s", names[column]);
        }
    }
    if (++reader->rows > LIMIT_BANK_FILE_ROWS) {
        return FAIL(error, EXIT_BAD_INPUT, "more rows than the limit of %d", LIMIT_BANK_FILE_ROWS);
    }
    BankRow row = {.line = line->line, .layout.is_users = reader->is_users};
    if (!scope_parse(arena, line->fields[TARGET], line->fields[ASSUMED_FOR],
                     line->fields[INSTRUCTION], &row.scope, error) ||
        !read_layout(arena, line->fields, &row.layout, error) ||
        !check_repeat(reader, &row, error)) {
        return false;
    }
    LIST_PUSH(arena, &reader->file->layouts, row);
    return true;
}

bool bank_file_parse(Arena *arena, const char *text, BankFile *file, Error *error)
{
    BankReader reader = {.arena = arena, .file = file, .is_users = text != built_in_banks};
    SheetHeader header;
    if (!sheet_find_header(text, &columns, &header)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "this is no bank file, which is CSV with the columns target, instruction, "
                    "banks, groups, evidence and credit");
    }
    return sheet_read(&header, &columns, read_row, &reader, error) &&
           (reader.rows > 0 || FAIL(error, EXIT_BAD_INPUT, "there are no rows below the header"));
}

bool bank_file_load(Arena *arena, const char *path, BankFile *file, Error *error)
{
    *file = (BankFile){0};
    Bytes text;
    return cost_file_load(arena, &file->costs, error) &&
           bank_file_parse(arena, built_in_banks, file, error) &&
           (path == NULL || (input_read_text(arena, path, &text, error) &&
                             (bank_file_parse(arena, text.data, file, error) ||
                              FAIL_WITHIN(error, "%s", input_name(path)))));
}

Layout bank_file_find(const BankFile *file, const Machine *machine, const Instruction *instruction)
{
    const ScopeKey key = scope_key(&machine->target, instruction);
    Layout found = {.evidence = EVIDENCE_NONE, .credit = ""};
    ScopeMatch best = MATCH_NONE;
    for (size_t index = file->layouts.count; index-- > 0 && best != MATCH_NAMED;) {
        const BankRow *row = &file->layouts.items[index];
        const ScopeMatch match = scope_match(&row->scope, &key);
        if (match > best) {
            best = match;
            found = layout_for_wave(&row->layout, machine->wave_size);
        }
    }
    if (best == MATCH_ASSUMED) {
        found.evidence = MAX(found.evidence, EVIDENCE_ASSUMED);
    }
    found.costs = cost_file_find(&file->costs, machine, instruction);
    return found;
}

void bank_file_write_header(FILE *out)
{
    sheet_write_row(out, names, REQUIRED_COLUMNS);
}

void bank_file_write_row(FILE *out, const char *target, const char *mnemonic, const Layout *layout)
{
    SCRATCH_ARENA(arena);
    const char *const fields[REQUIRED_COLUMNS] = {target,
                                                  mnemonic,
                                                  arena_printf(&arena, "%u", layout->banks),
                                                  layout_groups_text(&arena, layout),
                                                  evidence_names[layout->evidence],
                                                  layout->credit};
    sheet_write_row(out, fields, REQUIRED_COLUMNS);
}
