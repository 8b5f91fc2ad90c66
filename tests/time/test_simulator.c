/* The simulator, driven through its HIP interface with kernels that dsbench would never load. */
#include "../support/support.h"

#include "base/text.h"
#include "gpu/isa/target.h"
#include "time/device/hip_abi.h"
#include "time/kernel/kernel.h"

#include <string.h>

#define FUNCTION(name, ...) HipStatus name(__VA_ARGS__);
HIP_FUNCTIONS(FUNCTION)
#undef FUNCTION
const char *hipGetErrorString(HipStatus status);
const char *dsbenchSimulate(const char *targets);

/* Every kernel takes one buffer. */
static const char prelude[] =
    "typedef unsigned uint32_t; typedef int int32_t;\n"
    "typedef unsigned long uint64_t; typedef long int64_t;\n"
    "#define KERNEL(name) extern \"C\" __attribute__((global)) void name(uint64_t address)\n"
    "#define BUFFER(Type) ((__attribute__((address_space(1))) Type *)address)\n";

typedef struct {
    unsigned groups;
    unsigned lanes;
    unsigned lds_bytes;
    size_t argument_bytes;
} Size;

static const Size one_wave = {1, 32, 0, sizeof(void *)};

static Bytes compile(Arena *arena, const char *processor, const char *source)
{
    Target target;
    assert_true(target_find(processor, &target));
    const Machine machine = machine_default(&target);
    char *text = arena_printf(arena, "%s%s", prelude, source);
    Bytes object = {0};
    bool unknown_target = false;
    Error error;
    if (!kernel_compile(arena, "clang-22", &machine, (Bytes){text, strlen(text)}, &object,
                        &unknown_target, &error)) {
        fail_msg("%s", error.message);
    }
    return object;
}

static HipModule load(const char *processor, Bytes object)
{
    assert_null(dsbenchSimulate(processor));
    HipModule module = NULL;
    assert_int_equal(hipModuleLoadData(&module, object.data), HIP_OK);
    return module;
}

/* Runs the kernel on a copy of the buffer, copies that back, and returns the simulator's verdict.
 */
static const char *launch(HipModule module, const char *name, Size size, void *buffer, size_t bytes)
{
    HipFunction function = NULL;
    void *arguments[2] = {0};
    assert_int_equal(hipModuleGetFunction(&function, module, name), HIP_OK);
    assert_int_equal(hipMalloc(arguments, bytes), HIP_OK);
    assert_int_equal(hipMemcpy(arguments[0], buffer, bytes, HIP_HOST_TO_DEVICE), HIP_OK);
    void *extra[] = {HIP_TAG_ARGUMENTS, arguments, HIP_TAG_ARGUMENTS_SIZE, &size.argument_bytes,
                     HIP_TAG_END};
    const HipStatus status = hipModuleLaunchKernel(function, size.groups, 1, 1, size.lanes, 1, 1,
                                                   size.lds_bytes, NULL, NULL, extra);
    assert_int_equal(hipMemcpy(buffer, arguments[0], bytes, HIP_DEVICE_TO_HOST), HIP_OK);
    return hipGetErrorString(status);
}

static void expect(const char *verdict, HipModule module, const char *name, Size size)
{
    uint32_t buffer[32] = {0};
    assert_contains(launch(module, name, size, buffer, sizeof buffer), verdict);
}

static void a_launch_that_no_device_could_take_is_refused(void **state)
{
    HipModule module = load("gfx1030", compile(*state, "gfx1030", "KERNEL(idle) {}"));
    expect("no error", module, "idle", (Size){16, 32, 64 << 10, 8});
    expect("one half of its LDS", module, "idle", (Size){16, 32, 48 << 10, 8});
    expect("more LDS than a group may have", module, "idle", (Size){1, 32, (64 << 10) + 4, 8});
    expect("takes 8 bytes of arguments, not 16", module, "idle", (Size){1, 32, 0, 16});
    expect("is no launch", module, "idle", (Size){1, 1056, 0, 8});

    HipEvent events[2];
    float milliseconds = 0;
    assert_true(hipEventCreate(&events[0]) == HIP_OK && hipEventCreate(&events[1]) == HIP_OK);
    assert_int_equal(hipEventRecord(events[0], NULL), HIP_OK);
    assert_int_equal(hipEventElapsedTime(&milliseconds, events[0], events[1]), HIP_INVALID_HANDLE);
    expect("no error", module, "idle", one_wave);
    assert_int_equal(hipEventRecord(events[1], NULL), HIP_OK);
    assert_int_equal(hipEventElapsedTime(&milliseconds, events[0], events[1]), HIP_NOT_READY);
    assert_int_equal(hipEventSynchronize(events[1]), HIP_OK);
    assert_int_equal(hipEventElapsedTime(&milliseconds, events[0], events[1]), HIP_OK);
    assert_true(milliseconds > 0);
}

typedef struct {
    const char *assembly; /* it may use v0 to v7 and s20 to s23; %0 is the buffer's address */
    const char *verdict;
} Snippet;

