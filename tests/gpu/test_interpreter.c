/* What compiled C does not show: opcodes that work across lanes, operands of memory instructions,
 * and what stays known when something is not. */
#include "../support/support.h"

#include "base/text.h"
#include "gpu/interpreter/interpreter.h"

#include <string.h>

static Program decode(Arena *arena, const char *processor, const char *code, uint32_t *wave_size)
{
    Target target;
    assert_true(target_find(processor, &target));
    const Machine machine = machine_default(&target);
    Function function = {0};
    char *rest = arena_string(arena, code);
    for (char *line; (line = strsep(&rest, ";")) != NULL;) {
        const Statement statement = {text_trim(line), .address = 4 * function.statements.count};
        LIST_PUSH(arena, &function.statements, statement);
    }
    *wave_size = machine.wave_size;
    return program_decode(arena, decoder_make(arena, &machine), &function);
}

/* v0 is the lane's number, v1 is loaded data, s0 an argument, and s1 and v2 are 0x12345678. It
 * passes by every branch that it cannot decide. */
static Wave run(Arena *arena, const char *processor, const char *code)
{
    Program *program = NEW(arena, Program, 1);
    uint32_t size = 0;
    *program = decode(arena, processor, code, &size);
    Wave wave = wave_make(arena, program, size, VECTOR_COUNT, formulas_make(arena));
    vector_set_varying(&wave.vectors[0], UINT64_MAX, 0);
    for (uint32_t lane = 0; lane < size; lane++) {
        wave.vectors[0].lanes[lane] = lane;
    }
    vector_set_unknown(&wave.vectors[1], taint_make(TAINT_LOADED, 0));
    vector_set_uniform(&wave.vectors[2], 0x12345678);
    wave.scalars[0] = scalar_unknown(taint_make(TAINT_ARGUMENT, 0));
    wave.scalars[1] = scalar_known(0x12345678);
    while (interpreter_step(&wave, &(Hooks){0}).kind != STEP_LOST) {
    }
    return wave;
}

/* Lane 5 of the register in hexadecimal, or the taint of its being unknown. */
static const char *describe(Arena *arena, const Wave *wave, const char *name)
{
    Operands operands;
    operands_parse(arena_printf(arena, " %s", name), &operands);
    Vector spare;
    const Vector *vector = wave_read(wave, operands.items[0], 0, &spare);
    return (vector_known_lanes(vector) >> 5 & 1) != 0
               ? arena_printf(arena, "%x", vector_lane(vector, 5))
               : taint_names[taint_kind(vector_taint(vector))];
}

typedef struct {
    const char *processor;
    const char *code;
    const char *name;
    const char *expected;
} Example;

static void expect_each(Arena *arena, const Example *examples, size_t count)
{
    for (const Example *example = examples; example < examples + count; example++) {
        const Wave wave = run(arena, example->processor, example->code);
        const char *found = describe(arena, &wave, example->name);
        if (!text_equal(found, example->expected)) {
            fail_msg("%s is %s, not %s, after %s", example->name, found, example->expected,
                     example->code);
        }
    }
}

