/* Lays a check out: each wave gets a region of the LDS with guard bytes around it, and each lane
 * the case's own address within that. data.c then chooses the contents, reference.c works out what
 * must come of them, and judge.c compares that with what a launch left. */
#include "time/verify/check.h"

#include "time/plan/plan.h"

enum {
    MOST_WAVES = 4, /* one for each SIMD, so both halves of a WGP take part */
    LANES_LEFT_OFF = 3
};

static uint32_t span_of(const Sequence *sequence, const Visit *visit)
{
    uint32_t highest = 0;
    EACH_LANE (lane, visit->active) {
        highest = MAX(highest, visit->addresses[lane]);
    }
    return highest + sequence->extent;
}

/* Each wave gets a region of its own, with guard bytes on both sides where there is room. addtid
 * would send every wave to the same bytes, so it gets one wave. */
static void lay_out(Arena *arena, uint32_t limit, const Visit *visit, Check *check)
{
    const uint32_t wave_size = check->machine->wave_size;
    const uint32_t span = span_of(check->sequence, visit);
    const uint32_t region = ROUND_UP(span + LARGEST_NATURAL_ALIGNMENT, BANK_PERIOD);
    const bool alone = check->sequence->has_addtid;
    const uint32_t lead = !alone && BANK_PERIOD + region <= limit ? BANK_PERIOD : 0;
    uint32_t waves = alone ? 1 : MOST_WAVES;
    while (waves > 1 && lead + waves * region > limit) {
        waves /= 2;
    }
    const uint32_t bytes = lead + waves * region + BANK_PERIOD;
    check->group_size = waves * wave_size;
    check->lds_bytes = MIN(bytes, limit);
    /* Where the lanes that are off point, so that it would show if they ran. */
    const uint32_t past_the_rest = span - check->sequence->extent + LARGEST_NATURAL_ALIGNMENT;
    check->lanes_on = visit->active;
    check->addresses = NEW(arena, uint32_t, check->group_size);
    for (uint32_t lane = 0; lane < check->group_size; lane++) {
        const uint32_t in_wave = lane % wave_size;
        check->addresses[lane] =
            lead + lane / wave_size * region +
            ((visit->active >> in_wave & 1) != 0 ? visit->addresses[in_wave] : past_the_rest);
    }
}

static Touches touches_of(Arena *arena, const Check *check, size_t index, uint32_t wave)
{
    const Instruction *instruction = &check->sequence->instructions[index];
    const bool by_lane_id = instruction->operation->addressing == ADDRESSING_LANE_ID;
    const size_t slots = instruction_addresses(instruction);
    Touches touches = {NEW(arena, Touch, lanes_count(check->lanes_on) * slots), 0};
    EACH_LANE (in_wave, check->lanes_on) {
        const uint32_t lane = wave * check->machine->wave_size + in_wave;
        const size_t first =
            (size_t)lane * LAUNCH_WORDS_PER_LANE + check->sequence->first_words[index];
        for (size_t slot = 0; slot < slots; slot++) {
            touches.items[touches.count++] =
                (Touch){.instruction = instruction,
                        .index = index,
                        .slot = slot,
                        .lane = lane,
                        .address = (by_lane_id ? 4 * in_wave : check->addresses[lane]) +
                                   instruction->offsets[slot],
                        .result = 4 * (first + slot * instruction_words_per_address(instruction)),
                        .inputs = {4 * (first + instruction_input_word(instruction, slot)),
                                   4 * (first + instruction_input_word(instruction, 1))}};
        }
    }
    return touches;
}

static void make_check(Arena *arena, uint32_t limit, const Visit *visit, Check *check)
{
    /* Atomics run an odd number of times in all, so that none undoes itself. */
    check->iterations = check->sequence->has_atomic ? 1 : 2;
    lay_out(arena, limit, visit, check);
    for (size_t index = 0; index < check->sequence->count; index++) {
        for (uint32_t wave = 0; wave < check->group_size / check->machine->wave_size; wave++) {
            LIST_PUSH(arena, &check->steps, touches_of(arena, check, index, wave));
        }
    }
    check->before = check_new_data(arena, check);
    check->expected = check_new_data(arena, check);
    check->undefined = check_new_data(arena, check);
    check_choose_data(check);
    check_run_reference(check);
}

/* On one address, 64 xors cancel and few values are tried; on a dense array, a permute leaves every
 * lane its own value. These addresses are an array out of order, with the last lanes off. */
static Visit scattered(const Check *check, uint32_t first_address)
{
    const uint32_t wave_size = check->machine->wave_size;
    Visit visit = {
        .active = lanes_below(wave_size - (check->sequence->needs_all_lanes ? 0 : LANES_LEFT_OFF))};
    EACH_LANE (lane, visit.active) {
        visit.addresses[lane] = first_address % LARGEST_NATURAL_ALIGNMENT +
                                (5 * lane + 3) % wave_size * check->sequence->dense_stride;
    }
    return visit;
}

size_t checks_make(Arena *arena, const Machine *machine, uint32_t lds_limit,
                   const Sequence *sequence, const Visit *visit, Check checks[MOST_CHECKS])
{
    checks[0] = checks[1] = (Check){.machine = machine, .sequence = sequence};
    make_check(arena, lds_limit, visit, &checks[0]);
    const Visit apart = scattered(&checks[1], visit->addresses[lanes_first(visit->active)]);
    if (sequence->is_plain || span_of(sequence, &apart) > lds_limit) {
        return 1;
    }
    make_check(arena, lds_limit, &apart, &checks[1]);
    return 2;
}

GroupData check_new_data(Arena *arena, const Check *check)
{
    return (GroupData){NEW(arena, uint8_t, check->lds_bytes),
                       arena_alloc(arena, check->group_size, CHECK_LANE_BYTES)};
}
