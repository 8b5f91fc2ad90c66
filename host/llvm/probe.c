#include "llvm/probe.h"

#include "base/text.h"

#include <string.h>

enum { VGPR_COUNT = 256, WIDEST_SCALAR_BITS = 64 };

/* In elements. Both are past a wave's 64 lanes, so that the two arrays do not overlap. The first is
 * no multiple of 64, and the second does not fit the 8 bits of a two-address offset. */
enum { NEAR_DISTANCE = 72, ST64_DISTANCE = 256 };

Probes probes_for(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align)
{
    Probes probes = {0};
    if (bits != 16 && (bits % 32 != 0 || bits > WIDEST_PROBE_BITS)) {
        return probes;
    }
    LIST_PUSH(arena, &probes, (Probe){direction, bits, align, PROBE_VECTOR, 0});
    for (uint32_t scalar = 8; scalar <= WIDEST_SCALAR_BITS && scalar < bits; scalar *= 2) {
        if (bits % scalar == 0) {
            LIST_PUSH(arena, &probes, (Probe){direction, bits, align, scalar, 0});
        }
    }
    return probes;
}

Probes probes_for_pairs(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align)
{
    Probes probes = {0};
    const uint32_t scalar = bits / 2;
    if ((scalar == 32 || scalar == 64) && align == scalar / 8) {
        LIST_PUSH(arena, &probes, (Probe){direction, bits, align, scalar, NEAR_DISTANCE});
        LIST_PUSH(arena, &probes, (Probe){direction, bits, align, scalar, ST64_DISTANCE});
    }
    return probes;
}

static const char *kind_with(Arena *arena, Probe probe, const char *joint)
{
    if (probe.scalar_bits == PROBE_VECTOR) {
        return "vector";
    }
    const char *kind = arena_printf(arena, "i%u", probe.scalar_bits);
    kind = text_join(arena, kind, joint, probe.distance != 0 ? "pair" : "");
    return text_join(arena, kind, joint, probe.distance == ST64_DISTANCE ? "st64" : "");
}

const char *probe_kind(Arena *arena, Probe probe)
{
    return kind_with(arena, probe, "-");
}

/* The place of one of the probe's scalars, in elements. */
static uint32_t element_at(Probe probe, uint32_t index)
{
    return index * (probe.distance != 0 ? probe.distance : 1);
}

const char *probe_name(Arena *arena, Probe probe)
{
    return arena_printf(arena, "%s_%u_align_%u_%s", direction_names[probe.direction], probe.bits,
                        probe.align, kind_with(arena, probe, "_"));
}

static const char *element_type(Arena *arena, Probe probe)
{
    if (probe.scalar_bits != PROBE_VECTOR || probe.bits <= 32) {
        return arena_printf(arena, "i%u",
                            probe.scalar_bits != PROBE_VECTOR ? probe.scalar_bits : probe.bits);
    }
    return arena_printf(arena, "<%u x i32>", probe.bits / 32);
}

/* Values come in as arguments and go out as results, so nothing else touches memory. */
void probe_write(FILE *out, Probe probe, bool typed_pointers)
{
    Arena scratch = {0};
    const bool reads = probe.direction == ACCESS_READ;
    const uint32_t count = probe.scalar_bits == PROBE_VECTOR ? 1 : probe.bits / probe.scalar_bits;
    const char *type = element_type(&scratch, probe);
    const char *pointer =
        typed_pointers ? arena_printf(&scratch, "%s addrspace(3)*", type) : "ptr addrspace(3)";
    const char *result = count == 1 ? type : arena_printf(&scratch, "[%u x %s]", count, type);
    fprintf(out, "define %s @%s(%s %%p0", reads ? result : "void", probe_name(&scratch, probe),
            pointer);
    for (uint32_t index = 0; !reads && index < count; index++) {
        fprintf(out, ", %s %%v%u", type, index);
    }
    fputs(") {\n", out);
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t address_bits =
            probe.align | element_at(probe, index) * probe.scalar_bits / 8;
        const uint32_t align = address_bits & (0 - address_bits);
        if (index > 0) {
            fprintf(out, "  %%p%u = getelementptr inbounds %s, %s %%p0, i32 %u\n", index, type,
                    pointer, element_at(probe, index));
        }
        if (reads) {
            fprintf(out, "  %%v%u = load %s, %s %%p%u, align %u\n", index, type, pointer, index,
                    align);
        } else {
            fprintf(out, "  store %s %%v%u, %s %%p%u, align %u\n", type, index, pointer, index,
                    align);
        }
    }
    const char *value = count == 1 ? "%v0" : "undef";
    for (uint32_t index = 0; reads && count > 1 && index < count; index++) {
        fprintf(out, "  %%r%u = insertvalue %s %s, %s %%v%u, %u\n", index, result, value, type,
                index, index);
        value = arena_printf(&scratch, "%%r%u", index);
    }
    fprintf(out, "  ret %s\n}\n", reads ? text_join(&scratch, result, " ", value) : "void");
    arena_free(&scratch);
}

bool probe_is_moved_by(Probe probe, const Sequence *sequence)
{
    const uint32_t half = probe.bits / 16;
    const uint32_t second_half = probe.distance != 0 ? probe.distance * half : half;
    bool moved = sequence->is_plain && sequence->direction == probe.direction &&
                 sequence->bytes * 8 == probe.bits && !sequence->overlaps &&
                 sequence->extent == second_half + half;
    for (size_t index = 0; moved && index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
            const uint32_t start = instruction->offsets[slot];
            const bool in_gap = start + instruction->bytes > half && start < second_half;
            moved = moved && !(probe.distance != 0 && in_gap);
        }
    }
    return moved;
}

