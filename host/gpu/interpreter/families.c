/* Memory instructions, DS instructions, and those of which only the name is known.
 *
 * memory = family ( "load" | "store" | "atomic" ) [ "_lds" ] [ half ] size [ half ]
 * half   = "_d16" [ "_hi" ]
 *
 * Their operands come in this order, where a load's or a returning atomic's result comes first:
 *   s_load            result, base, offset
 *   global, flat      address, data, base       (flat has a base only on gfx1250)
 *   scratch           address, data, base
 *   buffer            data or result, address, resource, offset */
#include "gpu/interpreter/op.h"

#include "base/text.h"

#include <string.h>

static bool name_starts(const InstructionText *written, const char *prefix)
{
    return written->name[0] == prefix[0] && strncmp(written->name, prefix, strlen(prefix)) == 0;
}

static bool name_has(const InstructionText *written, const char *part)
{
    return strstr(written->name, part) != NULL;
}

static bool is_register(Operand operand)
{
    return operand.kind == OPERAND_SCALAR || operand.kind == OPERAND_VECTOR;
}

static Operand operand_at(const InstructionText *written, size_t index)
{
    return index < written->operands.count ? written->operands.items[index] : (Operand){0};
}

/* All of the operand's registers, whatever part of them it selects. */
static Operand whole_registers(const InstructionText *written, size_t index)
{
    const Operand operand = operand_at(written, index);
    return is_register(operand) ? operand_registers(operand.kind, operand.first, operand.count)
                                : (Operand){0};
}

void family_give_up(Op *op)
{
    *op = (Op){.text = op->text,
               .address = op->address,
               .kind = OP_JUMP,
               .sources = {{.kind = OPERAND_OPAQUE}}};
}

static void find_scalar_results(const InstructionText *written, Op *op)
{
    if (name_has(written, "branch") || name_has(written, "_pc_") || name_has(written, "pc_b64") ||
        name_starts(written, "s_call") || name_starts(written, "s_rfe") ||
        name_has(written, "subvector")) {
        family_give_up(op);
        return;
    }
    if (name_starts(written, "s_cmp")) {
        op->results[0] = (Operand){0};
    }
    op->results[1] = operand_registers(OPERAND_SCALAR, SGPR_SCC, 1);
    if (name_has(written, "exec")) {
        op->results[2] = operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2);
    }
}

static void find_vector_results(const InstructionText *written, Op *op)
{
    op->is_compare = name_starts(written, "v_cmp");
    if (operand_at(written, 0).kind == OPERAND_OPAQUE && !op->is_compare) {
        family_give_up(op);
    } else if (name_starts(written, "v_cmpx")) {
        /* From gfx10 on, the first operand is a source. Only a mask can be a result. */
        const bool has_mask = written->operands.count > 2;
        op->results[0] = has_mask ? op->results[0] : (Operand){0};
        op->results[1] = operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2);
    } else if (name_has(written, "_co_") || name_has(written, "div_scale") ||
               name_has(written, "64_u32") || name_has(written, "64_i32") ||
               name_has(written, "swap")) {
        const bool converts = name_starts(written, "v_cvt");
        op->results[1] = converts ? (Operand){0} : whole_registers(written, 1);
    }
}

void family_decode_unknown(const InstructionText *written, Op *op)
{
    *op = (Op){.text = op->text, .address = op->address, .results = {whole_registers(written, 0)}};
    const size_t first_source =
        name_starts(written, "v_cmpx") || name_starts(written, "s_cmp") ? 0 : 1;
    for (size_t index = 0; index < MOST_SOURCES; index++) {
        op->sources[index] = whole_registers(written, first_source + index);
    }
    if (name_starts(written, "s_")) {
        find_scalar_results(written, op);
    } else if (name_starts(written, "v_")) {
        find_vector_results(written, op);
    } else if (!name_starts(written, "exp")) {
        /* Bytes that the disassembler could not read may be anything. */
        family_give_up(op);
    }
    op->is_relative = name_has(written, "movreld") || name_has(written, "movrelsd") ||
                      name_has(written, "swaprel");
}

static void select_d16(const InstructionText *written, Operand *data)
{
    if (data->kind == OPERAND_VECTOR && data->count == 1 && name_has(written, "_d16")) {
        operand_select_half(data, name_has(written, "_hi"));
    }
}