static void expect_each(Arena *arena, const char *processor, const Snippet *snippets, size_t count)
{
    const char *source = "";
    for (size_t index = 0; index < count; index++) {
        source = arena_printf(arena,
                              "%sKERNEL(k%zu) { asm volatile(R\"(%s)\" :: \"s\"(address) : \"v7\", "
                              "\"s20\", \"s21\", \"s22\", \"s23\"); }\n",
                              source, index, snippets[index].assembly);
    }
    HipModule module = load(processor, compile(arena, processor, source));
    for (size_t index = 0; index < count; index++) {
        expect(snippets[index].verdict, module, arena_printf(arena, "k%zu", index),
               (Size){1, 32, 256, 8});
    }
}

#define DWORD_PER_LANE "v_lshlrev_b32 v1, 2, v0\n"

static void misused_registers_and_memory_are_refused(void **state)
{
    static const Snippet snippets[] = {
        {DWORD_PER_LANE "ds_read_b32 v2, v1\n s_waitcnt lgkmcnt(0)\n global_store_dword v1, v2, %0",
         "no error"},
        {"v_mov_b32 v1, v2", "v2 is read but was never written"},
        {"v_mov_b32 v1, s20", "s20 is read but was never written"},
        {"v_mov_b32 v200, v0", "v200 lies outside the kernel's registers"},
        {DWORD_PER_LANE "global_store_dword v1, v0, %0 offset:4",
         "lane 31's address is out of range"},
        {DWORD_PER_LANE "global_load_dword v2, v1, %0 offset:-4",
         "lane 0's address is out of range"},
        {DWORD_PER_LANE "global_load_dword v2, v1, %0\n v_mov_b32 v3, v2",
         "v2 is used before the wait"},
        {DWORD_PER_LANE "ds_read_b32 v2, v1\n v_mov_b32 v2, 0",
         "v2 is overwritten before the wait"},
        {DWORD_PER_LANE "ds_write_b32 v1, v0\n s_barrier", "a wait is missing"},
        {DWORD_PER_LANE "ds_write_b32 v1, v0 offset:132", "out of range of the 256 bytes of LDS"},
        {"ds_write_addtid_b32 v0", "M0"},
        {"s_mov_b64 exec, 1\n s_barrier", "some lanes are still turned off"},
        {"s_branch -1", "never reaches its end"},
        {"v_sqrt_f32 v1, v0", "unknown instruction"},
        {"s_sleep 1", "unknown instruction"},
        {"s_getreg_b32 s20, hwreg(HW_REG_MODE)", "unknown instruction"},
        {"s_setpc_b64 %0", "unknown instruction"},
        {"ds_append v1", "unknown instruction"},
        {"flat_load_dword v1, v[0:1]", "v1 is read but was never written"},
        {"v_mov_b32 v1, 0\n flat_load_dword v1, v[0:1]", "unknown instruction"},
        {"s_cbranch_vccz 0", "s106 is read but was never written"},
        {"s_memtime s[20:21]\n s_mov_b32 s22, s21", "s21 is used before the wait"},
        {"v_mul_u32_u24_e64 v1, v0, v0 clamp", "unknown instruction"},
        {"v_mov_b32_dpp v1, v0 row_shr:1", "unknown instruction"},
        {"global_store_byte v0, v0, %0", "unknown instruction"}};
    expect_each(*state, "gfx900", snippets, COUNT_OF(snippets));
}

static void the_hazard_of_gfx101x_is_refused(void **state)
{
#define LDS_THEN_BRANCH DWORD_PER_LANE "ds_write_b32 v1, v0\n s_branch 0\n"
    static const Snippet snippets[] = {
        {LDS_THEN_BRANCH "global_store_dword v1, v0, %0", "needs s_waitcnt_vscnt"},
        {LDS_THEN_BRANCH "s_waitcnt_vscnt null, 0\n global_store_dword v1, v0, %0", "no error"}};
    expect_each(*state, "gfx1010", snippets, COUNT_OF(snippets));
}

static void an_odd_register_tuple_is_refused(void **state)
{
    /* The assembler will not write one, so this is ds_read_b64 v[3:4], v1 in machine code. */
    static const Snippet snippets[] = {
        {DWORD_PER_LANE ".long 0xd8ec0000, 0x03000001", "Invalid register"},
        {DWORD_PER_LANE ".long 0xd8ec0000, 0x02000001", "no error"}};
    expect_each(*state, "gfx90a", snippets, COUNT_OF(snippets));
}

static void both_halves_of_a_dual_instruction_read_before_either_writes(void **state)
{
    const char *swap =
        "KERNEL(swap) { uint32_t a = 1, b = 2;\n"
        "asm(\"v_dual_mov_b32 %0, %1 :: v_dual_mov_b32 %1, %0\" : \"+{v2}\"(a), \"+{v3}\"(b));\n"
        "BUFFER(uint32_t)[0] = a; BUFFER(uint32_t)[1] = b; }";
    uint32_t words[2] = {0};
    HipModule module = load("gfx1201", compile(*state, "gfx1201", swap));
    assert_string_equal(launch(module, "swap", one_wave, words, sizeof words), "no error");
    assert_true(words[0] == 2 && words[1] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_launch_that_no_device_could_take_is_refused),
        TEST(misused_registers_and_memory_are_refused), TEST(the_hazard_of_gfx101x_is_refused),
        TEST(an_odd_register_tuple_is_refused),
        TEST(both_halves_of_a_dual_instruction_read_before_either_writes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
