/* Every row of opcodes.def: its text against llvm-mc, and what it claims to know of a result whose
 * sources are partly unknown against a run in which all is known. */
#include "../support/support.h"

#include "base/process.h"
#include "base/random.h"
#include "base/text.h"
#include "gpu/interpreter/interpreter.h"
#include "gpu/interpreter/opcode.h"

#include <stdio.h>
#include <string.h>

/* How to write a row as assembly. */
typedef struct {
    uint32_t wave_size;
    bool is_gfx9;
    bool names_halves; /* v1.l, as true16 chips want */
    Random *random;    /* if not NULL, it picks the registers; otherwise all differ */
} Style;

static bool is_constant(const Opcode *row, size_t source)
{
    const bool has_short_constant = strstr(row->name, "k_") != NULL && row->name[0] == 's' &&
                                    form_shapes[row->sources[source]].bits == 16;
    return has_short_constant || (source == 2 && strstr(row->name, "ak_f32") != NULL) ||
           (source == 1 && strstr(row->name, "mk_f32") != NULL);
}

static const char *spell_operand(Arena *arena, Style style, const Opcode *row, Form form,
                                 bool is_vector, uint32_t place)
{
    const bool is_mask = form == FORM_MASK || form == FORM_GFX9_MASK;
    const bool is_packed = (row->traits & PACKED) != 0;
    const uint32_t bits =
        is_mask ? style.wave_size : form_shapes[form].bits * (is_packed ? 2U : 1U);
    const uint32_t first = 2 * (style.random != NULL ? random_below(style.random, 4) : place);
    const char file = is_vector && !is_mask ? 'v' : 's';
    if (form == FORM_LABEL || form == FORM_OTHER) {
        return "1";
    }
    if (bits == 64) {
        return arena_printf(arena, "%c[%u:%u]", file, first, first + 1);
    }
    const bool is_high = style.random != NULL && random_below(style.random, 2) == 0;
    const char *half = is_high ? ".h" : ".l";
    return arena_printf(arena, "%c%u%s", file, first,
                        bits == 16 && file == 'v' && style.names_halves ? half : "");
}

static bool is_written(Style style, Form form)
{
    return form != FORM_NONE && form < FORM_SCC && (form != FORM_GFX9_MASK || style.is_gfx9);
}

static const char *spell(Arena *arena, Style style, const char *name, const Opcode *row)
{
    const char *operands = "";
    uint32_t place = 0;
    for (size_t index = 0; index < MOST_RESULTS; index++) {
        if (is_written(style, row->results[index])) {
            const bool is_vector = (row->traits & (VALU | WRITES_LANE)) != 0;
            operands = text_join(
                arena, operands, ", ",
                spell_operand(arena, style, row, row->results[index], is_vector, place++));
        }
    }
    for (size_t index = 0; index < MOST_SOURCES; index++) {
        const bool is_vector =
            (row->traits & VALU) != 0 || (index == 0 && (row->traits & READS_LANE) != 0);
        const bool is_lane = index == 1 && (row->traits & WRITES_LANE) != 0;
        if (is_written(style, row->sources[index])) {
            operands = text_join(
                arena, operands, ", ",
                is_constant(row, index) || is_lane
                    ? "0x21"
                    : spell_operand(arena, style, row, row->sources[index], is_vector, place++));
        }
    }
    return text_join(arena, name, " ", operands);
}

static Program decode(Arena *arena, const Decoder *decoder, const char *lines)
{
    const Listing listing = listing_parse(arena, arena_printf(arena, "f:\n%s", lines));
    return program_decode(arena, decoder, listing.items);
}

/* The operands of PLAIN rows are of no interest, so any complaint about them shows the name exists.
 */
static bool is_plain(const Opcode *row)
{
    return row->results[0] == FORM_NONE && row->sources[0] == FORM_NONE;
}

typedef enum { TAKEN, NOT_ON_TARGET, BAD_OPERANDS } Reception;

