"""`scan` reads code as it is meant, whoever wrote it and whichever LLVM prints it."""
import shutil

from support import CommandTest

CLANG = "clang-22 -x hip -nogpuinc -nogpulib --cuda-device-only -O3".split()
PRELUDE = """
#define KERNEL(n) extern "C" __attribute__((global, amdgpu_flat_work_group_size(n, n))) void
#define LDS __attribute__((shared, aligned(16)))
#define X __builtin_amdgcn_workitem_id_x()
"""
SHORT_INDEX = """KERNEL(256) k(float *p) {
  LDS float s[2048];
  s[X] = p[X];
  __builtin_amdgcn_s_barrier();
  unsigned short t = X, row = t % 24, column = t / 24, i = (unsigned short)(row << 5) | column;
  p[X] = s[i];
}"""
REAL_TRUE16 = ("-Xclang", "-target-feature", "-Xclang", "+real-true16")
# With v0 as the lane's number, on gfx9.
CLEAN = "v_lshlrev_b32 v1, 2, v0"
CONFLICT = "v_lshlrev_b32 v1, 7, v0"
READ = "ds_read_b32 v2, v1"


def assembly(body, target="gfx942", name="k", descriptor="", after=""):
    if target in ("gfx90a", "gfx942", "gfx950"):
        descriptor += "\n.amdhsa_accum_offset 8"
    elif not target.startswith("gfx9"):
        descriptor += "\n.amdhsa_wavefront_size32 1"
    return f""".amdgcn_target "amdgcn-amd-amdhsa--{target}"
.text
.globl {name}
.p2align 8
.type {name},@function
{name}:
{body}
s_endpgm
.L{name}_end:
.size {name}, .L{name}_end-{name}
{after}
.rodata
.p2align 6
.amdhsa_kernel {name}
.amdhsa_group_segment_fixed_size 16384
.amdhsa_next_free_vgpr 64
.amdhsa_next_free_sgpr 16
{descriptor}
.end_amdhsa_kernel
"""


class ReadingTest(CommandTest):
    def compile(self, name, source, *flags, target="gfx942"):
        path = self.write(name + ".hip", PRELUDE + source)
        self.execute(*CLANG, f"--offload-arch={target}", *flags, path.name, "-o", name)
        return name

    def scan(self, *lines, target="gfx942", **parts):
        """The rows of one wave that runs these lines."""
        path = self.write("k.s", assembly("\n".join(lines), target, **parts))
        return self.rows("scan", path, "--block", 64 if target.startswith("gfx9") else 32)

    def verdicts(self, *lines, **options):
        return [row["verdict"] for row in self.scan(*lines, **options)]