static void decode_ds(const InstructionText *written, Op *op)
{
    const char *cursor = op->text;
    DsOperands operands;
    Error ignored;
    op->kind = OP_DS;
    if (!instruction_parse(&cursor, &op->ds, &operands, &ignored) || *cursor != '\0') {
        op->ds = (Instruction){0};
        op->may_use_lds = !name_starts(written, "ds_nop") && strstr(op->text, " gds") == NULL;
        op->results[0] = whole_registers(written, 0);
        op->results[1] =
            name_has(written, "bvh_stack") ? whole_registers(written, 1) : (Operand){0};
        return;
    }
    op->may_use_lds = op->ds.direction != ACCESS_CROSSLANE;
    size_t next = 0;
    if (op->ds.operation->returns) {
        op->results[0] = whole_registers(written, next++);
    }
    if (operation_takes_address(op->ds.operation)) {
        op->sources[SOURCE_ADDRESS] = operand_at(written, next++);
    }
    op->sources[SOURCE_DATA] = operand_at(written, next);
    op->sources[SOURCE_SECOND_DATA] = operand_at(written, next + 1);
    if (op->ds.operation->half != HALF_NONE) {
        select_d16(written, op->ds.operation->returns ? op->results : &op->sources[SOURCE_DATA]);
    }
}

/* From what follows "load" or "store". */
static void decode_size(const char *cursor, MemoryAccess *access)
{
    static const struct {
        const char *name;
        uint32_t bytes;
        bool is_signed;
    } sizes[] = {{"_dwordx16", 64, false}, {"_dwordx8", 32, false}, {"_dwordx4", 16, false},
                 {"_dwordx3", 12, false},  {"_dwordx2", 8, false},  {"_dword", 4, false},
                 {"_ushort", 2, false},    {"_sshort", 2, true},    {"_short", 2, false},
                 {"_ubyte", 1, false},     {"_sbyte", 1, true},     {"_byte", 1, false}};
    static const char *const infixes[] = {"_async_to_lds", "_async_from_lds", "_lds", "_d16",
                                          "_hi"};
    ARRAY_EACH (infix, infixes) {
        skip_text(&cursor, *infix);
    }
    uint32_t bits = 0;
    const char *digits = cursor + strnlen(cursor, 2);
    if (digits == cursor + 2 && strchr("bui", cursor[1]) != NULL &&
        text_skip_number(&digits, &bits)) {
        access->bytes = bits / 8;
        access->is_signed = cursor[1] == 'i';
        return;
    }
    for (size_t index = 0; index < COUNT_OF(sizes) && access->bytes == 0; index++) {
        if (text_starts(cursor, sizes[index].name)) {
            access->bytes = sizes[index].bytes;
            access->is_signed = sizes[index].is_signed;
        }
    }
}

static bool word_is(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(word, name, length) == 0;
}

