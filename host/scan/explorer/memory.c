/* Memory as one wave sees it. Every kind of access comes down to a 64-bit flat address for each
 * lane, whose high dword tells the place: the LDS, scratch, or something that launch_read() may
 * know. Lanes with one address are served together. What is read from the LDS is never known, so
 * the waves of a group need not wait for each other. */
#include "scan/explorer/memory.h"

#include "scan/explorer/origins.h"

#include <string.h>

typedef struct {
    LaneSet known;
    Taint taint; /* of the other lanes */
    uint64_t lanes[MAX_WAVE_SIZE];
} FlatAddresses;

void memory_admit(WaveMemory *memory, const Programs *programs)
{
    for (; memory->admitted < programs->count; memory->admitted++) {
        LIST_EACH (op, &programs->items[memory->admitted]->ops) {
            memory->has_flat_lds |= op->names_lds_aperture;
            memory->has_flat_scratch |= op->names_scratch_aperture;
        }
    }
}

static void report_access(const WaveMemory *memory, const Op *op, ActiveLanes lanes,
                          const Vector *addresses)
{
    if (lanes.maybe != 0) {
        event_emit(memory->events,
                   (Event){EVENT_ACCESS, op, .lanes = lanes, .addresses = addresses});
    }
}

static HookAnswer read_apertures(Wave *wave, const Op *op)
{
    const HardwareField field = op->field;
    if (field.id != HARDWARE_SH_MEM_BASES || field.count != 16 || field.first % 16 != 0) {
        return HOOK_PASSED;
    }
    wave_set_number(wave, op->results[0], (field.first != 0 ? PLACE_LDS : PLACE_SCRATCH) >> 16);
    return HOOK_DONE;
}

static HookAnswer intercept(void *context, Wave *wave, const Op *op)
{
    const WaveMemory *memory = context;
    if (op->kind == OP_STATE) {
        return read_apertures(wave, op);
    }
    const bool minds_origins =
        memory->has_flat_lds || memory->has_flat_scratch || memory->launch->may_read_grid;
    return minds_origins && op->kind == OP_ALU && origins_execute(memory->launch, wave, op)
               ? HOOK_DONE
               : HOOK_PASSED;
}

/* Lanes lie side by side from M0 on. */
static void access_from_m0(const WaveMemory *memory, const Wave *wave, const Op *op,
                           uint32_t offset, uint32_t stride)
{
    Vector addresses;
    vector_set_ramp(&addresses, wave->scalars[SGPR_M0], stride);
    vector_add(&addresses, offset);
    report_access(memory, op, wave_active(wave), &addresses);
}

static HookAnswer access_lds(void *context, Wave *wave, const Op *op)
{
    const WaveMemory *memory = context;
    Vector spare;
    if (op->may_use_lds && op_addresses_by_m0(op)) {
        access_from_m0(memory, wave, op, 0, 4);
    } else if (op->may_use_lds) {
        report_access(memory, op, wave_active(wave),
                      wave_read(wave, op->sources[SOURCE_ADDRESS], 0, &spare));
    }
    if (op->ds.operation == NULL || op->ds.direction != ACCESS_CROSSLANE) {
        return HOOK_PASSED;
    }
    /* Most shuffles move loaded data, which is then the better reason. */
    const Vector *data = wave_read(wave, op->sources[SOURCE_DATA], 0, &spare);
    const bool is_known = (wave_active(wave).maybe & ~vector_known_lanes(data)) == 0;
    wave_forget(wave, op->results[0],
                is_known ? taint_make(TAINT_OPCODE, op->address) : vector_taint(data));
    return HOOK_DONE;
}

static bool is_scratch_buffer(const Wave *wave, const Op *op)
{
    const Scalar last = wave_scalar(wave, op->sources[SOURCE_BASE], 3);
    return op->memory.space == SPACE_BUFFER && scalar_is_known(last) &&
           last.bits.value == PLACE_SCRATCH;
}