/* What llvm-mc says of each line. NULL if it does not know the target. */
static Reception *assemble(Arena *arena, const Machine *machine, const char *const *lines,
                           size_t count, const char **printed)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (size_t index = 0; index < count; index++) {
        fprintf(stream, "%s\n", lines[index]);
    }
    fclose(stream);
    const char *const arguments[] = {
        "llvm-mc-22", "-triple=amdgcn-amd-amdhsa",
        arena_printf(arena, "-mcpu=%s", machine->target.name),
        arena_printf(arena, "-mattr=+wavefrontsize%u", machine->wave_size), NULL};
    ProcessResult result;
    Error error;
    process_run(arena,
                &(Process){arguments, .input = text, .input_size = size, .timeout_seconds = 120},
                &result, &error);
    free(text);
    if (strstr(result.messages.data, "not a recognized processor") != NULL) {
        return NULL;
    }
    *printed = result.output.data;
    Reception *receptions = NEW(arena, Reception, count);
    for (char *line; (line = strsep(&result.messages.data, "\n")) != NULL;) {
        if (text_starts(line, "<stdin>:") && strstr(line, "error: ") != NULL) {
            const bool is_absent = strstr(line, "instruction not supported") != NULL ||
                                   strstr(line, "invalid instruction") != NULL ||
                                   strstr(line, "requires wavesize") != NULL;
            receptions[strtoul(line + strlen("<stdin>:"), NULL, 10) - 1] =
                is_absent ? NOT_ON_TARGET : BAD_OPERANDS;
        }
    }
    return receptions;
}

/* Some names ask for more than their row says: accumulation registers, or a place in a pair. */
static const char *spell_for_assembler(Arena *arena, Style style, Isa isa, OpcodeName entry)
{
    if (isa == ISA_GFX1250 && text_equal(entry.name, "v_bitop2_b32")) {
        return text_join(arena, "v_dual_mov_b32 v9, v11",
                         " :: ", spell(arena, style, "v_dual_bitop2_b32", entry.opcode));
    }
    char *line = arena_string(arena, spell(arena, style, entry.name, entry.opcode));
    if (text_starts(line, "v_accvgpr_")) {
        strchr(line, ' ')[1] = strstr(line, "read") != NULL ? 'v' : 'a';
        strrchr(line, ' ')[1] = strstr(line, "write") != NULL ? 'v' : 'a';
    }
    return line;
}

/* The first name whose operands llvm-mc refuses, or NULL. Notes in `exists` the names it takes. */
static const char *find_misfit(Arena *arena, const Machine *machine, const OpcodeName *names,
                               size_t count, bool *exists)
{
    const Family *family = machine->target.family;
    const char **lines = NEW(arena, const char *, 2 * count);
    for (size_t index = 0; index < count; index++) {
        Style style = {machine->wave_size, .is_gfx9 = family->generation == 9};
        lines[index] = spell_for_assembler(arena, style, family->isa, names[index]);
        style.names_halves = family->generation >= 11;
        const char *with_halves = spell_for_assembler(arena, style, family->isa, names[index]);
        lines[count + index] = text_equal(with_halves, lines[index]) ? "" : with_halves;
    }
    const char *printed = NULL;
    const Reception *receptions = assemble(arena, machine, lines, 2 * count, &printed);
    if (receptions == NULL) {
        return NULL;
    }
    for (size_t index = 0; index < count; index++) {
        const bool fits = receptions[index] == TAKEN ||
                          (*lines[count + index] != '\0' && receptions[count + index] == TAKEN);
        if (!fits && receptions[index] == BAD_OPERANDS && !is_plain(names[index].opcode)) {
            return lines[index];
        }
        exists[index] |= receptions[index] != NOT_ON_TARGET;
    }
    /* As LLVM prints them, with its endings and this generation's names. */
    const Program program = decode(arena, decoder_make(arena, machine), printed);
    LIST_EACH (op, &program.ops) {
        if (op->opcode == NULL || (op->partner != NULL && op->partner->opcode == NULL)) {
            return op->text;
        }
    }
    return NULL;
}

static void every_row_is_written_as_llvm_mc_writes_it(void **state)
{
    bool *exists = NEW(*state, bool, opcode_name_count);
    for (size_t index = 0; index < listed_targets.count; index++) {
        Machine machine = machine_default(&listed_targets.items[index]);
        /* Half of the chips that have both sizes are tried in each. */
        machine.wave_size =
            machine.target.family->has_wave64 && index % 2 == 0 ? 64 : machine.wave_size;
        Arena arena = {0};
        const char *misfit = find_misfit(&arena, &machine, opcode_names, opcode_name_count, exists);
        if (misfit != NULL) {
            fail_msg("%s, wave%u: %s", machine.target.name, machine.wave_size, misfit);
        }
        arena_free(&arena);
    }
    for (size_t index = 0; index < opcode_name_count; index++) {
        if (!exists[index]) {
            fail_msg("no target has %s", opcode_names[index].name);
        }
    }
}

