/* Verification against the simulator's instructions, with no kernel or launch between them. */
#include "../support/support.h"

#include "base/random.h"
#include "time/kernel/kernel.h"
#include "time/sim/wave.h"
#include "time/verify/check.h"

#include <string.h>

enum { LDS_LIMIT = 64 << 10, REGISTERS = LAUNCH_FIRST_REGISTER + LAUNCH_MAX_REGISTERS };

/* What the kernel holds in place of a sequence of one instruction. A zeroed one changes nothing. */
typedef struct {
    const Operation *operation;
    uint32_t pattern_change;
    bool does_nothing;
    bool swaps_inputs;
    bool ignores_exec;
} Mutation;

typedef struct {
    Check checks[MOST_CHECKS];
    size_t count;
} Checks;

static Machine machine_of(const char *name, uint32_t wave_size)
{
    Target target;
    Machine machine = machine_default(listed_targets.items);
    Error error;
    assert_true(target_find(name, &target) &&
                machine_make(&target, wave_size, MODE_UNKNOWN, &machine, &error));
    return machine;
}

static const Sequence *exact(Arena *arena, const char *text)
{
    Error error = {0};
    const Sequence *sequence = sequence_parse_exact(arena, text, &error);
    assert_string_equal(error.message, "");
    return sequence;
}

static Checks strided(Arena *arena, const Machine *machine, const Sequence *sequence,
                      uint32_t stride, uint32_t lanes)
{
    Visit visit = {.active = lanes_below(lanes)};
    EACH_LANE (lane, visit.active) {
        visit.addresses[lane] = lane * stride;
    }
    Checks checks;
    checks.count = checks_make(arena, machine, LDS_LIMIT, sequence, &visit, checks.checks);
    return checks;
}

/* The registers are those that the kernel names, and the address is in v0. */
static Op op_of(const Check *check, size_t index, bool swaps_inputs)
{
    const Operation *operation = check->sequence->instructions[index].operation;
    const DsOperands written = kernel_operands(check->sequence, index, &check->machine->target);
    const VgprRange *next = written.operands;
    Op op = {0};
    if (operation->returns) {
        op.results[0] = operand_registers(OPERAND_VECTOR, next->first, next->count);
        next++;
    }
    if (operation_takes_address(operation)) {
        op.sources[SOURCE_ADDRESS] = operand_registers(OPERAND_VECTOR, 0, 1);
        next++;
    }
    for (size_t input = 0; input < operation->inputs; input++, next++) {
        op.sources[(input == 0) != swaps_inputs ? SOURCE_DATA : SOURCE_SECOND_DATA] =
            operand_registers(OPERAND_VECTOR, next->first, next->count);
    }
    return op;
}

static void run_instruction(const Check *check, size_t index, Mutation mutation, LdsAccess access)
{
    Op op = op_of(check, index, mutation.swaps_inputs);
    op.ds = check->sequence->instructions[index];
    op.ds.operation = mutation.operation != NULL ? mutation.operation : op.ds.operation;
    op.ds.pattern ^= mutation.pattern_change;
    access.op = &op;
    lds_find_addresses(&access);
    lds_apply(&access);
}

