/* The timed loop is found by its branch, and then read statement by statement against what the
 * kernel must hold:
 *
 *     loop   = access * repeats, wait, [s_wait_alu], counter, branch
 *     access = sequence, [wait]
 *
 * An access has its own wait only with --latency, and s_wait_alu comes only from gfx12 on. */
#include "time/kernel/kernel.h"

#include "base/text.h"
#include "gpu/object/code_object.h"
#include "gpu/object/tools.h"
#include "launch.h"

#include <string.h>

enum { LEAST_DS_PERCENT = 95 };

typedef struct {
    const Statement *next;
    const Statement *branch; /* the last statement of the loop */
    uint32_t data_words;
    VgprRange address; /* no register until an instruction has named it */
} Loop;

bool kernel_find_timed_loop(const Function *function, size_t *first, size_t *branch)
{
    size_t found = 0;
    for (size_t end = 0; end < function->statements.count; end++) {
        size_t start = 0;
        if (!listing_branch_target(function, end, &start) || start > end) {
            continue;
        }
        bool copies = false;
        for (size_t index = start; index < end; index++) {
            copies |= text_starts(function->statements.items[index].text, "global_");
        }
        if (!copies) {
            *first = start;
            *branch = end;
            found++;
        }
    }
    return found == 1;
}

static bool unexpected(const Loop *loop, const char *wanted, Error *error)
{
    return FAIL(error, EXIT_UNUSABLE, "the timed loop has '%s' where %s belongs", loop->next->text,
                wanted);
}

static bool expect(Loop *loop, const char *prefix, const char *wanted, Error *error)
{
    if (loop->next == loop->branch || !text_starts(loop->next->text, prefix)) {
        return unexpected(loop, wanted, error);
    }
    loop->next++;
    return true;
}

static bool expect_wait(Loop *loop, uint32_t generation, Error *error)
{
    return expect(loop, generation >= 12 ? "s_wait_dscnt 0x0" : "s_waitcnt lgkmcnt(0)", "the wait",
                  error);
}

/* An empty `wanted` stands for the address, whose register the compiler chose. It must be the same
 * all through the loop, and none of the data's, so that no access depends on another. */
static bool is_operand(Loop *loop, VgprRange found, VgprRange wanted)
{
    if (wanted.count == 0) {
        const bool holds_data = found.first >= LAUNCH_FIRST_REGISTER &&
                                found.first < LAUNCH_FIRST_REGISTER + loop->data_words;
        if (loop->address.count == 0 && !holds_data) {
            loop->address = found;
        }
        wanted = loop->address;
    }
    return found.first == wanted.first && found.count == wanted.count;
}

static bool is_instruction(Loop *loop, const Instruction *wanted, const DsOperands *operands)
{
    const char *cursor = loop->next->text;
    Instruction found;
    DsOperands written;
    bool same = instruction_parse(&cursor, &found, &written, &(Error){0}) &&
                instruction_compare(&found, wanted) == 0 &&
                written.operand_count == operands->operand_count;
    for (size_t index = 0; same && index < written.operand_count; index++) {
        same = is_operand(loop, written.operands[index], operands->operands[index]);
    }
    return same;
}

static bool expect_sequence(Arena *arena, Loop *loop, const Sequence *sequence,
                            const Target *target, Error *error)
{
    for (size_t index = 0; index < sequence->count; index++, loop->next++) {
        const Instruction *wanted = &sequence->instructions[index];
        const DsOperands operands = kernel_operands(sequence, index, target);
        if (!is_instruction(loop, wanted, &operands)) {
            return unexpected(loop,
                              arena_printf(arena, "%s%s on v%u",
                                           operation_name_on(wanted->operation, target),
                                           instruction_offset_text(arena, wanted),
                                           LAUNCH_FIRST_REGISTER + sequence->first_words[index]),
                              error);
        }
    }
    return true;
}