static void a_row_with_wrong_operands_is_caught(void **state)
{
    static const Opcode wrong[] = {
        {"v_add3_u32", OP_ALU, VALU, {FORM_U32}, {FORM_U32, FORM_U32}, NULL},
        {"s_lshl_b64", OP_ALU, SALU, {FORM_B64}, {FORM_B64, FORM_U64}, NULL}};
    const Machine machine = machine_default(listed_targets.items);
    for (size_t index = 0; index < COUNT_OF(wrong); index++) {
        bool exists = false;
        assert_non_null(find_misfit(*state, &machine,
                                    &(OpcodeName){wrong[index].name, &wrong[index]}, 1, &exists));
    }
}

static Bytes run_tool(Arena *arena, Bytes input, const char *const *arguments)
{
    ProcessResult result;
    Error error;
    const Process process = {arguments, .input = input.data, .input_size = input.size,
                             .timeout_seconds = 120};
    if (!process_run(arena, &process, &result, &error)) {
        fail_msg("%s", error.message);
    }
    return result.output;
}

/* Every row on 16 bits that the machine has, a few times over with random halves. */
static Bytes assemble_halves(Arena *arena, const Machine *machine)
{
    Random random = random_from_seed(2);
    const Style style = {machine->wave_size, .names_halves = true, .random = &random};
    Strings lines = {0};
    for (size_t index = 0; index < 6 * opcode_name_count; index++) {
        const OpcodeName entry = opcode_names[index % opcode_name_count];
        if (strstr(entry.name, "16") != NULL && (entry.opcode->traits & VALU) != 0) {
            const char *line = spell(arena, style, entry.name, entry.opcode);
            LIST_PUSH(arena, &lines, line);
        }
    }
    const char *printed = NULL;
    assemble(arena, machine, lines.items, lines.count, &printed);
    char *text = arena_printf(arena, "f:\n%s", printed);
    return run_tool(arena, (Bytes){text, strlen(text)},
                    (const char *[]){"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100",
                                     "-filetype=obj", NULL});
}

static bool same_places(const Operand *one, const Operand *other, size_t count)
{
    bool same = true;
    for (size_t index = 0; index < count; index++) {
        same &= one[index].first == other[index].first && one[index].shift == other[index].shift;
    }
    return same;
}

static void halves_are_the_same_whichever_disassembler_printed_them(void **state)
{
    Machine machine = {.wave_size = 32};
    assert_true(target_find("gfx1100", &machine.target));
    const Bytes object = assemble_halves(*state, &machine);
    Program programs[2];
    for (size_t index = 0; index < COUNT_OF(programs); index++) {
        const char *objdump = index == 0 ? "llvm-objdump-22" : "llvm-objdump-15";
        const Bytes text = run_tool(*state, object, (const char *[]){objdump, "-d", "-", NULL});
        const Listing listing = listing_parse(*state, text.data);
        programs[index] =
            program_decode(*state, decoder_make(*state, &machine), listing_find(&listing, "f"));
    }
    size_t compared = 0;
    LIST_EACH (new, &programs[0].ops) {
        size_t index = 0;
        assert_int_equal(new->kind, OP_ALU);
        if (program_find(&programs[1], new->address, &index) &&
            programs[1].ops.items[index].kind == OP_ALU) {
            const Op *old = &programs[1].ops.items[index];
            if (!same_places(old->results, new->results, MOST_RESULTS) ||
                !same_places(old->sources, new->sources, MOST_SOURCES)) {
                fail_msg("'%s' is not read as '%s'", old->text, new->text);
            }
            compared++;
        }
    }
    assert_true(compared > 200 && compared > programs[0].ops.count * 3 / 4);
}

enum { REGISTERS = 8, PROGRAMS = 1500, PROGRAM_LENGTH = 24 };

static uint32_t random_word(Random *random)
{
    static const uint32_t edges[] = {0, 0, 1, 8, 0xff, 0xffff0000, 1U << 31, UINT32_MAX};
    return random_below(random, 2) == 0 ? edges[random_below(random, COUNT_OF(edges))]
                                        : random_below(random, UINT32_MAX);
}

static void start_scalars(Random *random, Wave *exact, Wave *vague, Taint taint)
{
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        if (index != SGPR_EXEC && index != SGPR_EXEC + 1) {
            const uint32_t value = index == SGPR_SCC ? 0 : random_word(random);
            const uint32_t known = random_below(random, 2) == 0 ? UINT32_MAX : random_word(random);
            exact->scalars[index] = scalar_known(value);
            vague->scalars[index] =
                (Scalar){{value & known, known, 0}, .taint = known == UINT32_MAX ? 0 : taint};
        }
    }
}