static void run_wave(const Check *check, uint32_t first_lane, Mutation mutation, GroupData state)
{
    const Sequence *sequence = check->sequence;
    const uint32_t lanes = check->machine->wave_size;
    Vector vectors[REGISTERS];
    Wave registers = {.size = lanes, .vector_count = REGISTERS, .vectors = vectors};
    for (size_t index = 0; index < REGISTERS; index++) {
        vector_set_varying(&vectors[index], UINT64_MAX, 0);
    }
    uint32_t(*held)[LAUNCH_WORDS_PER_LANE] =
        (void *)(state.registers + (size_t)first_lane * CHECK_LANE_BYTES);
    memcpy(vectors[0].lanes, check->addresses + first_lane, lanes * sizeof(uint32_t));
    for (uint32_t at = 0; at < lanes * sequence->words; at++) {
        vectors[LAUNCH_FIRST_REGISTER + at / lanes].lanes[at % lanes] =
            held[at % lanes][at / lanes];
    }
    const LdsAccess access = {.machine = check->machine,
                              .exec = mutation.ignores_exec ? lanes_below(lanes) : check->lanes_on,
                              .registers = &registers,
                              .lds = state.image};
    /* Only atomics need every repeat, and the test is quicker without the rest. */
    const size_t runs = sequence->has_atomic ? check->iterations * kernel_repeats(sequence) : 3;
    for (size_t step = 0; !mutation.does_nothing && step < runs * sequence->count; step++) {
        run_instruction(check, step % sequence->count, mutation, access);
    }
    for (uint32_t at = 0; at < lanes * sequence->words; at++) {
        held[at % lanes][at / lanes] =
            vectors[LAUNCH_FIRST_REGISTER + at / lanes].lanes[at % lanes];
    }
}

static GroupData run(Arena *arena, const Check *check, Mutation mutation)
{
    const GroupData state = check_new_data(arena, check);
    memcpy(state.image, check->before.image, check->lds_bytes);
    memcpy(state.registers, check->before.registers, (size_t)check->group_size * CHECK_LANE_BYTES);
    for (uint32_t lane = 0; lane < check->group_size; lane += check->machine->wave_size) {
        run_wave(check, lane, mutation, state);
    }
    return state;
}

static void assert_outcome(const Checks *checks, Mutation mutation, bool passes)
{
    Arena scratch = {0};
    const char *fault = NULL;
    for (size_t index = checks->count; fault == NULL && index-- > 0;) {
        fault = check_find_fault(&scratch, &checks->checks[index],
                                 run(&scratch, &checks->checks[index], mutation));
    }
    if ((fault == NULL) != passes) {
        fail_msg("%s on %s, run as %s: %s", checks->checks->sequence->text,
                 checks->checks->machine->target.name,
                 mutation.operation != NULL ? operation_name(mutation.operation) : "itself",
                 fault != NULL ? fault : "it passes");
    }
    arena_free(&scratch);
}

/* Whether the other could stand in a kernel with the same operands, and any allowed data tells it.
 */
static bool is_neighbour(const Operation *wanted, const Operation *other, const Target *target)
{
    const Instruction one = instruction_make(wanted);
    const Instruction two = instruction_make(other);
    /* Float and integer comparisons differ only on zeros and NaNs, which the data avoids. */
    const bool both_compare =
        wanted->action == ACTION_COMPARE_SWAP && other->action == wanted->action;
    /* Where registers have ECC, a d16 read may clear the other half. */
    const bool may_clear =
        (target->family->generation == 9 || target->family->isa == ISA_GFX1250) &&
        wanted->returns && wanted->half == HALF_LOW && other->half == HALF_NONE;
    return other != wanted && other->direction == wanted->direction &&
           operation_exists_on(other, target) && !both_compare && !may_clear &&
           instruction_addresses(&one) == 1 && instruction_addresses(&two) == 1 &&
           other->inputs == wanted->inputs &&
           instruction_result_words(&one) == instruction_result_words(&two) &&
           instruction_words(&one) == instruction_words(&two) &&
           operation_takes_address(other) == operation_takes_address(wanted);
}

static void check_operation(const Machine *machine, const Sequence *sequence)
{
    Arena scratch = {0};
    const Operation *operation = sequence->instructions->operation;
    /* One address for all lanes is where a wrong instruction hides best. */
    const Checks checks = strided(&scratch, machine, sequence, 0, machine->wave_size);
    assert_outcome(&checks, (Mutation){0}, true);
    assert_outcome(&checks, (Mutation){.does_nothing = true}, false);
    if (operation->inputs == 2) {
        assert_outcome(&checks, (Mutation){.swaps_inputs = true}, false);
    }
    LIST_EACH (other, &listed_operations) {
        if (is_neighbour(operation, other, &machine->target)) {
            assert_outcome(&checks, (Mutation){.operation = other}, false);
        }
    }
    arena_free(&scratch);
}