class DecodingTest(ReadingTest):
    def test_a_branch_to_a_label_of_any_name(self):
        for label in ("again", "s4", '"12"', '"a/b, c; d // e"'):
            with self.subTest(label):
                (row,) = self.scan(
                    CONFLICT,
                    f"s_mov_b32 s4, 0\ns_branch .Lagain\n{CLEAN}\n.Lagain:\n{label}:",
                    READ,
                    "s_add_u32 s4, s4, 1\ns_cmp_lt_u32 s4, 4\ns_cbranch_scc1 .Lagain",
                )
                self.assertEqual(
                    (row["extra_cycles"], row["base_cycles"], row["exact"]), ("248", "8", "yes")
                )

    def test_halves_of_registers_with_every_disassembler(self):
        for target, flags, versions in (
            ("gfx1100", (), (15, 19, 22)),
            ("gfx1201", REAL_TRUE16, (19, 22)),
        ):
            code = self.compile(target, SHORT_INDEX, *flags, target=target)
            for objdump in filter(shutil.which, (f"llvm-objdump-{each}" for each in versions)):
                with self.subTest(target=target, objdump=objdump):
                    row = self.rows("scan", code, env={"DSBENCH_OBJDUMP": objdump})[-1]
                    self.assertEqual((row["ways"], row["extra_cycles"]), ("24", "160"))

    def test_registers_past_v255(self):
        def misaligned(*lines):
            """None where the address is not known. gfx1250 has no verdict on an aligned one."""
            return [
                row["verdict"] == "misaligned" or (False if "lane groups" in row["reason"] else None)
                for row in self.scan(*lines, target="gfx1250")
            ]

        read = "ds_load_b32 v4, v1"
        for bank in (1, 2, 3):
            with self.subTest(bank=bank):
                found = misaligned(
                    f"s_set_vgpr_msb {bank << 6}\nv_lshl_add_u32 v1, v0, 8, 2",
                    f"s_set_vgpr_msb 0\n{CLEAN}\n{read}",
                    f"s_set_vgpr_msb {bank}\n{read}",
                    f"s_set_vgpr_msb {bank << 2}\nv_or_b32 v1, 4, v1\n{read}",
                    "s_set_vgpr_msb 0x155\nv_max3_num_f32 v100, v101, v102, v103",
                )
                self.assertEqual(found, [False, True, True])
        start = f"{CLEAN}\ns_set_vgpr_msb 0x40\nv_mov_b32 v1, 2\ns_set_vgpr_msb 1"
        # A label has the mode of the branch to it, and not of the line above.
        jump = "s_branch .Lthere\ns_set_vgpr_msb 0\ns_endpgm\n.Lthere:"
        self.assertEqual(misaligned(start, jump, read), [True])
        for unsure in (
            "s_cbranch_vccz .Lthere\ns_set_vgpr_msb 0\n.Lthere:",
            "s_setreg_b32 hwreg(HW_REG_WAVE_MODE), s9",
        ):
            self.assertEqual(misaligned(start, unsure, read), [None])

    def test_a_short_literal_in_a_long_operand(self):
        for compare, verdict in (("lt_i64", "conflict"), ("lt_u64", "conflict"), ("gt_i64", "clean")):
            # Signed, the literal is below 0; unsigned, it is below 2 to the 32nd.
            high = int(compare == "lt_u64")
            lines = (
                f"v_mov_b32 v4, 0\nv_mov_b32 v5, {high}\nv_cmp_{compare} vcc, 0x80000000, v[4:5]",
                "v_cndmask_b32_e64 v3, 2, 7, vcc\nv_lshlrev_b32 v1, v3, v0",
            )
            self.assertEqual(self.verdicts(*lines, READ), [verdict], compare)

    def test_a_relative_move_may_write_any_higher_register(self):
        for target, move in (
            ("gfx1030", "s_mov_b32 m0, 40\nv_movreld_b32 v2, v1"),
            ("gfx942", "s_set_gpr_idx_on 40, gpr_idx(DST)\nv_mov_b32 v2, v1\ns_set_gpr_idx_off"),
        ):
            lines = (CONFLICT, "v_lshlrev_b32 v42, 2, v0", move, "ds_read_b32 v3, v42")
            self.assertIn(self.verdicts(*lines, target=target), (["unknown"], ["conflict"]))
        only_reads = "s_set_gpr_idx_on 40, gpr_idx(SRC0)\nv_mov_b32 v0, v0\ns_set_gpr_idx_off"
        self.assertEqual(self.verdicts(CONFLICT, only_reads, READ), ["conflict"])

    def test_instructions_that_may_be_skipped(self):
        def skipping(line):
            return f"s_setvskip s8, 0\n{line}\ns_setvskip 0, 0"

        self.assertEqual(self.verdicts(CONFLICT, skipping(CLEAN), READ), ["unknown"])
        self.assertEqual(self.verdicts(CONFLICT, skipping(READ), READ), ["unknown", "conflict"])
        store = "global_store_dword v[2:3], v0, off"
        (row,) = self.scan(CONFLICT, skipping(store), READ)
        self.assertEqual((row["ways"], row["exact"]), ("32", "yes"))

    def test_zeros_that_the_disassembler_leaves_out_are_not_passed_over(self):
        # Each is v_cndmask_b32 v0, s0, v0, vcc.
        self.assertNotIn("clean", self.verdicts(".long 0, 0, 0", CLEAN, READ))
