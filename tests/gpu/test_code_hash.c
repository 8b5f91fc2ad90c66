/* A kernel's hash must change with all that the kernel does, and with nothing else. */
#include "../support/support.h"

#include "base/text.h"
#include "gpu/object/code_object.h"
#include "gpu/object/container.h"

#include <string.h>

/* The kernel calls `helper`, and reads `table`. Each part has a default. */
typedef struct {
    const char *before; /* other code, which moves the rest */
    const char *body;
    const char *helper;
    const char *table;
    const char *lds_bytes;
} Parts;

static const char *or_else(const char *text, const char *otherwise)
{
    return text != NULL ? text : otherwise;
}

static uint64_t hash_of(Arena *arena, Parts parts)
{
    char *text = arena_printf(
        arena,
        ".text\n.type helper,@function\nhelper:\n%s\ns_setpc_b64 s[30:31]\n.size helper, .-helper\n"
        ".type other,@function\nother:\n%s\ns_endpgm\n.size other, .-other\n"
        ".p2align 8\n.globl k\n.type k,@function\nk:\n%s\n"
        "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, helper@rel32@lo+4\n"
        "s_addc_u32 s5, s5, helper@rel32@hi+12\ns_swappc_b64 s[30:31], s[4:5]\n"
        "s_getpc_b64 s[6:7]\ns_add_u32 s6, s6, table@rel32@lo+4\n"
        "s_addc_u32 s7, s7, table@rel32@hi+12\ns_endpgm\n.size k, .-k\n"
        ".rodata\n.type table,@object\ntable:\n.long %s\n.size table, 4\n"
        ".p2align 6\n.amdhsa_kernel k\n.amdhsa_group_segment_fixed_size %s\n"
        ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 32\n.end_amdhsa_kernel\n",
        or_else(parts.helper, "ds_read_b32 v1, v0"), or_else(parts.before, ""),
        or_else(parts.body, ""), or_else(parts.table, "4"), or_else(parts.lds_bytes, "256"));
    const DeviceCode code = {CODE_ASSEMBLY, {text, strlen(text)}, "gfx900", ""};
    Target target;
    Bytes bytes;
    CodeObject object = {0};
    Error error;
    assert_true(target_find(code.target_id, &target));
    if (!container_extract(arena, "-", &code, &bytes, &error) ||
        !code_object_open(arena, bytes, &target, &object, &error)) {
        fail_msg("%s", error.message);
    }
    code_object_hash_kernels(&object, &object.kernels);
    uint64_t hash = 0;
    LIST_EACH (kernel, &object.kernels) {
        hash = kernel->code_hash;
    }
    return hash;
}

static const char padding[] = ".rept 200\ns_nop 0\n.endr";

static void moving_a_kernel_keeps_its_hash(void **state)
{
    assert_int_not_equal(hash_of(*state, (Parts){0}), 0);
    assert_int_equal(hash_of(*state, (Parts){0}), hash_of(*state, (Parts){.before = padding}));
}

static void its_code_callees_constants_and_descriptor_change_it(void **state)
{
    const Parts changes[] = {{.body = "s_nop 0"},
                             {.helper = "ds_read_b32 v1, v0 offset:2"},
                             {.table = "128"},
                             {.lds_bytes = "512"}};
    const uint64_t original = hash_of(*state, (Parts){0});
    ARRAY_EACH (change, changes) {
        assert_int_not_equal(hash_of(*state, *change), original);
    }
}

static void code_that_may_go_anywhere_depends_on_the_whole_object(void **state)
{
    static const char *const escapes[] = {"s_cbranch_scc0 other", "s_swappc_b64 s[30:31], s[8:9]"};
    ARRAY_EACH (body, escapes) {
        assert_int_not_equal(hash_of(*state, (Parts){"s_nop 0", .body = *body}),
                             hash_of(*state, (Parts){"s_nop 1", .body = *body}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(moving_a_kernel_keeps_its_hash),
                                       TEST(its_code_callees_constants_and_descriptor_change_it),
                                       TEST(code_that_may_go_anywhere_depends_on_the_whole_object)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