static void every_operation_passes_as_itself_and_fails_as_any_other_of_its_shape(void **state)
{
    /* Between them they have every operation, and both orders of compare-and-swap's inputs. */
    const Machine machines[] = {machine_of("gfx1250", 0), machine_of("gfx1100", 0),
                                machine_of("gfx950", 0)};
    LIST_EACH (operation, &listed_operations) {
        size_t tried = 0;
        for (const Machine *machine = machines; machine < machines + COUNT_OF(machines);
             machine++) {
            const bool differs =
                operation->action == ACTION_COMPARE_SWAP || operation->direction != ACCESS_ATOMIC;
            if (operation_exists_on(operation, &machine->target) && (tried++ == 0 || differs)) {
                check_operation(machine, exact(*state, operation_name(operation)));
            }
        }
        assert_true(tried > 0);
    }
}

static void lanes_that_are_off_must_do_nothing(void **state)
{
    static const char *const texts[] = {"ds_read_b32", "ds_write_b64", "ds_add_u32",
                                        "ds_bpermute_b32", "ds_write_addtid_b32"};
    const Machine machine = machine_of("gfx942", 0);
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        const Checks checks = strided(*state, &machine, exact(*state, texts[index]), 8, 5);
        assert_outcome(&checks, (Mutation){0}, true);
        assert_outcome(&checks, (Mutation){.ignores_exec = true}, false);
    }
}

/* The lanes that the first eight take from, as the manuals' examples give them. */
static void swizzles_agree_with_the_manuals(void **state)
{
    static const struct {
        const char *pattern;
        uint32_t sources[8];
    } cases[] = {{"FFT,0", {0, 16, 8, 24, 4, 20, 12, 28}},
                 {"FFT,16", {0, 8, 4, 12, 2, 10, 6, 14}},
                 {"ROTATE,0,1", {1, 2, 3, 4, 5, 6, 7, 8}},
                 {"ROTATE,1,1", {31, 0, 1, 2, 3, 4, 5, 6}},
                 {"QUAD_PERM,1,1,3,0", {1, 1, 3, 0, 5, 5, 7, 4}},
                 {"SWAP,2", {2, 3, 0, 1, 6, 7, 4, 5}},
                 {"REVERSE,8", {7, 6, 5, 4, 3, 2, 1, 0}},
                 {"BROADCAST,4,2", {2, 2, 2, 2, 6, 6, 6, 6}}};
    const Machine machine = machine_of("gfx900", 0);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const Sequence *sequence =
            exact(*state,
                  arena_printf(*state, "ds_swizzle_b32 offset:swizzle(%s)", cases[index].pattern));
        const Checks checks = strided(*state, &machine, sequence, 0, 64);
        const uint8_t *expected = checks.checks->expected.registers;
        for (size_t lane = 0; lane < 8; lane++) {
            assert_memory_equal(
                expected + lane * CHECK_LANE_BYTES,
                expected + (size_t)cases[index].sources[lane] * CHECK_LANE_BYTES + 4, 4);
        }
        assert_outcome(&checks, (Mutation){0}, true);
        assert_outcome(
            &checks,
            (Mutation){.pattern_change = sequence->instructions->pattern >= 0xe000 ? 1 : 32},
            false);
    }
}

static void lanes_may_take_turns_in_any_order_but_each_turn_comes_once(void **state)
{
    const Machine machine = machine_of("gfx1030", 0);
    const Checks checks = strided(*state, &machine, exact(*state, "ds_add_rtn_u32"), 0, 32);
    const GroupData found = run(*state, checks.checks, (Mutation){0});
    assert_memory_not_equal(found.registers, checks.checks->expected.registers, 4);
    assert_null(check_find_fault(*state, checks.checks, found));
    memcpy(found.registers, found.registers + CHECK_LANE_BYTES, 4);
    assert_non_null(check_find_fault(*state, checks.checks, found));
}