/* Offsets as an address has them, from a base of which `hidden` knows only some low bits. */
static void hide_base(Random *random, Vector *vector, Vector *hidden, Taint taint)
{
    const uint32_t base = random_word(random);
    const uint32_t known = low_mask(random_below(random, 12));
    const uint32_t stride = random_below(random, 5) << random_below(random, 8);
    vector_set_ramp(vector, scalar_known(base), stride);
    vector_set_ramp(hidden, (Scalar){{base & known, known, 0}, .taint = taint}, stride);
}

/* Fills both with the same random values, and hides some of them from `vague`. */
static void start_pair(Random *random, Wave *exact, Wave *vague)
{
    const Taint taint = taint_make(TAINT_LOADED, 0);
    start_scalars(random, exact, vague, taint);
    for (uint32_t index = 0; index < REGISTERS; index++) {
        Vector *vector = &exact->vectors[index];
        vector_set_varying(vector, UINT64_MAX, 0);
        vector->varies = random_below(random, 3) != 0;
        for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
            vector->lanes[lane] = random_word(random);
        }
        Vector *hidden = &vague->vectors[index];
        *hidden = *vector;
        hidden->taint = taint;
        hidden->known = random_below(random, 3) != 0 ? UINT64_MAX : random_word(random);
        hidden->known_bits = random_below(random, 4) != 0 ? UINT32_MAX : random_word(random) | 1;
        for (uint32_t lane = vector->varies ? 0 : 1; lane < MAX_WAVE_SIZE; lane++) {
            hidden->lanes[lane] ^=
                (hidden->known >> lane & 1) != 0 ? ~hidden->known_bits : UINT32_MAX;
        }
        if (random_below(random, 3) == 0) {
            hide_base(random, vector, hidden, taint);
        }
    }
}

static const char *random_line(Arena *arena, Style style)
{
    static const char *const masking[] = {
        "s_and_saveexec_b# S, S",
        "s_or_saveexec_b# S, S",
        "s_xor_b# S, X, S",
        "s_or_b# X, X, S",
        "s_xor_b# X, X, S",
        "s_andn2_b# X, X, S",
        "s_mov_b# S, X",
        "s_and_b# S, S, X",
        "v_cmp_lt_u32 S, V, V",
        "v_mov_b32 V, V",
        "v_cndmask_b32 V, V, V, S",
        "v_mov_b32 V, 8",
        "v_and_b32 V, 0xffc, V",
        "v_xor_b32 V, 0x430, V",
        "v_lshrrev_b32 V, 2, V",
        "v_lshl_or_b32 V, V, 9, V",
        "v_lshl_add_u32 V, V, 2, V",
        "v_mad_u32_u24 V, V, 12, V",
        "v_bfe_u32 V, V, 1, 11",
        "v_and_b32 V, 0xff, V",
        ("v_or_b32_sdwa V, sext(V), V dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 "
         "src1_sel:WORD_1")};
    const Opcode *row =
        opcode_names[random_below(style.random, (uint32_t)opcode_name_count)].opcode;
    if (row->kind == OP_ALU && random_below(style.random, 3) != 0) {
        return spell(arena, style, row->name, row);
    }
    char line[160];
    size_t length = 0;
    for (const char *at = masking[random_below(style.random, COUNT_OF(masking))]; *at != '\0';
         at++) {
        const bool stands_alone = at[1] == '\0' || strchr(", )", at[1]) != NULL;
        const char letter[] = {*at, '\0'};
        const char *piece = letter;
        if (stands_alone && (*at == 'S' || *at == 'V')) {
            piece = spell_operand(arena, style, opcode_names->opcode,
                                  *at == 'S' ? FORM_MASK : FORM_U32, true, 0);
        } else if (*at == 'X') {
            piece = style.wave_size == 32 ? "exec_lo" : "exec";
        } else if (*at == '#') {
            piece = style.wave_size == 32 ? "32" : "64";
        }
        length += (size_t)snprintf(line + length, sizeof line - length, "%s", piece);
    }
    return arena_string(arena, line);
}

