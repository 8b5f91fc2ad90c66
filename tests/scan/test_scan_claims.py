"""`scan` passes only what it has seen: each way in which a kernel could hide a conflict from it."""
from assembly_kernel import assembly
from support import ROOT, only
from test_scan_reading import CLANG, CLEAN, CONFLICT, READ, ReadingTest

FIXTURES = ROOT / "tests" / "fixtures"
LOAD = "global_load_dword v3, v[4:5], off"
SCRATCH = ".amdhsa_private_segment_fixed_size 64\n.amdhsa_enable_private_segment 1"
ARGUMENTS = ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 16"
PRELOADED = f"{ARGUMENTS}\n.amdhsa_user_sgpr_kernarg_preload_length 2"
PACKET = ".amdhsa_user_sgpr_dispatch_ptr 1"
BY_S2 = "v_lshlrev_b32 v1, s2, v0"
FAR_BRANCH = """s_getpc_b64 s[4:5]
.Lafter:
s_add_u32 s4, s4, (.Lfar-.Lafter)&4294967295
s_addc_u32 s5, s5, (.Lfar-.Lafter)>>32
s_setpc_b64 s[4:5]"""
# Name, exit status of --check, ways, the descriptor, options, and the lines before a read of v1.
KERNELS = (
    ("a spill", 0, 1, SCRATCH, (), CLEAN, "scratch_store_dword off, v1, off", CONFLICT,
     "scratch_load_dword v1, off, off"),
    ("a store that may hit the spill", 2, None, SCRATCH, (), CLEAN,
     "scratch_store_dword off, v1, off", LOAD, "scratch_store_dword v3, v0, off",
     "scratch_load_dword v1, off, off"),
    ("a jump to an unknown place, which may come back", 2, None, "", (), CLEAN,
     "s_cbranch_scc1 .Lread", "s_setpc_b64 s[8:9]", ".Lread:"),
    ("a scalar that loses its alignment on a later trip", 2, None, "", (),
     "s_and_b32 s2, s9, 0x100", ".Lloop:", "v_lshl_add_u32 v1, v0, 2, s2", READ,
     "s_lshr_b32 s2, s2, 1", "s_cmp_eq_u32 s8, 0", "s_cbranch_scc1 .Lloop"),
    ("scalar code that is skipped when no lane is on", 1, 32, "", (), LOAD, "s_mov_b32 s2, 7",
     "v_cmp_ne_u32 vcc, 0, v3", "s_and_saveexec_b64 s[4:5], vcc", "s_cbranch_execz .Ljoin",
     "s_mov_b32 s2, 2", ".Ljoin:", "s_or_b64 exec, exec, s[4:5]", BY_S2),
    ("a far branch", 1, 32, "", (), CONFLICT, FAR_BRANCH, CLEAN, ".Lfar:"),
    ("a far branch past the conflict", 0, 1, "", (), CLEAN, FAR_BRANCH, CONFLICT, ".Lfar:"),
    ("the block, from the dispatch packet", 1, 16, PACKET, (), "s_load_dword s2, s[0:1], 4",
     "s_and_b32 s2, s2, 0xffff", "v_mul_lo_u32 v1, s2, v0"),
    ("the grid, from the dispatch packet", 1, 32, PACKET, ("--grid", 2),
     "s_load_dword s2, s[0:1], 12", "v_mul_lo_u32 v1, s2, v0"),
    ("a grid that is not given", 2, None, PACKET, (), "s_load_dword s2, s[0:1], 12",
     "v_mul_lo_u32 v1, s2, v0"),
    ("a preloaded argument", 1, 8, PRELOADED, ("--arg", "+0=5"), ".p2align 8", BY_S2),
    ("one that is not given", 2, None, PRELOADED, (), ".p2align 8", BY_S2),
    ("the group's id as a stride", 2, None, "", (), "s_add_u32 s2, s0, 2", BY_S2),
    ("the id of one group", 0, 1, "", ("--group", 0), "s_add_u32 s2, s0, 2", BY_S2),
    ("the group's id as an offset", 0, 1, "", (), "v_add_lshl_u32 v1, s0, v0, 2"),
    ("an offset that may be odd", 2, None, "", (), "v_lshl_add_u32 v1, v0, 2, s0"),
)


