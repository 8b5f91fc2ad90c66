/* Which probes an access has, their IR, and reading back what llc made of one. For that the
 * compiled function is run in the interpreter, since llc may add an offset to the pointer in a
 * register and not in the instruction. */
#include "judge/llvm/probe.h"

#include "base/text.h"
#include "gpu/interpreter/interpreter.h"

#include <string.h>

enum { WIDEST_SCALAR_BITS = 64 };

/* A memcpy is judged on 128 bits, which is the most that one trip of its loop moves. It is run
 * with a length that puts the odd bytes, which a second loop copies, far from those 128. */
enum { MEMCPY_BITS = 128, MEMCPY_LENGTH = 4096 };

/* In elements. Both are past a wave's 64 lanes, so that the two arrays do not overlap. The first is
 * no multiple of 64, and the second does not fit the 8 bits of a two-address offset. */
enum { NEAR_DISTANCE = 72, ST64_DISTANCE = 256 };

bool probe_has_scalars(Probe probe)
{
    return probe.scalar_bits != PROBE_VECTOR && probe.scalar_bits != PROBE_MEMCPY;
}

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
    if (bits == MEMCPY_BITS) {
        LIST_PUSH(arena, &probes, (Probe){direction, bits, align, PROBE_MEMCPY, 0});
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
    if (!probe_has_scalars(probe)) {
        return probe.scalar_bits == PROBE_VECTOR ? "vector" : "memcpy";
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
    if (probe.scalar_bits != PROBE_VECTOR) {
        return arena_printf(arena, "i%u", probe.scalar_bits);
    }
    return probe.bits <= 32 ? arena_printf(arena, "i%u", probe.bits)
                            : arena_printf(arena, "<%u x i32>", probe.bits / 32);
}

/* Values come in as arguments and go out as results, so nothing else touches memory. */
static void write_accesses(FILE *out, Probe probe, bool typed_pointers)
{
    SCRATCH_ARENA(scratch);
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
        const uint32_t offset = element_at(probe, index) * probe.scalar_bits / 8;
        const uint32_t align = 1U << __builtin_ctz(probe.align | offset);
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
    const char *value = count == 1 ? "%v0" : "poison";
    for (uint32_t index = 0; reads && count > 1 && index < count; index++) {
        fprintf(out, "  %%r%u = insertvalue %s %s, %s %%v%u, %u\n", index, result, value, type,
                index, index);
        value = arena_printf(&scratch, "%%r%u", index);
    }
    fprintf(out, "  ret %s\n}\n", reads ? text_join(&scratch, result, " ", value) : "void");
}

/* A module may declare the intrinsic only once. */
static void write_memcpy(FILE *out, Probe probe, bool typed_pointers, bool declares)
{
    SCRATCH_ARENA(scratch);
    const char *element = typed_pointers ? "i8" : "";
    const char *pointee = typed_pointers ? "i8" : "ptr";
    const char *star = typed_pointers ? "*" : "";
    const char *lds = arena_printf(&scratch, "%s addrspace(3)%s", pointee, star);
    const char *global = arena_printf(&scratch, "%s addrspace(1)%s", pointee, star);
    const char *in_lds = arena_printf(&scratch, "%s align %u %%lds", lds, probe.align);
    const char *in_global = arena_printf(&scratch, "%s align 16 %%global", global);
    const bool reads = probe.direction == ACCESS_READ;
    const char *intrinsic = arena_printf(&scratch, "void @llvm.memcpy.p%d%s.p%d%s.i32",
                                         reads ? 1 : 3, element, reads ? 3 : 1, element);
    fprintf(out, "define void @%s(%s %%lds, i32 %%bytes, %s %%global) {\n",
            probe_name(&scratch, probe), lds, global);
    fprintf(out, "  call %s(%s, %s, i32 %%bytes, i1 false)\n  ret void\n}\n", intrinsic,
            reads ? in_global : in_lds, reads ? in_lds : in_global);
    if (declares) {
        fprintf(out, "declare %s(%s, %s, i32, i1)\n", intrinsic, reads ? global : lds,
                reads ? lds : global);
    }
}

void probes_write(FILE *out, const Probes *probes, bool typed_pointers)
{
    bool declared[2] = {false, false}; /* by direction */
    LIST_EACH (probe, probes) {
        if (probe->scalar_bits == PROBE_MEMCPY) {
            write_memcpy(out, *probe, typed_pointers, !declared[probe->direction]);
            declared[probe->direction] = true;
        } else {
            write_accesses(out, *probe, typed_pointers);
        }
    }
}

bool probe_is_moved_by(Probe probe, const Sequence *sequence)
{
    /* In bytes. A pair leaves a gap between its halves, which no instruction may touch. */
    const uint32_t half = probe.bits / 16;
    const uint32_t second_half = probe.distance != 0 ? probe.distance * half : half;
    bool moved = sequence->is_plain && sequence->direction == probe.direction &&
                 sequence->bytes * 8 == probe.bits && !sequence->overlaps &&
                 sequence->extent == second_half + half;
    EACH (instruction, sequence->instructions, sequence->count) {
        for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
            const uint32_t start = instruction->offsets[slot];
            const bool in_gap = start + instruction->bytes > half && start < second_half;
            moved = moved && !(probe.distance != 0 && in_gap);
        }
    }
    return moved;
}