static void add_sequence(Arena *arena, const Instruction *instructions, size_t count,
                         Sequences *sequences)
{
    Error error;
    const Sequence *sequence = sequence_make(arena, instructions, count, &error);
    if (sequence != NULL) { /* a long run of bytes passes the limits of a sequence */
        sequences_add(arena, sequences, sequence);
    }
}

void probe_add_sequences(Arena *arena, Probe probe, Sequences *sequences)
{
    if (probe.scalar_bits == PROBE_VECTOR) {
        return;
    }
    const uint32_t bytes = probe.scalar_bits / 8;
    const uint32_t count = probe.bits / probe.scalar_bits;
    Instruction *scalars = NEW(arena, Instruction, count);
    for (uint32_t index = 0; index < count; index++) {
        scalars[index] = instruction_make(operation_plain(probe.direction, ADDRESSING_ONE, bytes));
        scalars[index].offsets[0] = element_at(probe, index) * bytes;
    }
    add_sequence(arena, scalars, count, sequences);
    if (probe.distance != 0) {
        Instruction merged = instruction_make(operation_plain(
            probe.direction, probe.distance == ST64_DISTANCE ? ADDRESSING_STRIDE64 : ADDRESSING_TWO,
            bytes));
        merged.offsets[1] = probe.distance * bytes;
        add_sequence(arena, &merged, 1, sequences);
    }
}

/* Which registers hold the probe's pointer, and how far past it they point. */
typedef struct {
    bool known[VGPR_COUNT];
    uint32_t offsets[VGPR_COUNT];
} Pointers;

static void forget(Pointers *pointers, VgprRange range)
{
    for (uint32_t index = range.first; index < VGPR_COUNT && index - range.first < range.count;
         index++) {
        pointers->known[index] = false;
    }
}

/* Follows copies, and additions of a constant, which llc uses where it cannot fold an offset. */
static void follow(const char *text, const Pointers *before, Pointers *after)
{
    const bool copies = text_starts(text, "v_mov_b32") || text_starts(text, "v_dual_mov_b32");
    const bool adds = text_starts(text, "v_add_") || text_starts(text, "v_dual_add_nc_");
    const char *cursor = strchrnul(text, ' ');
    VgprRange destination;
    if (!text_starts(text, "v_") || !text_skip_any_case(&cursor, " ") ||
        !instruction_skip_vgprs(&cursor, &destination)) {
        return;
    }
    uint32_t offset = 0;
    size_t sources = 0;
    bool understood = (copies || adds) && destination.first < VGPR_COUNT;
    while (understood && text_skip_any_case(&cursor, ", ")) {
        VgprRange source;
        uint32_t constant = 0;
        if (instruction_skip_vgprs(&cursor, &source)) {
            understood = source.first < VGPR_COUNT && before->known[source.first];
            constant = understood ? before->offsets[source.first] : 0;
            sources++;
        } else {
            understood = text_skip_number(&cursor, &constant) || text_skip_any_case(&cursor, "vcc");
        }
        offset += constant;
    }
    forget(after, destination);
    if (understood && sources == 1) {
        after->known[destination.first] = true;
        after->offsets[destination.first] = offset;
    }
}

static bool read_access(const char *text, Pointers *pointers, Instruction *access, Error *error)
{
    DsOperands written;
    const char *cursor = text;
    if (!instruction_parse(&cursor, access, &written, error)) {
        return false;
    }
    const uint32_t address = instruction_address_operand(access, &written).first;
    if (written.operand_count < 2 || address >= VGPR_COUNT || !pointers->known[address]) {
        return FAIL(error, EXIT_UNUSABLE, "cannot tell which address '%s' uses", text);
    }
    for (size_t slot = 0; slot < instruction_addresses(access); slot++) {
        access->offsets[slot] += pointers->offsets[address];
    }
    if (access->direction == ACCESS_READ) {
        forget(pointers, written.operands[0]);
    }
    return instruction_is_encodable(access) ||
           FAIL(error, EXIT_UNUSABLE, "'%s' cannot be timed from one address register", text);
}

const Sequence *probe_read(Arena *arena, const Function *function, Probe probe, Error *error)
{
    Pointers pointers = {.known = {true}}; /* the first argument arrives in v0 */
    LIST(Instruction) accesses = {0};
    LIST_EACH (statement, &function->statements) {
        if (text_starts(statement->text, "ds_")) {
            Instruction access;
            if (!read_access(statement->text, &pointers, &access, error)) {
                return NULL;
            }
            LIST_PUSH(arena, &accesses, access);
            continue;
        }
        /* The halves of a dual-issue instruction both read before either writes. */
        const Pointers before = pointers;
        const char *second = strstr(statement->text, ":: ");
        follow(statement->text, &before, &pointers);
        follow(second != NULL ? second + strlen(":: ") : "", &before, &pointers);
    }
    const Sequence *sequence = sequence_make(arena, accesses.items, accesses.count, error);
    if (sequence != NULL && !probe_is_moved_by(probe, sequence)) {
        error_set(error, EXIT_UNUSABLE, "'%s' does not move exactly the probe's bytes",
                  sequence->text);
        return NULL;
    }
    return sequence;
}
