/* The table of targets, against llc. */
#include "../support/support.h"

#include "base/process.h"
#include "base/text.h"
#include "gpu/isa/target.h"

#include <string.h>

static const struct {
    uint32_t vgprs, sgprs;
} uses[] = {{2, 2}, {49, 2}, {65, 2}, {101, 2}, {129, 2}, {201, 2}, {256, 2}, {2, 80}, {2, 92}};

static const char *kernels_with_registers(Arena *arena)
{
    const char *text = "attributes #0 = {\"amdgpu-flat-work-group-size\"=\"1,64\"}\n";
    for (size_t index = 0; index < COUNT_OF(uses); index++) {
        text = arena_printf(arena,
                            "%sdefine amdgpu_kernel void @k%zu() #0 {\n"
                            "call void asm sideeffect \"\", \"~{v%u},~{s%u}\"()\nret void\n}\n",
                            text, index, uses[index].vgprs - 1, uses[index].sgprs - 1);
    }
    return text;
}

static uint32_t next_figure(const char **cursor, const char *label)
{
    *cursor = strstr(*cursor, label);
    assert_non_null(*cursor);
    *cursor += strlen(label);
    return (uint32_t)strtoul(*cursor, NULL, 10);
}

static void occupancy_is_llvms(void **state)
{
    const char *text = kernels_with_registers(*state);
    size_t compared = 0;
    LIST_EACH (target, &listed_targets) {
        const char *const arguments[] = {"llc-22", "-mtriple=amdgcn-amd-amdhsa",
                                         arena_printf(*state, "-mcpu=%s", target->name), NULL};
        ProcessResult result;
        Error error;
        process_run(*state, &(Process){arguments, NULL, text, strlen(text), 60}, &result, &error);
        if (strstr(result.messages.data, "not a recognized processor") != NULL) {
            continue;
        }
        const Machine machine = machine_default(target);
        const uint32_t simds = target->family->simds * machine_cus_per_unit(&machine);
        const char *cursor = result.output.data;
        ARRAY_EACH (use, uses) {
            const uint32_t sgprs = next_figure(&cursor, "; TotalNumSgprs: ");
            const uint32_t vgprs = next_figure(&cursor, "; NumVgprs: ");
            const uint32_t waves = next_figure(&cursor, "; Occupancy: ");
            if (machine_occupancy(&machine, vgprs, sgprs) != waves * simds) {
                fail_msg("%s holds %u waves of %u VGPRs", target->name, waves, use->vgprs);
            }
            compared++;
        }
    }
    assert_true(compared >= 30 * COUNT_OF(uses));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(occupancy_is_llvms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