/* The part of the address that all lanes share. */
static bool find_base(const Wave *wave, const Op *op, uint64_t *base, Taint *taint)
{
    const MemoryAccess *access = &op->memory;
    if (access->has_other_modifier || access->is_indexed || access->bytes == 0) {
        *taint = taint_make(TAINT_OPCODE, op->address);
        return false;
    }
    const Operand sgprs = op->sources[access->space == SPACE_BUFFER ? SOURCE_OFFSET : SOURCE_BASE];
    if (!wave_number(wave, sgprs, base, taint)) {
        return false;
    }
    if (access->space == SPACE_BUFFER) {
        *base /= wave->size; /* the stack pointer counts the bytes of all lanes */
    } else if (access->space == SPACE_SCALAR) {
        const Scalar offset = wave_scalar(wave, op->sources[SOURCE_OFFSET], 0);
        *base += (uint64_t)offset.bits.value * (access->scales_offset ? access->bytes : 1);
        *taint = offset.taint;
        if (!scalar_is_known(offset)) {
            return false;
        }
    }
    *base += (uint64_t)(int64_t)access->offset;
    return true;
}

static void find_addresses(const Wave *wave, const Op *op, bool is_scratch, LaneSet lanes,
                           FlatAddresses *addresses)
{
    uint64_t base = 0;
    addresses->known = 0;
    if (!find_base(wave, op, &base, &addresses->taint)) {
        return;
    }
    Vector spares[2];
    const Vector *low = wave_read(wave, op->sources[SOURCE_ADDRESS], 0, &spares[0]);
    const Vector *high = wave_read(wave, op->sources[SOURCE_ADDRESS], 1, &spares[1]);
    addresses->known = lanes & vector_known_lanes(low) & vector_known_lanes(high);
    addresses->taint =
        taint_join((lanes & ~vector_known_lanes(low)) != 0 ? vector_taint(low) : 0,
                   (lanes & ~vector_known_lanes(high)) != 0 ? vector_taint(high) : 0);
    const uint32_t scale = op->memory.scales_offset ? op->memory.bytes : 1;
    EACH_LANE (lane, addresses->known) {
        const uint64_t sum =
            base + ((uint64_t)vector_lane(high, lane) << 32 | vector_lane(low, lane)) * scale;
        addresses->lanes[lane] = is_scratch ? (uint64_t)PLACE_SCRATCH << 32 | (uint32_t)sum : sum;
    }
}

static void forget_in_active_lanes(Wave *wave, uint32_t first, uint32_t end, Taint taint)
{
    end = MIN(end, wave->vector_count);
    if (first < end) {
        wave_forget(wave, operand_registers(OPERAND_VECTOR, first, end - first), taint);
    }
}

void memory_forget_scratch(const WaveMemory *memory, Wave *wave, Taint taint)
{
    forget_in_active_lanes(wave, memory->first_scratch_vector, wave->vector_count, taint);
}

/* Makes a dword of the bytes that an access takes from bit `shift` up. */
static void extend(Vector *vector, uint32_t shift, const MemoryAccess *access)
{
    if (access->bytes < 4) {
        vector_extract(vector, shift, 8 * access->bytes, access->is_signed);
    }
}

static uint32_t dwords_of(const MemoryAccess *access)
{
    return DIVIDE_UP(access->bytes, 4);
}

/* Between registers and the vectors that stand for scratch, whichever way the op goes. */
static void move_scratch(Wave *wave, const Op *op, Operand slots)
{
    const bool is_load = op->memory.direction == ACCESS_READ;
    const Operand from = is_load ? slots : op->sources[SOURCE_DATA];
    for (uint32_t word = 0; word < slots.count; word++) {
        Vector spare;
        Vector value;
        vector_copy(&value, wave_read(wave, from, word, &spare));
        extend(&value, from.shift, &op->memory);
        wave_write(wave, is_load ? op->results[0] : slots, word, &value);
    }
}

