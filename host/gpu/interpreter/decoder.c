/* The name finds a row of opcodes.def, whose forms say which operand is which and add the implicit
 * ones. Modifiers become part of the operands, so that the interpreter knows nothing of encodings.
 * A line with anything left over, or anything that does not fit its row, becomes OP_UNKNOWN.
 *
 * Where disassemblers differ in what they print, the encoding decides: for a branch's distance, the
 * halves of 16-bit registers, and the field of a hardware register.
 *
 * statement   = instruction [ " :: " instruction ]
 * instruction = name [ "_e32" | "_e64" ] [ "_sdwa" ] [ operands ] { " " modifier }
 * modifier    = "clamp" | "bitop3:" number | "op_sel:" list | "op_sel_hi:" list
 *             | ( "dst_sel:" | "src0_sel:" | "src1_sel:" ) part | "dst_unused:" what */
#include "gpu/interpreter/decoder.h"

#include "base/text.h"
#include "gpu/interpreter/opcode.h"

#include <string.h>

enum { NAME_SLOTS = 4096 };

struct Decoder {
    uint32_t mask_words; /* the SGPRs in a lane mask */
    const Family *family;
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
    decoder->family = machine->target.family;
    decoder->is_gfx9 = machine->target.family->generation == 9;
    for (const OpcodeName *entry = opcode_names; entry < opcode_names + opcode_name_count;
         entry++) {
        decoder->slots[find_slot(decoder, entry->name)] = entry;
    }
    return decoder;
}

const Family *decoder_family(const Decoder *decoder)
{
    return decoder->family;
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
    size_t next;      /* operand of the text */
    const char *rest; /* the modifiers that have not been read */
    bool fits;
    uint32_t high_halves;    /* op_sel: a bit for each source, and then one for the result */
    uint32_t partner_halves; /* op_sel_hi */
} Binding;

/* Whether it has the 64-bit encoding of vector instructions. */
static bool is_vop3(const Decoder *decoder, const Statement *statement)
{
    return statement->size >= 8 && statement->word >> 26 == (decoder->is_gfx9 ? 0x34 : 0x35);
}

/* From gfx11 on, a 32-bit encoding names v1's upper half by 129. Older disassemblers print v129. */
static bool may_hide_half(const Decoder *decoder, const Statement *statement, Operand operand)
{
    return operand.kind == OPERAND_VECTOR && operand.first % 256 >= 128 && operand.width == 0 &&
           decoder->family->generation >= 11 && statement->size > 0 && statement->word >> 31 == 0;
}

/* A signed instruction extends the sign of a 32-bit literal, which is printed without it. Only
 * gfx1250 has longer literals, in encodings that are otherwise one word. */
static uint64_t widen_literal(const Binding *binding, uint64_t constant)
{
    const Statement *statement = binding->written->statement;
    const bool is_long = statement->size == 12 && !is_vop3(binding->decoder, statement);
    return constant >> 31 == 1 && !is_long && strstr(binding->row->name, "_i64") != NULL
               ? constant | ~(uint64_t)UINT32_MAX
               : constant;
}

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
    if (bits == 64 && operand.kind == OPERAND_CONSTANT) {
        operand.constant = widen_literal(binding, operand.constant);
    } else if (bits == 16 &&
               may_hide_half(binding->decoder, binding->written->statement, operand) &&
               strstr(binding->row->name, "16") != NULL) {
        operand.first -= 128;
        operand_select_half(&operand, true);
    }
    binding->fits &= operand.kind != OPERAND_OPAQUE || operand.first != 0 || form == FORM_OTHER;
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

