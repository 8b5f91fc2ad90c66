/* Decodes a function's statements. The name finds a row of opcodes.def, whose forms say which
 * operand is which and add the implicit ones. Modifiers become part of the operands, so that the
 * interpreter knows nothing of encodings. Whatever does not fit its row becomes OP_UNKNOWN.
 *
 * statement   = instruction [ " :: " instruction ]
 * instruction = name [ "_e32" | "_e64" ] [ "_sdwa" ] [ operands ] { " " modifier }
 * modifier    = "clamp" | "bitop3:" number | "op_sel:" list | "op_sel_hi:" list
 *             | ( "dst_sel:" | "src0_sel:" | "src1_sel:" ) part | "dst_unused:" what */
#include "interpreter/program.h"

#include "base/text.h"
#include "interpreter/opcode.h"

#include <string.h>

enum { NAME_SLOTS = 4096 };

struct Decoder {
    uint32_t mask_words; /* the SGPRs in a lane mask */
    bool is_gfx9;
    const OpcodeName *slots[NAME_SLOTS]; /* a hash table with linear probing */
};

static size_t find_slot(const Decoder *decoder, const char *name)
{
    size_t slot = text_hash(name, strlen(name)) % NAME_SLOTS;
    while (decoder->slots[slot] != NULL && strcmp(decoder->slots[slot]->name, name) != 0) {
        slot = (slot + 1) % NAME_SLOTS;
    }
    return slot;
}

const Decoder *decoder_make(Arena *arena, const Machine *machine)
{
    Decoder *decoder = NEW(arena, Decoder, 1);
    decoder->mask_words = machine->wave_size / 32;
    decoder->is_gfx9 = machine->target.family->generation == 9;
    for (const OpcodeName *entry = opcode_names; entry < opcode_names + opcode_name_count;
         entry++) {
        decoder->slots[find_slot(decoder, entry->name)] = entry;
    }
    return decoder;
}

static const Opcode *find_row(const Decoder *decoder, const InstructionText *written)
{
    /* llc's probes may be for a chip before gfx9, whose sums all give a carry. */
    const bool is_old_sum =
        written->operands.count == 4 &&
        (text_starts(written->name, "v_add_u32") || text_starts(written->name, "v_add_i32"));
    const OpcodeName *entry =
        decoder->slots[find_slot(decoder, is_old_sum ? "v_add_co_u32" : written->name)];
    return entry != NULL ? entry->opcode : NULL;
}

static bool drop_ending(const char *name, size_t *length, const char *ending)
{
    const size_t size = strlen(ending);
    const bool found = *length > size && memcmp(name + *length - size, ending, size) == 0;
    *length -= found ? size : 0;
    return found;
}

static void read_instruction(const char *text, InstructionText *written)
{
    size_t length = (size_t)(strchrnul(text, ' ') - text);
    operands_parse(text + length, &written->operands);
    drop_ending(text, &length, "_e32");
    drop_ending(text, &length, "_e64");
    written->is_sdwa = drop_ending(text, &length, "_sdwa");
    length = length < sizeof written->name ? length : sizeof written->name - 1;
    memcpy(written->name, text, length);
    written->name[length] = '\0';
    const char *plain = written->name;
    if (skip_text(&plain, "v_dual_")) {
        memmove(written->name + strlen("v_"), plain, strlen(plain) + 1);
    }
}

/* One instruction on its way to becoming an Op. */
typedef struct {
    const Decoder *decoder;
    const InstructionText *written;
    const Opcode *row;
    size_t next; /* operand of the text */
    bool fits;
    uint32_t high_halves;    /* op_sel: a bit for each source, and then one for the result */
    uint32_t partner_halves; /* op_sel_hi */
} Binding;