static void access_scratch(const WaveMemory *memory, Wave *wave, const Op *op, uint32_t offset)
{
    const MemoryAccess *access = &op->memory;
    const uint32_t first = memory->first_scratch_vector + offset / 4;
    const uint32_t end = first + DIVIDE_UP(offset % 4 + access->bytes, 4);
    const bool is_kept = end <= wave->vector_count;
    const bool is_whole = end - first == dwords_of(access);
    if (!is_kept || !is_whole || access->direction == ACCESS_ATOMIC) {
        const Taint taint = is_kept ? taint_make(TAINT_OPCODE, op->address) : taint_of_limit();
        wave_forget(wave, op->results[0], taint);
        if (access->direction != ACCESS_READ) {
            forget_in_active_lanes(wave, first, end, taint);
        }
        return;
    }
    Operand slots = operand_registers(OPERAND_VECTOR, first, end - first);
    if (access->bytes < 4) {
        slots.shift = (uint8_t)(offset % 4 * 8);
        slots.width = (uint8_t)(access->bytes * 8);
        slots.modifiers = MODIFIER_KEEP_REST;
    }
    move_scratch(wave, op, slots);
}

static void load_constant(const WaveMemory *memory, Wave *wave, const Op *op, uint64_t address)
{
    const MemoryAccess *access = &op->memory;
    for (uint32_t word = 0; word < dwords_of(access); word++) {
        const Scalar read =
            launch_read(memory->launch, address + UINT64_C(4) * word, MIN(access->bytes, 4));
        if (taint_kind(read.taint) == TAINT_BLOCK_SHAPE &&
            memory->launch->block.origin == BLOCK_ASSUMED) {
            event_emit(memory->events, (Event){EVENT_BLOCK_READ, .op = op});
        }
        Vector value;
        vector_set_scalar(&value, read);
        extend(&value, 0, access);
        if (access->space == SPACE_SCALAR) {
            wave_set_scalar(wave, op->results[0], word, vector_pick(&value, 1, 0));
        } else {
            wave_write(wave, op->results[0], word, &value);
        }
    }
}

static void narrow_exec(Wave *wave, const Scalar exec[2], LaneSet lanes)
{
    for (uint32_t word = 0; word < 2; word++) {
        wave->scalars[SGPR_EXEC + word].bits = bits_combine(
            wave->formulas, TABLE_AND, exec[word].bits, bits_known((uint32_t)(lanes >> 32 * word)));
    }
}

/* Serves the lanes of each address in turn, as if only they were on. */
static void serve(const WaveMemory *memory, Wave *wave, const Op *op,
                  const FlatAddresses *addresses, LaneSet lanes)
{
    const Scalar exec[] = {wave->scalars[SGPR_EXEC], wave->scalars[SGPR_EXEC + 1]};
    const Taint loaded = taint_make(TAINT_LOADED, op->address);
    LaneSet unserved = lanes & ~addresses->known;
    for (LaneSet rest = addresses->known; rest != 0;) {
        const uint64_t address = addresses->lanes[lanes_first(rest)];
        LaneSet alike = 0;
        EACH_LANE (other, rest) {
            alike |= addresses->lanes[other] == address ? UINT64_C(1) << other : 0;
        }
        rest &= ~alike;
        narrow_exec(wave, exec, alike);
        if (address >> 32 == PLACE_SCRATCH) {
            access_scratch(memory, wave, op, (uint32_t)address);
        } else if (op->memory.direction == ACCESS_READ && launch_may_know(address)) {
            load_constant(memory, wave, op, address);
        } else {
            unserved |= alike;
        }
    }
    if (unserved != 0) {
        narrow_exec(wave, exec, unserved);
        wave_forget(wave, op->results[0], loaded);
    }
    memcpy(&wave->scalars[SGPR_EXEC], exec, sizeof exec);
}