/* The text has a number or, where a symbol lies at the destination, any name at all. */
static Operand take_label(Binding *binding)
{
    Statement branch = *binding->written->statement;
    const Operands *operands = &binding->written->operands;
    const Operand written = binding->next < operands->count ? operands->items[binding->next]
                                                            : (Operand){.kind = OPERAND_OPAQUE};
    binding->next = operands->count;
    binding->rest = "";
    if (branch.size == 0 && written.kind != OPERAND_CONSTANT) {
        return (Operand){.kind = OPERAND_OPAQUE};
    }
    branch.word = branch.size > 0 ? branch.word : (uint32_t)written.constant;
    return operand_constant(statement_destination(&branch));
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
    case FORM_M0:
        return operand_registers(OPERAND_SCALAR, SGPR_M0, 1);
    case FORM_LABEL:
        return take_label(binding);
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

/* Some disassemblers leave op_sel out. Before gfx11, those instructions may well ignore it. */
static void read_op_sel(Binding *binding, size_t sources)
{
    const Statement *statement = binding->written->statement;
    if (!is_vop3(binding->decoder, statement) || binding->row->results[1] == FORM_MASK) {
        return; /* a carry's register lies in the same bits */
    }
    const uint32_t bits = statement->word >> 11 & 15;
    const uint32_t halves = (bits & 7 & (uint32_t)ones(sources)) | (bits >> 3) << sources;
    binding->fits &= binding->decoder->family->generation >= 11 || halves == binding->high_halves;
    binding->high_halves = halves;
}

/* Where a 16-bit result goes, and which halves op_sel picks. */
static void place_halves(Binding *binding, Op *op)
{
    const Opcode *row = binding->row;
    const size_t count = count_sources(row);
    read_op_sel(binding, count);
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
    op->narrows_exec = (row->traits & NARROWS) != 0;
    op->reads_pc = row->sources[0] == FORM_PC;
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
    const char *rest = binding->rest;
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

/* s_set_vgpr_msb has two bits for each of three sources, and then two for the result. */
enum { MSB_SOURCE0, MSB_SOURCE1, MSB_SOURCE2, MSB_RESULT };

static void add_msb(Operand *operand, uint32_t msbs, size_t role)
{
    if (operand->kind == OPERAND_VECTOR && operand->first < FIRST_AGPR) {
        operand->first += (uint16_t)((msbs >> 2 * role & 3) << 8);
    }
}

static void add_alu_msbs(InstructionText *written, uint32_t msbs)
{
    Operand *operands = written->operands.items;
    size_t next = 0;
    if (written->operands.count > 0 && !text_starts(written->name, "v_cmpx")) {
        add_msb(&operands[next++], msbs, MSB_RESULT);
    }
    next += strstr(written->name, "_co_") != NULL || strstr(written->name, "div_scale") != NULL;
    for (size_t role = MSB_SOURCE0; role < MSB_RESULT && next < written->operands.count; role++) {
        add_msb(&operands[next++], msbs, role);
    }
}

static void add_memory_msbs(Op *op, uint32_t msbs)
{
    /* These keep their data, or the LDS address of a direct load, in the field of the result. */
    const bool data_is_result = op->kind == OP_MEMORY && (op->memory.space == SPACE_BUFFER ||
                                                          op->memory.direction == ACCESS_READ);
    add_msb(&op->results[0], msbs, MSB_RESULT);
    add_msb(&op->sources[SOURCE_ADDRESS], msbs, MSB_SOURCE0);
    add_msb(&op->sources[SOURCE_DATA], msbs, data_is_result ? MSB_RESULT : MSB_SOURCE1);
    add_msb(&op->sources[SOURCE_SECOND_DATA], msbs, MSB_SOURCE2);
}

static void note_apertures(const InstructionText *written, Op *op)
{
    for (size_t index = 0; index < written->operands.count; index++) {
        const Operand *operand = &written->operands.items[index];
        if (operand->first >= SGPR_SHARED_BASE && operand->kind != OPERAND_VECTOR) {
            op->names_lds_aperture |= operand->first == SGPR_SHARED_BASE;
            op->names_scratch_aperture |= operand->first == SGPR_PRIVATE_BASE;
        }
    }
    if (op->kind != OP_STATE || strstr(written->name, "etreg_") == NULL) {
        return;
    }
    const uint32_t word = written->statement->word;
    op->field = (HardwareField){word & 63, word >> 6 & 31, (word >> 11 & 31) + 1};
    if (op->field.id == HARDWARE_SH_MEM_BASES) {
        op->names_lds_aperture = op->field.first + op->field.count > 16;
        op->names_scratch_aperture = op->field.first < 16;
    }
}

static void decode_instruction(Arena *arena, const Decoder *decoder, const Statement *statement,
                               uint32_t msbs, Op *op)
{
    InstructionText written;
    written.statement = statement;
    read_instruction(statement->text, &written);
    if (msbs != 0 && text_starts(written.name, "v_")) {
        add_alu_msbs(&written, msbs);
    }
    Binding binding = {decoder,
                       &written,
                       find_row(decoder, &written),
                       .rest = written.operands.rest,
                       .fits = true,
                       .partner_halves = UINT32_MAX};
    if (binding.row == NULL) {
        family_decode(&written, op);
    } else if (!bind(arena, &binding, op)) {
        family_decode_unknown(&written, op);
    }
    if (op->kind == OP_UNKNOWN && may_hide_half(decoder, statement, op->results[0]) &&
        strstr(written.name, "16") != NULL) {
        op->results[2] = operand_registers(OPERAND_VECTOR, op->results[0].first - 128U, 1);
    }
    if (msbs != 0 && (op->kind == OP_MEMORY || op->kind == OP_DS)) {
        add_memory_msbs(op, msbs);
    }
    note_apertures(&written, op);
}

/* LLVM 15 cannot print v_mov_b16, which later compilers use for gfx11. NULL for any other word. */
static const char *spell_short_move(Arena *arena, const Decoder *decoder, uint32_t word)
{
    enum { ENCODING = 0x7e003800, OPERANDS = 0x01fe01ff, ZERO = 128, LARGEST = 192, VGPR = 256 };
    const uint32_t result = word >> 17 & UINT8_MAX;
    const uint32_t source = word & 0x1ff;
    if (decoder->family->generation < 11 || (word & ~(uint32_t)OPERANDS) != ENCODING ||
        (source < VGPR && (source < ZERO || source > LARGEST))) {
        return NULL;
    }
    return source >= VGPR ? arena_printf(arena, "v_mov_b16 v%u, v%u", result, source - VGPR)
                          : arena_printf(arena, "v_mov_b16 v%u, %u", result, source - ZERO);
}

void decoder_decode(Arena *arena, const Decoder *decoder, const Statement *statement,
                    uint32_t vgpr_msbs, Op *op)
{
    op->text = statement->text;
    op->address = statement->address;
    Statement part = *statement;
    const char *spelled =
        *part.text == '.' ? spell_short_move(arena, decoder, statement->word) : NULL;
    part.text = spelled != NULL ? spelled : part.text;
    const char *cursor = part.text;
    const char *joint = skip_text(&cursor, "v_dual_") ? strstr(cursor, " :: ") : NULL;
    if (joint == NULL) {
        decode_instruction(arena, decoder, &part, vgpr_msbs, op);
        return;
    }
    Op *second = NEW_COPY(arena, Op, *op);
    part.text = arena_copy(arena, op->text, (size_t)(joint - op->text));
    decode_instruction(arena, decoder, &part, vgpr_msbs, op);
    part.text = joint + strlen(" :: ");
    decode_instruction(arena, decoder, &part, vgpr_msbs, second);
    op->partner = second;
    op->names_lds_aperture |= second->names_lds_aperture;
    op->names_scratch_aperture |= second->names_scratch_aperture;
    if (second->kind == OP_JUMP || op->kind == OP_JUMP) {
        family_give_up(op);
    }
}