static Operand take_operand(Binding *binding, Form form)
{
    const Operands *operands = &binding->written->operands;
    if (binding->next == operands->count) {
        binding->fits = false;
        return (Operand){0};
    }
    Operand operand = operands->items[binding->next++];
    const uint32_t bits = form_shapes[form].bits;
    if ((operand.modifiers & MODIFIER_REAL) != 0 && bits != 64) {
        /* An integer with the bits of a short float constant is printed as that float. Which bits
         * a 16-bit operand gets differs between chips. */
        double wide = 0;
        memcpy(&wide, &operand.constant, sizeof wide);
        const float narrow = (float)wide;
        operand.constant = 0;
        memcpy(&operand.constant, &narrow, sizeof narrow);
        binding->fits &= bits > 16;
    }
    const bool is_pair = bits == 64 || binding->row->compute == NULL ||
                         (bits == 32 && (binding->row->traits & PACKED) != 0);
    const uint32_t words = is_pair ? 2 : 1;
    if (bits == 1 && operand.kind == OPERAND_SCALAR && operand.first < SGPR_SCC) {
        /* The disassembler may have assumed the other wave size. */
        operand.count = (uint16_t)binding->decoder->mask_words;
        return operand;
    }
    if (operand.kind == OPERAND_SCALAR && operand.first >= SGPR_SHARED_BASE && !is_pair) {
        operand.kind = OPERAND_OPAQUE; /* chips differ on which half this reads */
        operand.count = 0;
    }
    binding->fits &=
        (operand.count == 0 || operand.count == words || binding->row->compute == NULL) &&
        (form == FORM_F32 || (operand.modifiers & (MODIFIER_NEGATE | MODIFIER_ABSOLUTE)) == 0);
    return operand;
}

static Operand bind_form(Binding *binding, Form form, const Op *op)
{
    const uint32_t mask_words = binding->decoder->mask_words;
    const bool is_alu = binding->row->kind == OP_ALU && (binding->row->traits & VALU) == 0;
    switch (form) {
    case FORM_NONE:
    case FORM_LANE:
    case FORM_TABLE:
        return (Operand){0};
    case FORM_SCC:
    case FORM_NONZERO:
        return operand_registers(OPERAND_SCALAR, SGPR_SCC, 1);
    case FORM_EXEC:
        return operand_registers(OPERAND_SCALAR, SGPR_EXEC,
                                 is_alu ? form_shapes[binding->row->results[0]].bits / 32U
                                        : mask_words);
    case FORM_VCC:
        return operand_registers(OPERAND_SCALAR, SGPR_VCC, mask_words);
    case FORM_SAME:
        return op->results[0];
    case FORM_PC:
        return operand_constant(op->address + 4);
    case FORM_GFX9_MASK:
        return binding->decoder->is_gfx9 ? take_operand(binding, form) : (Operand){0};
    case FORM_MASK: /* v_dual_cndmask_b32 does not name its VCC */
        return binding->next == binding->written->operands.count
                   ? operand_registers(OPERAND_SCALAR, SGPR_VCC, mask_words)
                   : take_operand(binding, form);
    default:
        return take_operand(binding, form);
    }
}

/* part = "DWORD" | "WORD_" digit | "BYTE_" digit */
static bool skip_part(const char **cursor, Operand *operand)
{
    if (skip_text(cursor, "DWORD")) {
        return true;
    }
    const uint32_t width = skip_text(cursor, "BYTE_") ? 8 : 16;
    uint32_t index = 0;
    if ((width == 16 && !skip_text(cursor, "WORD_")) || !text_skip_number(cursor, &index)) {
        return false;
    }
    operand->width = (uint8_t)width;
    operand->shift = (uint8_t)(index * width % 32);
    return operand->count < 2;
}

/* list = "[" digit { "," digit } "]" */
static bool skip_list(const char **cursor, uint32_t *bits)
{
    *bits = 0;
    for (uint32_t index = 0; index <= MOST_SOURCES && skip_text(cursor, index == 0 ? "[" : ",");
         index++) {
        *bits |= skip_text(cursor, "1") ? 1U << index : 0;
        skip_text(cursor, "0");
    }
    return skip_text(cursor, "]");
}

static size_t count_sources(const Opcode *row)
{
    size_t count = 0;
    while (count < MOST_SOURCES && row->sources[count] != FORM_NONE &&
           row->sources[count] != FORM_TABLE) {
        count++;
    }
    return count;
}

static bool skip_modifier(const char **cursor, Binding *binding, Op *op)
{
    if (skip_text(cursor, "dst_sel:")) {
        return skip_part(cursor, &op->results[0]);
    }
    if (skip_text(cursor, "src0_sel:")) {
        return skip_part(cursor, &op->sources[0]);
    }
    if (skip_text(cursor, "src1_sel:")) {
        return skip_part(cursor, &op->sources[1]);
    }
    if (skip_text(cursor, "dst_unused:UNUSED_PRESERVE")) {
        op->results[0].modifiers |= MODIFIER_KEEP_REST;
        return true;
    }
    if (skip_text(cursor, "op_sel:")) {
        return skip_list(cursor, &binding->high_halves);
    }
    if (skip_text(cursor, "op_sel_hi:")) {
        return skip_list(cursor, &binding->partner_halves);
    }
    if (skip_text(cursor, "clamp")) {
        op->clamps = true;
        return (binding->row->traits & CLAMPS) != 0;
    }
    const size_t table = count_sources(binding->row);
    uint32_t number = 0;
    if (skip_text(cursor, "bitop3:") && table < MOST_SOURCES && text_skip_number(cursor, &number)) {
        op->sources[table] = operand_constant(number);
        return true;
    }
    return skip_text(cursor, "dst_unused:UNUSED_PAD");
}