static void lanes_halves_and_pairs_move_as_the_manuals_say(void **state)
{
    static const Example examples[] = {
        {"gfx900", "v_mbcnt_lo_u32_b32 v3, 0xfd, 16; v_mbcnt_hi_u32_b32 v3, -1, v3", "v3", "14"},
        {"gfx900",
         "v_mbcnt_lo_u32_b32 v3, -1, 0; v_mbcnt_hi_u32_b32 v3, -1, v3; v_readlane_b32 s2, v3, 45",
         "s2", "2d"},
        {"gfx1030", "s_mov_b32 exec_lo, 0x300; v_readfirstlane_b32 s2, v0", "s2", "8"},
        {"gfx1030", "s_mov_b32 exec_lo, 0; v_writelane_b32 v1, s1, 37; v_readlane_b32 s2, v1, 5",
         "s2", "12345678"},
        {"gfx1030", "v_writelane_b32 v1, s1, 4; v_readlane_b32 s2, v1, 5", "s2", "loaded"},
        {"gfx1030", "v_swap_b32 v0, v2", "v2", "5"},
        {"gfx1100", "v_swap_b16 v0.l, v2.h", "v2", "55678"},
        {"gfx1100", "v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v3, v0", "v3", "5"},
        {"gfx1100", "s_mov_b32 vcc_lo, 32; v_dual_cndmask_b32 v3, v1, v0 :: v_dual_mov_b32 v4, 0",
         "v3", "5"},
        {"gfx1250", "v_dual_mov_b32 v4, 0 :: v_dual_bitop2_b32 v3, 12, v0 bitop3:0x14", "v3", "9"},
        {"gfx942",
         "v_mov_b32 v3, 7; v_pk_mov_b32 v[4:5], v[2:3], v[0:1] op_sel:[1,0]; v_lshl_or_b32 v4, v4, "
         "4, v5",
         "v4", "75"},
        {"gfx908", "v_accvgpr_write_b32 a0, v2; v_accvgpr_read_b32 v3, a0", "v3", "12345678"},
        {"gfx900", "v_add_u16_e32 v2, 1, v0", "v2", "6"},
        {"gfx1030", "v_add_nc_u16 v2, v0, 1", "v2", "12340006"},
        {"gfx900", "v_mad_u16 v2, v0, 2, v2 op_sel:[0,0,1,1]", "v2", "123e5678"},
        {"gfx1201", "v_mov_b16_e32 v1.h, v0.l; v_lshrrev_b16 v2.l, 1, v1.h", "v2", "12340002"},
        {"gfx900",
         "v_sub_u32_sdwa v2, v0, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:DWORD "
         "src1_sel:BYTE_3",
         "v2", "1234f378"},
        {"gfx900", "s_pack_lh_b32_b16 s2, 3, s1", "s2", "12340003"},
        {"gfx1100", "s_pack_hl_b32_b16 s2, s1, 3", "s2", "31234"},
        {"gfx900", "s_bfm_b32 s2, 3, 4; s_brev_b32 s2, s2", "s2", "e000000"},
        {"gfx900", "v_alignbyte_b32 v3, v0, v2, 1", "v3", "5123456"},
        {"gfx900", "s_nop 0; s_getpc_b64 s[2:3]", "s2", "8"},
        {"gfx900", "s_nop 0; s_swappc_b64 s[2:3], s[0:1]", "s2", "8"},
        {"gfx1030", "s_mov_b32 exec_lo, 12; s_andn1_saveexec_b32 s2, 10", "exec_lo", "4"},
        {"gfx1030", "s_mov_b32 exec_lo, 12; s_andn2_wrexec_b32 s2, 10", "s2", "2"},
        {"gfx900", "v_cmpx_gt_u32_e64 s[2:3], 6, v0; s_and_b32 s2, s2, exec_lo", "s2", "3f"}};
    expect_each(*state, examples, COUNT_OF(examples));
}

static void a_result_needs_only_the_sources_that_affect_it(void **state)
{
    static const Example examples[] = {
        {"gfx900", "v_and_b32_e32 v3, 0, v1", "v3", "0"},
        {"gfx900", "s_mul_i32 s2, 0, s0", "s2", "0"},
        {"gfx900", "s_mul_i32 s2, 2, s0", "s2", "argument"},
        {"gfx900", "v_mad_u32_u24 v3, v1, 0, v0", "v3", "5"},
        {"gfx900", "v_add_u32_e32 v3, s0, v1", "v3", "loaded"},
        {"gfx900", "v_cmp_gt_u32_e32 vcc, 9, v0; v_cndmask_b32_e32 v3, v1, v0, vcc", "v3", "5"},
        {"gfx900", "v_cmp_gt_u32_e32 vcc, s0, v0; v_cndmask_b32_e32 v3, 5, v0, vcc", "v3", "5"},
        {"gfx900", "v_cmp_gt_u32_e32 vcc, s0, v0; v_cndmask_b32_e32 v3, 4, v0, vcc", "v3",
         "argument"},
        {"gfx900", "v_lshl_or_b32 v3, v1, 10, v0; v_and_b32_e32 v3, 0x3ff, v3", "v3", "5"},
        {"gfx1030", "v_mad_u64_u32 v[4:5], null, v0, 2, v[2:3]", "v4", "12345682"},
        {"gfx1030", "v_mad_u64_u32 v[4:5], null, v0, 2, v[2:3]", "v5", "uninitialised"},
        {"gfx1030", "v_add_nc_u16 v1, v0, 1; v_add_nc_u32_e32 v3, 1, v1; v_bfe_u32 v3, v3, 0, 16",
         "v3", "7"}};
    expect_each(*state, examples, COUNT_OF(examples));
}

#define IF                                                                                         \
    "v_cmp_gt_u32_e32 vcc, s0, v0; s_and_saveexec_b64 s[4:5], vcc; s_xor_b64 s[4:5], exec, "       \
    "s[4:5];"
