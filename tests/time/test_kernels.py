"""Deliberately wrong kernels, which inspection and then the simulator must catch."""
import shutil

from support import BUILD, CommandTest

PAIR = "ds_read2_b32 * 2"
WRONG_OFFSET = "s/offset0:2 offset1:3/offset0:1 offset1:3/"


def after_last_access(instruction):
    """A sed script that puts an instruction before the wait which ends each timed loop."""
    return rf"s/(\tds_[^\n]*\n)(\ts_wait[^\n]*\n\ts_sub)/\1\t{instruction}\n\2/g"


class KernelTest(CommandTest):
    def build_edited(self, edit, target="gfx900", sequence=PAIR):
        """Compiles through a wrapper that edits the source."""
        self.write("edit.sed", edit)
        compiler = self.script(
            "compiler", f'sed -i -f "{self.dir}/edit.sed" kernels.hip && clang-22 "$@"'
        )
        return self.verify(target, sequence, None, HIPCC=str(compiler), DSBENCH_KERNELS=".")

    def verify(self, target, sequence, status, **env):
        arguments = ("--simulate", target, "--sequence", sequence, "--offset", "4")
        return self.dsbench("verify", *arguments, status=status, env=env)

    def simulator_says(self, message, edit, target="gfx900", sequence=PAIR, status=3):
        """Inspection disassembles the true code, and the simulator, which comes next, an edit."""
        self.write("edit.sed", edit)
        (self.dir / "inspected").unlink(missing_ok=True)
        objdump = self.script(
            "objdump",
            f'cd "{self.dir}"\n'
            'test -e inspected || { touch inspected; exec llvm-objdump-22 "$@"; }\n'
            'llvm-objdump-22 "$@" | sed -Ez -f edit.sed',
        )
        result = self.verify(target, sequence, status, DSBENCH_OBJDUMP=str(objdump))
        self.assertIn(message, result.stderr)

    def test_an_unedited_kernel_passes(self):
        self.assertEqual(self.build_edited("").returncode, 0)
        self.simulator_says("", "", status=0)

    def test_inspection_refuses_any_other_loop(self):
        for edit, message in (
            (WRONG_OFFSET, "where ds_read2_b32 offset0:2 offset1:3 on v10 belongs"),
            ('s/^#define DS_WAIT .*/#define DS_WAIT ""/', "where the wait belongs"),
            (r's/".endr\\n"/"s_nop 0\\n.endr\\n"/', "has 's_nop 0'"),
            ('s/".rept " #repeats/".rept 47"/', "has 's_waitcnt lgkmcnt(0)'"),
            (r"s/%\[remaining\], 1/%[remaining], 2/", "where the counter belongs"),
            (r"s/b32 v\[10:11\]/b32 v[8:9]/", "on v10 belongs"),
            ("s/^    Quad data.*/&volatile Word spill[4]; spill[lane % 4] = 1;/", "spills"),
            (
                "s/^extern __attribute__((shared)) Word lds.*/"
                "static __attribute__((shared)) Word lds[64];/",
                "LDS of its own",
            ),
        ):
            with self.subTest(edit):
                result = self.build_edited(edit)
                self.assertEqual(result.returncode, 3)
                self.assertIn(message, result.stderr)

    def test_inspection_refuses_other_operands_or_another_operation(self):
        for edit, target, sequence in (
            (r"s/v\[8:8\], v\[9:9\]/v9, v8/", "gfx900", "ds_cmpst_b32"),
            (r"s/v\[9:9\], v\[8:8\]/v8, v9/", "gfx1100", "ds_cmpst_b32"),
            (r"s/v\[8:8\], %\[address\]/v8, v8/", "gfx900", "ds_bpermute_b32"),
            ("s/offset:1055/offset:2079/", "gfx900", "ds_swizzle_b32 offset:swizzle(SWAP,1)"),
        ):
            with self.subTest(edit):
                self.assertIn("belongs", self.build_edited(edit, target, sequence).stderr)

    def test_verification_catches_a_wrong_offset_in_either_direction(self):
        self.simulator_says("lane 0 has", f"{WRONG_OFFSET}g", status=1)
        self.simulator_says("LDS byte", f"{WRONG_OFFSET}g", sequence="ds_write2_b32 * 2", status=1)

    def test_verification_catches_a_neighbouring_atomic(self):
        self.simulator_says("LDS byte", r"s/\tds_xor_b32/\tds_or_b32/g", "gfx900", "ds_xor_b32", 1)

    def test_guard_bytes_catch_a_stray_write(self):
        stray = after_last_access("ds_write_b8 v1, v8 offset:262")
        self.simulator_says("a guard", stray, sequence="ds_write_b32", status=1)

    def test_the_simulator_catches_a_missing_wait(self):
        no_wait = r"s/(\tds_[^\n]*\n)\ts_wait\S* \S*([^\n]*\n\ts_sub)/\1\ts_nop 0\2/g"
        self.simulator_says("a wait is missing", no_wait)
        self.simulator_says("a wait is missing", no_wait, "gfx1100")
        self.simulator_says("v8 is used before", after_last_access("v_mov_b32_e32 v9, v8"))

    def test_the_simulator_catches_an_address_out_of_range(self):
        self.simulator_says("out of range", after_last_access("ds_read_b32 v8, v0 offset:65000"))

    def test_the_simulator_refuses_a_misaligned_atomic(self):
        self.simulator_says("can hang", after_last_access("ds_add_u32 v0, v0"))

    def test_the_simulator_catches_an_unknown_instruction(self):
        self.simulator_says("unknown instruction", after_last_access("v_sin_f32_e32 v0, v0"))

    def test_the_simulator_wants_m0_cleared_for_addtid(self):
        self.simulator_says("M0", "s/m0, 0/m0, -1/g", "gfx1100", "ds_read_addtid_b32")

    def test_the_simulator_wants_the_gfx101x_hazard_guarded(self):
        unguarded = "s/s_waitcnt_vscnt null, 0x0/s_nop 0/g; s/s_barrier /s_nop 0 /g"
        self.simulator_says("s_waitcnt_vscnt", unguarded, "gfx1010")

    def test_code_for_another_target_is_refused(self):
        shutil.copy(BUILD / "kernels" / "gfx1030.co", self.dir / "gfx900.co")
        message = self.verify("gfx900", PAIR, 3, DSBENCH_KERNELS=".").stderr
        self.assertIn("for another target", message)

    def test_a_target_with_no_prebuilt_code_is_compiled_on_the_spot(self):
        message = self.verify("gfx950", PAIR, 0, DSBENCH_KERNELS=".").stderr
        self.assertRegex(message, r"compiling \d kernels? for gfx950")
        for compiler, cause in (
            ("absent", "cannot run absent"),
            ("false", "exited with status 1"),
            ("true", "wrote no code object"),
        ):
            message = self.verify("gfx950", PAIR, 3, HIPCC=compiler, DSBENCH_KERNELS=".").stderr
            self.assertRegex(message, f"no code for gfx950 .*HIPCC.*{cause}")

    def test_an_awkward_temporary_directory_reaches_no_shell(self):
        awkward = self.dir / "a 'b' $(touch hit) `touch hit`"
        awkward.mkdir()
        self.verify("gfx900", PAIR, 0, TMPDIR=str(awkward), DSBENCH_KERNELS=".")
        self.assertEqual(list(awkward.iterdir()), [])