/* For a packed row: one half of a register, or one register of a pair. */
static bool pick_half(Operand *operand, uint32_t bits, bool is_high)
{
    if (bits == 16 && operand->kind != OPERAND_NONE) {
        operand_select_half(operand, is_high);
    } else if (operand->count == 2) {
        *operand = operand_registers(operand->kind, operand->first + is_high, 1);
    }
    /* Chips differ on the upper half of a short constant. */
    const bool is_short = operand->constant <= 64 || operand->constant >= (uint64_t)-16;
    return !is_high || operand->kind != OPERAND_CONSTANT || operand->constant == 0 ||
           (bits == 16 && !is_short);
}

static void split_packed(Arena *arena, Binding *binding, Op *op)
{
    const uint32_t bits = form_shapes[binding->row->results[0]].bits;
    Op *upper = NEW_COPY(arena, Op, *op);
    /* v_pk_mov_b32 moves its first source to one half and its second to the other. */
    if (bits == 32) {
        binding->partner_halves = binding->high_halves >> 1;
        upper->sources[0] = op->sources[1];
    }
    pick_half(&op->results[0], bits, false);
    pick_half(&upper->results[0], bits, true);
    for (size_t index = 0; index < MOST_SOURCES; index++) {
        binding->fits &=
            pick_half(&op->sources[index], bits, (binding->high_halves >> index & 1) != 0);
        binding->fits &=
            pick_half(&upper->sources[index], bits, (binding->partner_halves >> index & 1) != 0);
    }
    op->partner = upper;
}

/* Where a 16-bit result goes, and which halves op_sel picks. */
static void place_halves(Binding *binding, Op *op)
{
    const Opcode *row = binding->row;
    const size_t count = count_sources(row);
    for (size_t index = 0; index < count; index++) {
        if ((binding->high_halves >> index & 1) != 0) {
            operand_select_half(&op->sources[index], true);
            binding->fits &= form_shapes[row->sources[index]].bits == 16;
        }
    }
    Operand *result = &op->results[0];
    const bool is_high = binding->high_halves >> count != 0;
    if (form_shapes[row->results[0]].bits != 16) {
        binding->fits &= !is_high;
    } else if (result->width == 0 && !binding->written->is_sdwa) {
        operand_select_half(result, is_high);
        if (binding->decoder->is_gfx9 && (row->traits & PADS) != 0) {
            result->modifiers = 0;
        }
    }
}

static bool bind(Arena *arena, Binding *binding, Op *op)
{
    const Opcode *row = binding->row;
    op->kind = row->kind;
    op->opcode = row;
    op->wants_zero = (row->traits & IF_ZERO) != 0;
    if (row->results[0] == FORM_NONE && row->sources[0] == FORM_NONE) {
        op->kind = text_equal(op->text, "s_trap 2") ? OP_END : op->kind;
        return true;
    }
    for (size_t index = 0; index < MOST_RESULTS && row->results[index] != FORM_NONE; index++) {
        op->results[index] = bind_form(binding, row->results[index], op);
        binding->fits &= op->results[index].kind != OPERAND_CONSTANT &&
                         op->results[index].kind != OPERAND_OPAQUE;
    }
    for (size_t index = 0; index < MOST_SOURCES && row->sources[index] != FORM_NONE; index++) {
        op->sources[index] = bind_form(binding, row->sources[index], op);
    }
    const char *rest = binding->written->operands.rest;
    while (binding->fits && *rest == ' ') {
        rest++;
        binding->fits = skip_modifier(&rest, binding, op);
    }
    if ((row->traits & PACKED) != 0) {
        split_packed(arena, binding, op);
    } else if ((row->traits & VALU) != 0) {
        place_halves(binding, op);
    }
    if ((row->traits & SWAPS) != 0) {
        Op *other = NEW_COPY(arena, Op, *op);
        other->results[0] = op->sources[0];
        other->sources[0] = op->results[0];
        op->partner = other;
    }
    return binding->fits && *rest == '\0' && binding->next == binding->written->operands.count;
}