/* Lane L takes element L % 4 of lanes L / 4, L / 4 + 4, ... in its sixteen, unlike the simulator.
 */
static void another_transposition_passes_too(void **state)
{
    const Machine machine = machine_of("gfx950", 0);
    const Checks checks = strided(*state, &machine, exact(*state, "ds_read_b64_tr_b16"), 8, 64);
    const Check *check = checks.checks;
    const GroupData found = run(*state, check, (Mutation){0});
    for (size_t lane = 0; lane < check->group_size; lane++) {
        for (size_t element = 0; element < 4; element++) {
            const uint32_t row = check->addresses[lane / 16 * 16 + element * 4 + lane % 16 / 4];
            memcpy(found.registers + lane * CHECK_LANE_BYTES + element * 2,
                   found.image + row + lane % 4 * 2, 2);
        }
    }
    assert_null(check_find_fault(*state, check, found));
    memcpy(found.registers, found.registers + CHECK_LANE_BYTES, 8);
    assert_contains(check_find_fault(*state, check, found), "lane 1 has no column");
}

static const Sequence *random_sequence(Arena *arena, Random *random, const Target *target)
{
    Instruction instructions[4];
    const size_t count = 1 + random_below(random, COUNT_OF(instructions));
    for (Instruction *instruction = instructions; instruction < instructions + count;
         instruction++) {
        const Operation *operation = NULL;
        while (operation == NULL || !operation_exists_on(operation, target)) {
            operation =
                &listed_operations.items[random_below(random, (uint32_t)listed_operations.count)];
        }
        *instruction = instruction_make(operation);
        const bool is_free =
            operation_is_plain(operation) && operation->addressing == ADDRESSING_ONE;
        const uint32_t unit = is_free ? 1
                                      : power_of_two_at_least(operation->bytes) *
                                            (operation->addressing == ADDRESSING_STRIDE64 ? 64 : 1);
        for (size_t slot = 0;
             operation->action != ACTION_SWIZZLE && slot < instruction_addresses(instruction);
             slot++) {
            instruction->offsets[slot] = random_below(random, 3) * unit;
        }
    }
    Error error;
    return sequence_make_exact(arena, instructions, count, &error);
}

static void a_right_device_passes_any_mixture_on_any_addresses(void **state)
{
    (void)state;
    const Machine machines[] = {machine_of("gfx950", 0), machine_of("gfx1030", 64),
                                machine_of("gfx1100", 32), machine_of("gfx1201", 64),
                                machine_of("gfx1250", 0)};
    Random random = random_from_seed(1);
    for (size_t round = 0; round < 100; round++) {
        Arena scratch = {0};
        const Machine *machine = &machines[round % COUNT_OF(machines)];
        const Sequence *sequence = random_sequence(&scratch, &random, &machine->target);
        const uint32_t places = 1 + random_below(&random, 64);
        Visit visit = {.active = UINT64_C(1) << random_below(&random, machine->wave_size)};
        for (uint32_t lane = 0; lane < machine->wave_size; lane++) {
            visit.active |= (LaneSet)(sequence->needs_all_lanes || random_below(&random, 2))
                            << lane;
            visit.addresses[lane] = 16 * random_below(&random, places);
        }
        Checks checks;
        checks.count = checks_make(&scratch, machine, LDS_LIMIT, sequence, &visit, checks.checks);
        assert_outcome(&checks, (Mutation){0}, true);
        arena_free(&scratch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_operation_passes_as_itself_and_fails_as_any_other_of_its_shape),
        TEST(lanes_that_are_off_must_do_nothing),
        TEST(swizzles_agree_with_the_manuals),
        TEST(lanes_may_take_turns_in_any_order_but_each_turn_comes_once),
        TEST(another_transposition_passes_too),
        TEST(a_right_device_passes_any_mixture_on_any_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