/* The host cannot point into the LDS or scratch, so neither does a pointer that it passed. */
static bool is_from_host(const Wave *wave, const Op *op)
{
    const Operand base = op->sources[SOURCE_BASE];
    Vector spare;
    const Vector *high =
        wave_read(wave, base.kind != OPERAND_NONE ? base : op->sources[SOURCE_ADDRESS], 1, &spare);
    return vector_origin(high, wave_active(wave).maybe) == ORIGIN_HOST_POINTER;
}

/* The high dword tells whether a lane is in the LDS, and the low one where. */
static void access_flat_lds(WaveMemory *memory, const Wave *wave, const Op *op,
                            const FlatAddresses *addresses)
{
    ActiveLanes lanes = wave_active(wave);
    Vector offsets;
    uint32_t *places = vector_set_varying(&offsets, addresses->known, addresses->taint);
    LaneSet decided = addresses->known;
    LaneSet inside = 0;
    EACH_LANE (lane, addresses->known) {
        places[lane] = (uint32_t)addresses->lanes[lane];
        inside |= (LaneSet)(addresses->lanes[lane] >> 32 == PLACE_LDS) << lane;
    }
    if (decided == 0 && op->sources[SOURCE_BASE].kind == OPERAND_NONE &&
        !op->memory.has_other_modifier) {
        Vector spare;
        const Vector *high = wave_read(wave, op->sources[SOURCE_ADDRESS], 1, &spare);
        decided = vector_known_lanes(high);
        EACH_LANE (lane, decided & lanes.maybe) {
            inside |= (LaneSet)(vector_lane(high, lane) == PLACE_LDS) << lane;
        }
        vector_copy(&offsets, wave_read(wave, op->sources[SOURCE_ADDRESS], 0, &spare));
        vector_add(&offsets, (uint32_t)op->memory.offset);
    }
    const LaneSet undecided = is_from_host(wave, op) ? 0 : lanes.maybe & ~decided;
    memory->assumed_flat_not_lds |= undecided != 0;
    lanes.maybe &= inside | (memory->has_flat_lds ? undecided : 0);
    lanes.surely &= inside;
    lanes.taint = taint_join(lanes.taint, addresses->taint);
    report_access(memory, op, lanes, &offsets);
}

static HookAnswer access_memory(void *context, Wave *wave, const Op *op)
{
    WaveMemory *memory = context;
    const MemoryAccess *access = &op->memory;
    if (access->uses_lds) {
        /* Each lane takes a dword, or four. */
        access_from_m0(memory, wave, op, (uint32_t)access->offset, access->bytes > 4 ? 16 : 4);
        return HOOK_PASSED;
    }
    if (access->space == SPACE_SCALAR) {
        uint64_t address = 0;
        Taint taint = 0;
        if (access->direction != ACCESS_READ || !find_base(wave, op, &address, &taint)) {
            return HOOK_PASSED;
        }
        load_constant(memory, wave, op, address & ~(uint64_t)(access->bytes < 4 ? 0 : 3));
        return HOOK_DONE;
    }
    const bool is_scratch = access->space == SPACE_SCRATCH || is_scratch_buffer(wave, op);
    const bool is_flat = access->space == SPACE_FLAT;
    if (!is_scratch && !is_flat &&
        (access->space != SPACE_GLOBAL || access->direction != ACCESS_READ)) {
        return HOOK_PASSED;
    }
    const LaneSet lanes = wave_active(wave).maybe;
    FlatAddresses addresses;
    find_addresses(wave, op, is_scratch, lanes, &addresses);
    if (is_flat) {
        access_flat_lds(memory, wave, op, &addresses);
    }
    if (addresses.known != lanes && access->direction != ACCESS_READ &&
        (is_scratch || (memory->has_flat_scratch && !is_from_host(wave, op)))) {
        memory_forget_scratch(memory, wave, addresses.taint);
    }
    if (addresses.known == 0) {
        return HOOK_PASSED;
    }
    serve(memory, wave, op, &addresses, lanes);
    return HOOK_DONE;
}

Hooks memory_hooks(WaveMemory *memory)
{
    return (Hooks){memory, intercept, access_memory, access_lds};
}
