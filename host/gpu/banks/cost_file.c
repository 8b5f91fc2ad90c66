#include "gpu/banks/cost_file.h"

#include "base/embed.h"
#include "base/sheet.h"
#include "base/text.h"
#include "gpu/banks/scope.h"
#include "gpu/isa/sequence.h"

EMBED(built_in_costs, "data/costs.csv");

enum { TARGET, INSTRUCTION, CONSTANT, CYCLES, EVIDENCE, ASSUMED_FOR };
static const char *const names[] = {"target",   "instruction", "constant", "cycles",
                                    "evidence", "assumed_for", NULL};
static const SheetColumns columns = {names, ","};

/* SEND and RETURN are a port's cycles for each dword of a lane. PORT overrides what they give. */
enum { SEND, RETURN, PORT, MISALIGNED, SPLIT_DWORD, SAME_WORD, CROSS_LANE, LATENCY, CONSTANTS };
static const char *const constant_names[] = {"send",       "return",      "port",
                                             "misaligned", "split-dword", "same-word",
                                             "cross-lane", "latency",     NULL};

typedef struct CostRow {
    Scope scope;
    int constant;
    Figure figure;
} CostRow;

typedef struct {
    Arena *arena;
    CostFile *file;
} CostReader;

static bool read_row(void *context, const SheetRow *line, Error *error)
{
    const CostReader *reader = context;
    const char *const *fields = line->fields;
    const int evidence = text_choice(fields[EVIDENCE], evidence_names);
    CostRow row = {.constant = text_choice(fields[CONSTANT], constant_names),
                   .figure.evidence = (Evidence)evidence};
    if (row.constant < 0 || evidence < 0 || !text_to_real(fields[CYCLES], &row.figure.cycles)) {
        return FAIL(error, EXIT_UNUSABLE, "the constant, its cycles or its evidence is misspelt");
    }
    if (!scope_parse(reader->arena, fields[TARGET], fields[ASSUMED_FOR], fields[INSTRUCTION],
                     &row.scope, error)) {
        return false;
    }
    LIST_PUSH(reader->arena, reader->file, row);
    return true;
}

bool cost_file_load(Arena *arena, CostFile *file, Error *error)
{
    const SheetHeader header = {built_in_costs, 1, ','};
    return sheet_read(&header, &columns, read_row, &(CostReader){arena, file}, error) ||
           FAIL_WITHIN(error, "data/costs.csv");
}

/* A 96-bit operand travels as 128 bits. */
static uint32_t dwords_moved(const Instruction *instruction)
{
    return power_of_two_at_least(instruction_words_per_address(instruction));
}

uint32_t dwords_sent(const Instruction *instruction)
{
    const Operation *operation = instruction->operation;
    return (operation_takes_address(operation) ? 1 : 0) +
           operation->inputs * dwords_moved(instruction);
}

/* Sending and returning overlap, so the longer of the two counts. */
static Figure port_cycles(const Figure *constants, const Instruction *instruction)
{
    if (figure_is_known(constants[PORT]) || !figure_is_known(constants[SEND])) {
        return constants[PORT];
    }
    const size_t results = instruction->operation->returns ? instruction_addresses(instruction) : 0;
    Figure sending = constants[SEND];
    Figure returning = constants[RETURN];
    sending.cycles *= dwords_sent(instruction);
    returning.cycles *= (double)results * dwords_moved(instruction);
    return sending.cycles > returning.cycles ? sending : returning;
}

CostConstants cost_file_find(const CostFile *file, const Machine *machine,
                             const Instruction *instruction)
{
    const ScopeKey key = scope_key(&machine->target, instruction);
    /* RDNA was timed in wave32 only. Its manuals run a wave64 as two halves. */
    const bool is_rdna = machine->target.family->has_wgp_mode;
    const uint32_t halves = is_rdna ? machine->wave_size / 32 : 1;
    Figure constants[CONSTANTS];
    ScopeMatch best[CONSTANTS] = {MATCH_NONE};
    ARRAY_EACH (constant, constants) {
        *constant = NO_FIGURE;
    }
    LIST_EACH (row, file) {
        const ScopeMatch match = scope_match(&row->scope, &key);
        if (match != MATCH_NONE && match >= best[row->constant]) {
            Figure figure = row->figure;
            if (match == MATCH_ASSUMED || halves > 1) {
                figure.evidence = MAX(figure.evidence, EVIDENCE_ASSUMED);
            }
            best[row->constant] = match;
            constants[row->constant] = figure;
        }
    }
    Figure port = port_cycles(constants, instruction);
    port.cycles *= halves;
    constants[CROSS_LANE].cycles *= halves;
    return (CostConstants){.port = port,
                           .misaligned = constants[MISALIGNED],
                           .split_dword = constants[SPLIT_DWORD],
                           .same_word = constants[SAME_WORD],
                           .cross_lane = constants[CROSS_LANE],
                           .latency = constants[LATENCY],
                           /* Each pair of SIMDs shares a port. */
                           .ports =
                               machine->target.family->simds * machine_cus_per_unit(machine) / 2};
}