class AssemblyTest(ReadingTest):
    def test_each_path_of_the_explorer(self):
        for name, status, ways, descriptor, options, *lines in KERNELS:
            with self.subTest(name):
                body = "\n".join(("s_nop 0", *lines, READ))
                path = self.write("k.s", assembly(body, descriptor=descriptor))
                rows = self.rows("scan", path, "--block", 64, "--check", *options, status=status)
                last = [row for row in rows if row["instruction"] == "ds_read_b32"][-1]
                self.assertEqual(int(last["ways"]) if last["judged"] == "yes" else None, ways)

    def test_a_direct_load_starts_at_m0(self):
        load = "global_load_lds_dword v[4:5], off"
        for m0, verdict in (("256", "clean"), ("258", "misaligned"), ("s9", "unknown")):
            self.assertEqual(self.verdicts(f"s_mov_b32 m0, {m0}", load), [verdict])

    def test_a_kernel_that_is_repeated_is_judged_under_each_name(self):
        bodies = {"a": CONFLICT, "b": CLEAN, "c": CONFLICT}
        loop = f"1:\n{READ}\ns_cmp_eq_u32 s8, 0\ns_cbranch_scc1 1b"
        text = "".join(assembly(f"{body}\n{loop}", name=name) for name, body in bodies.items())
        rows = self.rows("scan", self.write("k.s", text), "--block", 64)
        self.assertEqual({row["kernel"]: row["ways"] for row in rows}, dict(a="32", b="1", c="32"))
        for column in ("address", "loop"):
            self.assertEqual(len({row[column] for row in rows}), 3)


class CompiledTest(ReadingTest):
    def build(self, name, source, target, *flags):
        self.execute(*CLANG, f"--offload-arch={target}", *flags, FIXTURES / source, "-o", name)

    def test_no_conflict_hides_from_check(self):
        self.build("k.co", "gate.hip", "gfx942")
        for options, status, ways, certain in (
            ("either_memory", 1, 32, "no"),
            ("dynamic_helper", 1, 32, "yes"),
            ("off_diagonal --block 32,32", 1, 32, "yes"),
            ("off_diagonal --block 32,32 --group 3,3", 0, 1, "yes"),
            ("shares_work", 2, 1, "yes"),
            ("shares_work --block 128", 1, 8, "yes"),
            ("never_both", 1, 32, "no"),
            ("any_column", 1, 32, "yes"),
            ("sliding_window", 0, 1, "yes"),
        ):
            with self.subTest(options):
                rows = self.rows(
                    "scan", "k.co", "--check", "--kernel", *options.split(), status=status
                )
                worst = max(rows, key=lambda row: int(row["ways"] or 0))
                self.assertEqual((int(worst["ways"]), worst["certain"]), (ways, certain))

    def test_a_block_that_is_only_guessed_puts_no_address_outside(self):
        source = """extern "C" __attribute__((global)) void k(int *p) {
            LDS int s[256]; s[X] = p[X]; __builtin_amdgcn_s_barrier(); p[X] = s[X ^ 1]; }"""
        code = self.compile("k", source)
        for options, outside in (((), ""), (("--block", 512), "1024")):
            self.assertEqual(self.rows("scan", code, *options)[0]["outside_address"], outside)

    def test_no_regression_hides_from_a_baseline(self):
        self.build("new.co", "baseline.hip", "gfx90a")
        self.build("old.co", "baseline.hip", "gfx90a", "-DOLD")
        rows = self.rows("scan", "new.co", "--baseline", "old.co", "--by-kernel", status=1)
        self.assertEqual([row["change"] for row in rows], ["worse"] * 3)
        self.assertLess(
            *(
                int(only(rows, kernel="moved_into_loop")[name])
                for name in ("lds_cycles", "lds_cycles_before")
            )
        )