#define ELSE "s_or_saveexec_b64 s[4:5], s[4:5]; s_xor_b64 exec, exec, s[4:5];"
#define END_IF "s_or_b64 exec, exec, s[4:5]"
#define PASS                                                                                       \
    "v_add_u32_e32 v2, 1, v2; v_cmp_gt_u32_e32 vcc, v2, v1; s_or_b64 s[6:7], vcc, s[6:7]; "        \
    "s_andn2_b64 exec, exec, s[6:7];"
#define LOOP "s_mov_b64 s[6:7], 0;" PASS PASS PASS "s_or_b64 s[6:7], s[6:7], exec;"

static void what_is_written_under_an_unknown_exec_is_known_only_there(void **state)
{
    static const Example examples[] = {
        {"gfx900", IF "s_nop 0", "exec_lo", "argument"},
        {"gfx900", IF ELSE END_IF, "exec_hi", "ffffffff"},
        {"gfx900", IF "v_lshlrev_b32_e32 v2, 2, v0", "v2", "14"},
        {"gfx900", IF "v_lshlrev_b32_e32 v2, 2, v0;" ELSE END_IF, "v2", "argument"},
        {"gfx900", IF "v_mov_b32_e32 v2, v1;" ELSE "s_nop 0", "v2", "12345678"},
        {"gfx900", IF "v_mov_b32_e32 v1, 3;" ELSE "v_mov_b32_e32 v1, 3;" END_IF, "v1", "3"},
        {"gfx900", IF "v_cmp_gt_u32_e32 vcc, 9, v0; v_cndmask_b32_e32 v3, v1, v0, vcc", "v3", "5"},
        {"gfx900", IF "v_readfirstlane_b32 s2, v2", "s2", "12345678"},
        {"gfx900", IF "v_readfirstlane_b32 s2, v0", "s2", "argument"},
        {"gfx900", IF "s_and_b64 vcc, exec, -1; s_cbranch_vccnz 1; s_mov_b32 s1, 0; s_nop 0", "s1",
         "12345678"},
        {"gfx900", LOOP "s_nop 0", "v2", "1234567b"},
        {"gfx900", LOOP "s_or_b64 exec, exec, s[6:7]", "exec_lo", "ffffffff"},
        {"gfx900", LOOP "s_or_b64 exec, exec, s[6:7]", "v2", "loaded"}};
    expect_each(*state, examples, COUNT_OF(examples));
}

#define ZEROS "s_mov_b64 vcc, 0; s_cmp_eq_u32 0, 1; v_mov_b32 v3, 0;"

static void an_opcode_with_no_row_forgets_all_that_it_may_write(void **state)
{
    static const Example examples[] = {
        {"gfx900", "v_sqrt_f32_e32 v2, v0", "v2", "opcode"},
        {"gfx900", "v_sqrt_f32_e32 v2, v1", "v2", "loaded"},
        {"gfx900", "v_ldexp_f32 v3, s1, v0", "s1", "12345678"},
        {"gfx900", "v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf", "v2", "opcode"},
        {"gfx900", "v_mul_f32_e64 v2, v0, v0 mul:2", "v2", "opcode"},
        {"gfx900", ZEROS "s_wqm_b32 s2, s1", "src_scc", "opcode"},
        {"gfx900", ZEROS "v_div_scale_f32 v4, vcc, v0, v0, v0", "vcc_hi", "opcode"},
        {"gfx900", ZEROS "v_addc_co_u32_dpp v4, vcc, v0, v0, vcc row_shr:1", "vcc_lo", "opcode"},
        {"gfx900", "v_cmpx_class_f32_e32 vcc, v0, v0", "exec_hi", "opcode"},
        {"gfx1030", "v_cmpx_class_f32_e32 v2, v0", "exec_lo", "opcode"},
        {"gfx1030", "v_cmpx_class_f32_e32 v2, v0; s_mov_b32 exec_lo, -1", "v2", "12345678"},
        {"gfx950", ZEROS "v_permlane16_swap_b32_e32 v3, v2", "v2", "opcode"},
        {"gfx1030", ZEROS "v_movreld_b32_e32 v2, v0", "v3", "opcode"},
        {"gfx900",
         ZEROS "s_set_gpr_idx_on s0, gpr_idx(DST); v_mov_b32_e32 v2, 0; s_set_gpr_idx_off", "v3",
         "opcode"},
        {"gfx1100", "v_dual_mov_b32 v3, v0 :: v_dual_max_f32 v2, v0, v0", "v2", "opcode"},
        {"gfx1100", "v_dual_max_f32 v2, v0, v0 :: v_dual_mov_b32 v3, v0", "v3", "5"},
        {"gfx900", "ds_append v2", "v2", "loaded"},
        {"gfx900", "global_atomic_add v2, v0, v0, s[0:1] glc", "v2", "loaded"},
        {"gfx900", "global_atomic_add v2, v0, s[0:1]", "v2", "12345678"},
        {"gfx900", "ds_read_u16_d16_hi v2, v0; v_and_b32_e32 v2, 0xffff, v2", "v2", "5678"}};
    expect_each(*state, examples, COUNT_OF(examples));
}

