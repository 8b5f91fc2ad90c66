/* A row gives one layout to the targets and instructions that its patterns match. Rows are kept as
 * they were read, and searched when a layout is wanted: a row that names the target beats one that
 * is only assumed for it, and among equals the later one wins. */
#include "banks/layout.h"

#include "base/embed.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/sheet.h"
#include "base/text.h"
#include "isa/sequence.h"

#include <fnmatch.h>
#include <string.h>

EMBED(built_in_banks, "data/banks.csv");

enum { TARGET, INSTRUCTION, BANKS, GROUPS, EVIDENCE, CREDIT, ASSUMED_FOR, CYCLES };
enum { REQUIRED_COLUMNS = CREDIT + 1 };

static const char *const names[] = {"target", "instruction", "banks",  "groups", "evidence",
                                    "credit", "assumed_for", "cycles", NULL};
static const SheetColumns columns = {names, ",;\t"};

/* Every instruction that reaches the banks is of one kind; see kind_of. */
static const char *const kinds[] = {"read-32",   "read-64",   "read-96",   "read-128",  "read2-32",
                                    "read2-64",  "write-32",  "write-64",  "write-96",  "write-128",
                                    "write2-32", "write2-64", "atomic-32", "atomic-64", NULL};

/* Names may hold the shell's wildcards. */
typedef struct BankRow {
    Strings targets;
    Strings assumed_for;
    Strings instructions;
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

/* Checks a name, and gives it the spelling that lookups use. */
typedef bool NameReader(Arena *arena, const char **name, Error *error);

static bool has_wildcard(const char *name)
{
    return strpbrk(name, "*?") != NULL;
}

static bool read_target(Arena *arena, const char **name, Error *error)
{
    *name = target_processor(arena, *name);
    return has_wildcard(*name) || target_generation(*name) != 0 ||
           FAIL(error, EXIT_BAD_INPUT, "'%.40s' is not a target such as gfx942", *name);
}

/* The signed and d16 forms use the banks as the plain ones do, and share their rows. */
static const char *base_name(const Instruction *instruction)
{
    return operation_name(operation_base_form(instruction->operation));
}

static bool matches_an_operation(const char *pattern)
{
    LIST_EACH (operation, &listed_operations) {
        if (fnmatch(pattern, operation_name(operation), 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_instruction(Arena *arena, const char **name, Error *error)
{
    const int kind = text_choice(*name, kinds);
    if (kind >= 0 || (has_wildcard(*name) && matches_an_operation(*name))) {
        *name = kind >= 0 ? kinds[kind] : *name;
        return true;
    }
    const Sequence *sequence = sequence_parse_exact(arena, *name, error);
    if (sequence == NULL || sequence->count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "'%.40s' is not a DS instruction such as ds_read_b128",
                    *name);
    }
    *name = base_name(&sequence->instructions[0]);
    return true;
}

static bool read_names(Arena *arena, const SheetRow *row, size_t column, NameReader *read,
                       Strings *list, Error *error)
{
    char *rest = arena_string(arena, row->fields[column] != NULL ? row->fields[column] : "");
    for (const char *name; (name = strsep(&rest, TEXT_SPACE ",")) != NULL;) {
        if (*name == '\0') {
            continue;
        }
        if (!read(arena, &name, error)) {
            return FAIL_WITHIN(error, "%s", names[column]);
        }
        LIST_PUSH(arena, list, name);
    }
    return list->count > 0 || column >= REQUIRED_COLUMNS ||
           FAIL(error, EXIT_BAD_INPUT, "%s is empty", names[column]);
}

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
    if (row->targets.count > 1 || row->instructions.count > 1) {
        return true;
    }
    Arena *arena = reader->arena;
    const char *key =
        arena_printf(arena, "%s on %s", row->instructions.items[0], row->targets.items[0]);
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
    if (!read_names(arena, line, TARGET, read_target, &row.targets, error) ||
        !read_names(arena, line, ASSUMED_FOR, read_target, &row.assumed_for, error) ||
        !read_names(arena, line, INSTRUCTION, read_instruction, &row.instructions, error) ||
        !read_layout(arena, line->fields, &row.layout, error) ||
        !check_repeat(reader, &row, error)) {
        return false;
    }
    LIST_PUSH(arena, reader->file, row);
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
    return bank_file_parse(arena, built_in_banks, file, error) &&
           (path == NULL || (input_read_text(arena, path, &text, error) &&
                             (bank_file_parse(arena, text.data, file, error) ||
                              FAIL_WITHIN(error, "%s", input_name(path)))));
}

static const char *kind_of(Arena *arena, const Instruction *instruction)
{
    const bool moves_only =
        instruction->direction == ACCESS_READ || instruction->direction == ACCESS_WRITE;
    return arena_printf(arena, "%s%s-%u", direction_names[instruction->direction],
                        moves_only && instruction_addresses(instruction) == 2 ? "2" : "",
                        instruction->bytes < BANK_BYTES ? 32 : instruction->bytes * 8);
}

static bool matches(const Strings *patterns, const char *name)
{
    LIST_EACH (pattern, patterns) {
        if (fnmatch(*pattern, name, 0) == 0) {
            return true;
        }
    }
    return false;
}

Layout bank_file_find(const BankFile *file, const Machine *machine, const Instruction *instruction)
{
    SCRATCH_ARENA(arena);
    const char *mnemonic = base_name(instruction);
    const char *kind = kind_of(&arena, instruction);
    Layout found = {.evidence = EVIDENCE_NONE, .credit = ""};
    for (size_t index = file->count; index-- > 0;) {
        const BankRow *row = &file->items[index];
        const bool direct = matches(&row->targets, machine->target.name);
        const bool assumed =
            found.evidence == EVIDENCE_NONE && matches(&row->assumed_for, machine->target.name);
        if ((direct || assumed) &&
            (matches(&row->instructions, mnemonic) || matches(&row->instructions, kind))) {
            found = layout_for_wave(&row->layout, machine->wave_size);
            if (direct) {
                break;
            }
            found.evidence = MAX(found.evidence, EVIDENCE_ASSUMED);
        }
    }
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