uint32_t probe_widened_bits(Probe probe)
{
    const uint32_t bits = power_of_two_at_least(probe.bits);
    const bool stays_in_block = MIN(probe.align, LARGEST_NATURAL_ALIGNMENT) * 8 >= bits;
    return probe.direction == ACCESS_READ && bits > probe.bits && stays_in_block ? bits : 0;
}

bool probe_allows(Probe probe, const Sequence *sequence)
{
    Probe widened = probe;
    widened.bits = probe_widened_bits(probe);
    return probe_is_moved_by(probe, sequence) ||
           (sequence->count == 1 && sequence->widest_piece * 8 == widened.bits &&
            probe_is_moved_by(widened, sequence));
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
    if (!probe_has_scalars(probe)) {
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

/* Each lane gets a different pointer, with no pattern in its bits. An address at the same distance
 * from it in every lane must then be the pointer plus a constant. */
static uint32_t pointer_in_lane(uint32_t lane)
{
    return lane * 0x9e3779b9U;
}

static bool read_access(const Wave *wave, const Op *op, Instruction *access, Error *error)
{
    const char *cursor = op->text;
    DsOperands written;
    if (!instruction_parse(&cursor, access, &written, error)) {
        return false;
    }
    Vector spare;
    const Vector *address = wave_read(wave, op->sources[SOURCE_ADDRESS], 0, &spare);
    const uint32_t distance = vector_lane(address, 0) - pointer_in_lane(0);
    for (uint32_t lane = 0; lane < wave->size; lane++) {
        if ((vector_known_lanes(address) >> lane & 1) == 0 ||
            vector_lane(address, lane) - pointer_in_lane(lane) != distance) {
            return FAIL(error, EXIT_UNUSABLE, "cannot tell which address '%s' uses", op->text);
        }
    }
    for (size_t slot = 0; slot < instruction_addresses(access); slot++) {
        access->offsets[slot] += distance;
    }
    return instruction_is_encodable(access) ||
           FAIL(error, EXIT_UNUSABLE, "'%s' cannot be timed from one address register", op->text);
}

typedef LIST(Instruction) ProbeAccesses;

/* Runs the function with all lanes on, up to the first branch after an access: one trip of a
 * memcpy's loop. No other probe has a branch. Addresses add up alike on every target. */
static bool find_accesses(Arena *arena, const Function *function, Probe probe,
                          ProbeAccesses *accesses, Error *error)
{
    const Machine machine = {listed_targets.items[0], .wave_size = 32};
    const Program program = program_decode(arena, decoder_make(arena, &machine), function);
    Wave wave = wave_make(arena, &program, machine.wave_size, program.vectors, NULL);
    Vector *first_argument = &wave.vectors[0];
    vector_set_varying(first_argument, lanes_below(wave.size), 0);
    for (uint32_t lane = 0; lane < wave.size; lane++) {
        first_argument->lanes[lane] = pointer_in_lane(lane);
    }
    if (probe.scalar_bits == PROBE_MEMCPY && program.vectors > 1) {
        vector_set_uniform(&wave.vectors[1], MEMCPY_LENGTH);
    }
    for (size_t index = 0; index < program.ops.count; index++) {
        const Op *op = &program.ops.items[index];
        const bool branches = text_starts(op->text, "s_cbranch_");
        if (branches && accesses->count > 0) {
            break;
        }
        if (branches || text_starts(op->text, "v_cmpx_") || strstr(op->text, "exec") != NULL) {
            continue;
        }
        if (op->kind == OP_DS) {
            Instruction access;
            if (!read_access(&wave, op, &access, error)) {
                return false;
            }
            LIST_PUSH(arena, accesses, access);
        }
        wave.next = index;
        interpreter_step(&wave, &(Hooks){0});
    }
    return true;
}

/* Makes the accesses of a loop's first trip into those that move its first `bytes`: a trip that
 * moves fewer is repeated, and an unrolled one is cut short. */
static void fit_trips(Arena *arena, ProbeAccesses *accesses, uint32_t bytes)
{
    uint32_t step = 0;
    LIST_EACH (access, accesses) {
        step += access->bytes * (uint32_t)instruction_addresses(access);
    }
    ProbeAccesses fitted = {0};
    for (uint32_t start = 0; step != 0 && start < bytes; start += step) {
        LIST_EACH (access, accesses) {
            Instruction moved = *access;
            for (size_t slot = 0; slot < instruction_addresses(access); slot++) {
                moved.offsets[slot] += start;
            }
            if (moved.offsets[0] < bytes) {
                LIST_PUSH(arena, &fitted, moved);
            }
        }
    }
    *accesses = fitted;
}

const Sequence *probe_read(Arena *arena, const Function *function, Probe probe, Error *error)
{
    SCRATCH_ARENA(scratch);
    ProbeAccesses accesses = {0};
    if (!find_accesses(&scratch, function, probe, &accesses, error)) {
        return NULL;
    }
    if (probe.scalar_bits == PROBE_MEMCPY) {
        fit_trips(&scratch, &accesses, probe.bits / 8);
    }
    const Sequence *sequence = sequence_make(arena, accesses.items, accesses.count, error);
    if (sequence != NULL && !probe_allows(probe, sequence)) {
        error_set(error, EXIT_UNUSABLE, "'%s' does not move exactly the probe's bytes",
                  sequence->text);
        return NULL;
    }
    return sequence;
}