static bool is_cache_hint(const char *word, size_t length)
{
    static const char *const hints[] = {"glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "nv"};
    bool found = text_starts(word, "th:") || text_starts(word, "scope:");
    ARRAY_EACH (hint, hints) {
        found = found || word_is(word, length, *hint);
    }
    return found;
}

static void decode_modifiers(const char *word, MemoryAccess *access)
{
    while (*word == ' ') {
        const size_t length = strcspn(++word, " ");
        if (text_starts(word, "offset:")) {
            access->offset = (int32_t)strtoll(word + strlen("offset:"), NULL, 0);
        } else if (word_is(word, length, "lds")) {
            access->uses_lds = true;
        } else if (word_is(word, length, "idxen")) {
            access->is_indexed = true;
        } else if (word_is(word, length, "scale_offset")) {
            access->scales_offset = true;
        } else if (!word_is(word, length, "offen") && !is_cache_hint(word, length)) {
            access->has_other_modifier = true;
        }
        word += length;
    }
    access->has_other_modifier |= *word != '\0';
}

static void place_flat_operands(const InstructionText *written, Op *op)
{
    const MemoryAccess *access = &op->memory;
    size_t vectors = 0;
    while (vectors < written->operands.count &&
           operand_at(written, vectors).kind == OPERAND_VECTOR) {
        vectors++;
    }
    /* gfx10's `lds` and gfx942's _lds forms name no data. gfx1250's name the LDS address there. */
    const bool lacks_data = access->uses_lds && !name_has(written, "_async_");
    const bool loads = access->direction == ACCESS_READ && !lacks_data;
    const bool returns = access->direction == ACCESS_ATOMIC && vectors == 3;
    size_t next = 0;
    if (loads || returns) {
        Operand *destination = access->uses_lds ? &op->sources[SOURCE_DATA] : &op->results[0];
        *destination = whole_registers(written, next++);
    }
    if (!name_has(written, "addtid")) {
        op->sources[SOURCE_ADDRESS] = operand_at(written, next++);
    }
    if (access->direction != ACCESS_READ) {
        op->sources[SOURCE_DATA] = operand_at(written, next++);
    }
    op->sources[SOURCE_BASE] = operand_at(written, next);
}

static void place_buffer_operands(const InstructionText *written, Op *op)
{
    const AccessClass direction = op->memory.direction;
    const size_t address = written->operands.count > 3 ? 1 : 0;
    if (address == 1 && !op->memory.uses_lds) {
        op->results[0] = direction != ACCESS_WRITE ? whole_registers(written, 0) : (Operand){0};
        op->sources[SOURCE_DATA] = direction != ACCESS_READ ? operand_at(written, 0) : (Operand){0};
    }
    op->sources[SOURCE_ADDRESS] = operand_at(written, address);
    op->sources[SOURCE_BASE] = operand_at(written, address + 1);
    op->sources[SOURCE_OFFSET] = operand_at(written, address + 2);
}

static void decode_memory(const InstructionText *written, MemorySpace space, Op *op)
{
    const char *store = strstr(written->name, "_store");
    const char *load = strstr(written->name, "_load");
    MemoryAccess *access = &op->memory;
    op->kind = OP_MEMORY;
    *access =
        (MemoryAccess){.space = space,
                       .direction = name_has(written, "_atomic") ? ACCESS_ATOMIC : ACCESS_READ,
                       .uses_lds = name_has(written, "_lds")};
    if (store != NULL || load != NULL) {
        access->direction = store != NULL ? ACCESS_WRITE : ACCESS_READ;
        decode_size(store != NULL ? store + strlen("_store") : load + strlen("_load"), access);
    }
    decode_modifiers(written->operands.rest, access);
    op->may_use_lds = access->uses_lds || space == SPACE_FLAT;
    if (space == SPACE_BUFFER) {
        place_buffer_operands(written, op);
    } else if (space != SPACE_SCALAR && space != SPACE_OTHER) {
        place_flat_operands(written, op);
    } else if (store == NULL && !access->uses_lds) {
        op->results[0] = whole_registers(written, 0);
    }
    if (space == SPACE_SCALAR) {
        op->sources[SOURCE_BASE] = operand_at(written, 1);
        op->sources[SOURCE_OFFSET] = operand_at(written, 2);
    } else if (access->bytes != 0) {
        select_d16(written, store != NULL ? &op->sources[SOURCE_DATA] : op->results);
    }
}

void family_decode(const InstructionText *written, Op *op)
{
    static const struct {
        const char *prefix;
        MemorySpace space;
    } families[] = {
        {"global_", SPACE_GLOBAL},  {"s_load_", SPACE_SCALAR},   {"flat_", SPACE_FLAT},
        {"buffer_", SPACE_BUFFER},  {"scratch_", SPACE_SCRATCH}, {"cluster_", SPACE_GLOBAL},
        {"s_buffer_", SPACE_OTHER}, {"s_store_", SPACE_OTHER},   {"s_scratch_", SPACE_OTHER},
        {"s_atomic_", SPACE_OTHER}, {"tbuffer_", SPACE_OTHER},   {"image_", SPACE_OTHER},
        {"tensor_", SPACE_OTHER},   {"lds_", SPACE_OTHER}};
    if (name_starts(written, "ds_")) {
        decode_ds(written, op);
        return;
    }
    ARRAY_EACH (family, families) {
        if (name_starts(written, family->prefix)) {
            decode_memory(written, family->space, op);
            return;
        }
    }
    family_decode_unknown(written, op);
}