static const char *describe_access(Arena *arena, const Op *op)
{
    const Operand places[] = {op->results[0], op->sources[SOURCE_ADDRESS], op->sources[SOURCE_DATA],
                              op->sources[SOURCE_BASE], op->sources[SOURCE_OFFSET]};
    const char *text =
        arena_printf(arena, "%u%s%s%+d:", op->memory.bytes, op->memory.is_signed ? " signed" : "",
                     op->memory.uses_lds ? " lds" : "", op->memory.offset);
    for (const Operand *place = places; place < places + COUNT_OF(places); place++) {
        text = place->count == 0 ? arena_printf(arena, "%s -", text)
                                 : arena_printf(arena, "%s %c%u%s", text,
                                                place->kind == OPERAND_VECTOR ? 'v' : 's',
                                                place->first, place->shift != 0 ? ".h" : "");
    }
    return text;
}

static void memory_instructions_have_their_operands_in_one_order(void **state)
{
    /* Bytes and offset; then result, address, data, base and scalar offset. */
    static const char *const examples[][2] = {
        {"s_load_dwordx4 s[4:7], s[0:1], s9 offset:0x10", "16+16: s4 - - s0 s9"},
        {"s_load_i16 s4, s[0:1], 0x8", "2 signed+0: s4 - - s0 -"},
        {"global_load_sbyte_d16_hi v1, v[2:3], off offset:-4", "1 signed-4: v1.h v2 - - -"},
        {"global_store_b96 v1, v[2:4], s[6:7] scope:SCOPE_SYS", "12+0: - v1 v2 s6 -"},
        {"flat_store_d16_hi_b16 v[0:1], v2", "2+0: - v0 v2.h - -"},
        {"scratch_store_b64 off, v[2:3], s32 offset:8", "8+8: - - v2 s32 -"},
        {"scratch_load_dword v1, v2, off", "4+0: v1 v2 - - -"},
        {"buffer_store_dword v1, off, s[0:3], s33 offset:4", "4+4: - - v1 s0 s33"},
        {"buffer_load_ushort v1, v2, s[0:3], 0 offen", "2+0: v1 v2 - s0 -"},
        {"buffer_load_dword v2, s[4:7], s9 offen lds", "4 lds+0: - v2 - s4 s9"},
        {"global_load_lds_dwordx4 v[2:3], off", "16 lds+0: - v2 - - -"},
        {"global_load_async_to_lds_b64 v1, v2, s[4:5]", "8 lds+0: - v2 v1 s4 -"}};
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        uint32_t size = 0;
        const Op *op = decode(*state, "gfx900", examples[index][0], &size).ops.items;
        assert_int_equal(op->kind, OP_MEMORY);
        assert_string_equal(describe_access(*state, op), examples[index][1]);
    }
}

static void control_stops_where_its_user_must_decide(void **state)
{
    static const struct {
        const char *code;
        StepKind kind;
    } examples[] = {{"s_cbranch_scc1 0; s_nop 0", STEP_UNDECIDED},
                    {"s_cbranch_execz 9; s_nop 0", STEP_BRANCHED},
                    {"s_cbranch_execnz 9", STEP_LOST},
                    {"s_setpc_b64 s[30:31]", STEP_JUMP},
                    {"s_cbranch_cdbgsys 0", STEP_JUMP},
                    {".long 0xffffffff", STEP_JUMP},
                    {"s_barrier", STEP_BARRIER},
                    {"s_trap 2", STEP_ENDED}};
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        uint32_t size = 0;
        const Program program = decode(*state, "gfx900", examples[index].code, &size);
        Wave wave = wave_make(*state, &program, size, program.vectors, NULL);
        const Step step = interpreter_step(&wave, &(Hooks){0});
        assert_int_equal(step.kind, examples[index].kind);
        assert_int_equal(step.taint != 0, step.kind == STEP_UNDECIDED || step.kind == STEP_JUMP);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lanes_halves_and_pairs_move_as_the_manuals_say),
        TEST(a_result_needs_only_the_sources_that_affect_it),
        TEST(what_is_written_under_an_unknown_exec_is_known_only_there),
        TEST(an_opcode_with_no_row_forgets_all_that_it_may_write),
        TEST(memory_instructions_have_their_operands_in_one_order),
        TEST(control_stops_where_its_user_must_decide)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