static bool is_true_of(const Vector *claim, const Vector *exact, LaneSet lanes)
{
    lanes &= claim->known;
    return vector_same_lanes(claim, exact, lanes, claim->known_bits) == lanes &&
           vector_parallel_bits(claim, exact, lanes) == vector_offset_bits(claim);
}

/* Returns how many words of lanes `vague` knows. */
static size_t check_pair(const Wave *exact, const Wave *vague, const char *context)
{
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        const Scalar claim = vague->scalars[index];
        if (!scalar_is_known(exact->scalars[index]) ||
            (exact->scalars[index].bits.value & claim.bits.known) != claim.bits.value ||
            scalar_is_known(claim) != (claim.taint == 0)) {
            fail_msg("s%u is wrong after\n%s", index, context);
        }
    }
    size_t known_lanes = 0;
    for (uint32_t index = 0; index < REGISTERS; index++) {
        Vector spare;
        const Vector *seen = wave_load(vague, &vague->vectors[index], &spare);
        const LaneSet known = seen->known & wave_active(exact).surely;
        const bool lacks_taint =
            (wave_active(vague).maybe & ~vector_known_lanes(seen)) != 0 && seen->taint == 0;
        if (!is_true_of(seen, &exact->vectors[index], known) ||
            !is_true_of(&vague->vectors[index], &exact->vectors[index], lanes_below(exact->size)) ||
            lacks_taint) {
            fail_msg("v%u %s after\n%s", index, lacks_taint ? "has no cause" : "is wrong", context);
        }
        known_lanes += lanes_count(known & vector_known_lanes(seen));
    }
    return known_lanes;
}

static void assert_same_registers(const Wave *one, const Wave *other)
{
    assert_true(one->program == other->program && one->next == other->next);
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        assert_memory_equal(&one->scalars[index].bits, &other->scalars[index].bits, sizeof(Bits));
    }
    for (uint32_t index = 0; index < one->vector_count; index++) {
        assert_true(vector_equal(&one->vectors[index], &other->vectors[index], one->size));
    }
}

static size_t run_pair(Arena *arena, Style style, const Decoder *decoder, Formulas *formulas)
{
    const char *text = "";
    for (int line = 0; line < PROGRAM_LENGTH; line++) {
        text = arena_printf(arena, "%s\t%s\n", text, random_line(arena, style));
    }
    const Program program = decode(arena, decoder, text);
    formulas_clear(formulas);
    Wave exact = wave_make(arena, &program, style.wave_size, REGISTERS, NULL);
    Wave vague = wave_make(arena, &program, style.wave_size, REGISTERS, formulas);
    start_pair(style.random, &exact, &vague);
    Wave earlier = wave_clone(arena, &vague);
    size_t known = 0;
    /* A wave with no lane on may get its scalars wrong, so it stops there. */
    while (exact.next < program.ops.count && wave_active(&exact).surely != 0) {
        const Op *op = interpreter_step(&exact, &(Hooks){0}).op;
        assert_int_equal(op->kind, OP_ALU);
        interpreter_step(&vague, &(Hooks){0});
        if (random_below(style.random, 4) == 0) {
            wave_copy(&earlier, &vague);
            assert_same_registers(&earlier, &vague);
        } else if (random_below(style.random, 12) == 0) {
            wave_merge(&vague, &earlier, taint_make(TAINT_PATHS, 0));
        }
        known += check_pair(&exact, &vague, op->text);
    }
    return known;
}

static void what_is_called_known_is_right(void **state)
{
    Random random = random_from_seed(1);
    Formulas *formulas = formulas_make(*state);
    size_t known = 0;
    for (uint32_t wave_size = 32; wave_size <= 64; wave_size *= 2) {
        Machine machine = {.wave_size = wave_size};
        assert_true(target_find(wave_size == 64 ? "gfx900" : "gfx1201", &machine.target));
        const Decoder *decoder = decoder_make(*state, &machine);
        for (int count = 0; count < PROGRAMS; count++) {
            Arena arena = {0};
            known += run_pair(&arena, (Style){wave_size, wave_size == 64, wave_size == 32, &random},
                              decoder, formulas);
            arena_free(&arena);
        }
    }
    /* Knowing nothing would pass too. This is one register of 32 lanes at every step. */
    assert_true(known > (size_t)2 * PROGRAMS * PROGRAM_LENGTH * 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_row_is_written_as_llvm_mc_writes_it), TEST(a_row_with_wrong_operands_is_caught),
        TEST(halves_are_the_same_whichever_disassembler_printed_them),
        TEST(what_is_called_known_is_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