static bool inspect_loop(Arena *arena, const Function *function, Kernel kernel,
                         const Machine *machine, Error *error)
{
    const Sequence *sequence = kernel.sequence;
    const uint32_t generation = machine->target.family->generation;
    size_t first = 0;
    size_t branch = 0;
    if (!kernel_find_timed_loop(function, &first, &branch)) {
        return FAIL(error, EXIT_UNUSABLE, "it does not have exactly one timed loop");
    }
    const Statement *statements = function->statements.items;
    Loop loop = {&statements[first], &statements[branch], .data_words = sequence->words};
    const size_t length = branch - first + 1;
    const uint32_t repeats = kernel_repeats(sequence);
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        if (!expect_sequence(arena, &loop, sequence, &machine->target, error) ||
            (kernel.latency && !expect_wait(&loop, generation, error))) {
            return false;
        }
    }
    if (!expect_wait(&loop, generation, error) ||
        (generation >= 12 && !expect(&loop, "s_wait_alu ", "s_wait_alu", error))) {
        return false;
    }
    const char *step = strrchr(loop.next->text, ',');
    if (step == NULL || !text_equal(step, ", 1")) {
        return unexpected(&loop, "the counter", error);
    }
    if (!expect(&loop, generation >= 12 ? "s_sub_co_u32 " : "s_sub_u32 ", "the counter", error)) {
        return false;
    }
    if (loop.next != loop.branch || !text_starts(loop.branch->text, "s_cbranch_scc0 ")) {
        return unexpected(&loop, "the branch", error);
    }
    return kernel.latency || 100 * sequence->count * repeats >= LEAST_DS_PERCENT * length ||
           FAIL(error, EXIT_UNUSABLE, "under %d%% of the timed loop is DS instructions",
                LEAST_DS_PERCENT);
}

/* Kernels of release 0.2 have the same names and arguments, but report only a count. */
static bool inspect_stamps(const Function *function, Error *error)
{
    LIST_EACH (statement, &function->statements) {
        if (strcasestr(statement->text, "realtime") != NULL) {
            return true;
        }
    }
    return FAIL(error, EXIT_UNUSABLE, "it never reads the real-time counter");
}

static bool inspect_descriptor(const KernelDescriptor *descriptor, const Machine *machine,
                               Error *error)
{
    if (descriptor->scratch_bytes != 0) {
        return FAIL(error, EXIT_UNUSABLE, "it spills to scratch memory");
    }
    if (descriptor->static_lds_bytes != 0) {
        return FAIL(error, EXIT_UNUSABLE, "it has LDS of its own, which would move every address");
    }
    return (descriptor->wave_size == machine->wave_size && descriptor->mode == machine->mode) ||
           FAIL(error, EXIT_UNUSABLE, "it was built for wave%u in %s mode, not wave%u in %s mode",
                descriptor->wave_size, mode_names[descriptor->mode], machine->wave_size,
                mode_names[machine->mode]);
}

bool kernel_inspect_listing(Arena *arena, Bytes object, const Listing *listing,
                            const KernelSet *set, Error *error)
{
    const Target *target = &set->machine.target;
    LIST_EACH (kernel, &set->kernels) {
        const char *name = kernel_name(arena, *kernel);
        const Function *function = listing_find(listing, name);
        KernelDescriptor descriptor;
        if (function == NULL || !code_object_descriptor(object, target, name, &descriptor)) {
            return FAIL(error, EXIT_UNUSABLE, "the %s code has no kernel for %s", target->name,
                        kernel->sequence->label);
        }
        if (!inspect_descriptor(&descriptor, &set->machine, error) ||
            !inspect_stamps(function, error) ||
            !inspect_loop(arena, function, *kernel, &set->machine, error)) {
            return FAIL_WITHIN(error, "the %s kernel for %s fails inspection", target->name,
                               kernel->sequence->label);
        }
    }
    return true;
}

bool kernel_inspect(Arena *arena, Bytes object, const KernelSet *set, Error *error)
{
    Listing listing;
    return tool_disassemble(arena, object, &set->machine.target, 0, &listing, error) &&
           kernel_inspect_listing(arena, object, &listing, set, error);
}