static void decode_instruction(Arena *arena, const Decoder *decoder, const char *text, Op *op)
{
    InstructionText written;
    read_instruction(text, &written);
    Binding binding = {decoder, &written, find_row(decoder, &written), .fits = true,
                       .partner_halves = UINT32_MAX};
    if (binding.row == NULL) {
        family_decode(&written, op);
    } else if (!bind(arena, &binding, op)) {
        family_decode_unknown(&written, op);
    }
}

static void decode_statement(Arena *arena, const Decoder *decoder, Op *op)
{
    const char *joint =
        strncmp(op->text, "v_dual_", strlen("v_dual_")) == 0 ? strstr(op->text, " :: ") : NULL;
    if (joint == NULL) {
        decode_instruction(arena, decoder, op->text, op);
        return;
    }
    Op *second = NEW_COPY(arena, Op, *op);
    decode_instruction(arena, decoder, arena_copy(arena, op->text, (size_t)(joint - op->text)), op);
    decode_instruction(arena, decoder, joint + strlen(" :: "), second);
    op->partner = second;
}

bool program_find(const Program *program, uint64_t address, size_t *index)
{
    size_t end = program->ops.count;
    for (*index = 0; *index < end;) {
        const size_t middle = *index + (end - *index) / 2;
        if (program->ops.items[middle].address < address) {
            *index = middle + 1;
        } else {
            end = middle;
        }
    }
    return *index < program->ops.count && program->ops.items[*index].address == address;
}

/* llvm-objdump prints a label as a signed count of words from the next instruction. */
static void resolve_label(Program *program, Op *op)
{
    size_t place = 0;
    while (place < MOST_SOURCES && op->opcode->sources[place] != FORM_LABEL) {
        place++;
    }
    if (place == MOST_SOURCES) {
        return;
    }
    Operand *label = &op->sources[place];
    const uint64_t address = op->address + (uint64_t)(4 + 4 * (int64_t)(int16_t)label->constant);
    size_t target = 0;
    op->target = NO_TARGET;
    if (label->kind == OPERAND_CONSTANT && program_find(program, address, &target)) {
        op->target = (uint32_t)target;
        program->ops.items[target].is_target = true;
    }
    label->constant = address;
    if (op->kind == OP_BRANCH) {
        *label = (Operand){0};
    }
}

static uint32_t vectors_needed(const Op *op, uint32_t count)
{
    for (; op != NULL; op = op->partner) {
        for (size_t index = 0; index < MOST_RESULTS + MOST_SOURCES; index++) {
            const Operand *operand =
                index < MOST_RESULTS ? &op->results[index] : &op->sources[index - MOST_RESULTS];
            if (operand->kind == OPERAND_VECTOR && operand->first + operand->count > (int)count) {
                count = (uint32_t)operand->first + operand->count;
            }
        }
    }
    return count;
}

/* Between s_set_gpr_idx_on and _off, gfx9 adds M0 to the numbers of vector registers. */
static void follow_indexing(Op *op, bool *reads, bool *writes)
{
    if (op->text[0] == 's' && op->kind != OP_ALU && text_starts(op->text, "s_set_gpr_idx_")) {
        *reads = !text_starts(op->text, "s_set_gpr_idx_off");
        *writes = *reads && strstr(op->text, "gpr_idx(SRC0)") == NULL;
    } else if (*reads && op->text[0] == 'v') {
        op->kind = OP_UNKNOWN;
        op->results[0] = *writes ? family_indexed_reach(op->results[0]) : op->results[0];
    }
}

Program program_decode(Arena *arena, const Decoder *decoder, const Function *function)
{
    /* A kernel starts with its ids in up to three VGPRs. */
    Program program = {{NEW(arena, Op, function->statements.count), function->statements.count}, 3};
    bool indexes_reads = false;
    bool indexes_writes = false;
    for (size_t index = 0; index < program.ops.count; index++) {
        Op *op = &program.ops.items[index];
        op->text = function->statements.items[index].text;
        op->address = function->statements.items[index].address;
        decode_statement(arena, decoder, op);
        follow_indexing(op, &indexes_reads, &indexes_writes);
        program.vectors = vectors_needed(op, program.vectors);
    }
    LIST_EACH (op, &program.ops) {
        if ((op->kind == OP_BRANCH || op->kind == OP_JUMP) && op->opcode != NULL) {
            resolve_label(&program, op);
        }
    }
    return program;
}
