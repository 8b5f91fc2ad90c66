"""Deliberately wrong kernels, which inspection and then the simulator must catch."""
import shutil

from support import BUILD, CommandTest

PAIR = "ds_read2_b32 * 2"
WRONG_OFFSET = "s/offset0:2 offset1:3/offset0:1 offset1:3/"
NO_WAIT = 's/^#define DS_WAIT .*/#define DS_WAIT ""/'


class KernelTest(CommandTest):
    def build_edited(self, edit, target="gfx900", sequence=PAIR):
        """Compiles through a wrapper that edits the source, and keeps the code object."""
        self.write("edit.sed", edit)
        compiler = self.script(
            "compiler",
            f'sed -i -f "{self.dir}/edit.sed" kernels.hip && '
            f'clang-22 "$@" && cp kernels.co "{self.dir}/{target}.co"',
        )
        (self.dir / f"{target}.co").unlink(missing_ok=True)
        return self.verify(target, sequence, None, HIPCC=str(compiler))

    def verify(self, target, sequence, status, **env):
        return self.dsbench(
            "verify",
            "--simulate",
            target,
            "--sequence",
            sequence,
            "--align",
            "4",
            status=status,
            env={"DSBENCH_KERNELS": ".", **env},
        )

    def simulator_says(self, message, edit, target="gfx900", sequence=PAIR, status=3):
        self.build_edited(edit, target, sequence)
        self.assertIn(message, self.verify(target, sequence, status).stderr)

    def test_an_unedited_kernel_passes(self):
        self.assertEqual(self.build_edited("").returncode, 0)

    def test_inspection_refuses_any_other_loop(self):
        for edit, message in (
            (WRONG_OFFSET, "where ds_read2_b32 offset0:2 offset1:3 on v10 belongs"),
            (NO_WAIT, "where the wait belongs"),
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

    def test_verification_catches_a_wrong_offset_in_either_direction(self):
        self.simulator_says("lane 0 has", WRONG_OFFSET, status=1)
        self.simulator_says("LDS byte", WRONG_OFFSET, sequence="ds_write2_b32 * 2", status=1)

    def test_guard_bytes_catch_a_stray_write(self):
        stray = r's/".endr\\n"/"ds_write_b8 %[address], v8 offset:262\\n.endr\\n"/'
        self.simulator_says("a guard", stray, sequence="ds_write_b32", status=1)

    def test_the_simulator_catches_a_missing_wait(self):
        self.simulator_says("a wait is missing", NO_WAIT)
        self.simulator_says("a wait is missing", NO_WAIT, "gfx1201")
        self.simulator_says(
            "v8 is used before the wait", r's/".endr\\n"/"v_mov_b32 v9, v8\\n.endr\\n"/'
        )

    def test_the_simulator_catches_an_address_out_of_range(self):
        self.simulator_says(
            "out of range", r"s/%\[address\]\\n/%[address] offset:60000\\n/", sequence="ds_read_b32"
        )

    def test_the_simulator_catches_an_unknown_instruction(self):
        self.simulator_says("unknown instruction", r's/".endr\\n"/"v_not_b32 v8, v8\\n.endr\\n"/')

    def test_the_simulator_wants_m0_set_before_any_lds_access_on_gfx9(self):
        self.simulator_says("M0", "s/DSBENCH_GENERATION == 9/0/")

    def test_the_simulator_wants_the_gfx101x_hazard_guarded(self):
        load = r's/".endr\\n"/".endr\\n s_branch 0\\n global_load_dword v8, v0, s[0:1]\\n"/'
        self.simulator_says("s_waitcnt_vscnt", load, "gfx1010")

    def test_code_for_another_target_is_refused(self):
        shutil.copy(BUILD / "kernels" / "gfx1030.co", self.dir / "gfx900.co")
        self.assertIn("for another target", self.verify("gfx900", PAIR, 3).stderr)

    def test_a_target_with_no_prebuilt_code_is_compiled_on_the_spot(self):
        self.assertIn("compiling 1 kernel for gfx950", self.verify("gfx950", PAIR, 0).stderr)
        for compiler, cause in (
            ("absent", "cannot run absent"),
            ("false", "exited with status 1"),
            ("true", "wrote no code object"),
        ):
            message = self.verify("gfx950", PAIR, 3, HIPCC=compiler).stderr
            self.assertRegex(message, f"no code for gfx950 .*HIPCC.*{cause}")

    def test_an_awkward_temporary_directory_reaches_no_shell(self):
        awkward = self.dir / "a 'b' $(touch hit) `touch hit`"
        awkward.mkdir()
        self.verify("gfx900", PAIR, 0, TMPDIR=str(awkward))
        self.assertEqual(list(awkward.iterdir()), [])
