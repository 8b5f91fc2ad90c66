"""`scan` reads code as it is meant, whoever wrote it and whichever LLVM prints it."""
import shutil
import struct
import subprocess
import unittest

from assembly_kernel import assembly
from support import DEVICE_CLANG, CommandTest

CLANG = (*DEVICE_CLANG, "-O3")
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
STRIDED = """KERNEL(64) k(float *p) {
  LDS float s[2048];
  s[X] = p[X];
  __builtin_amdgcn_s_barrier();
  p[X] = s[X * %d];
}"""
REAL_TRUE16 = ("-Xclang", "-target-feature", "-Xclang", "+real-true16")
# With v0 as the lane's number, on gfx9.
CLEAN = "v_lshlrev_b32 v1, 2, v0"
CONFLICT = "v_lshlrev_b32 v1, 7, v0"
READ = "ds_read_b32 v2, v1"


class ReadingTest(CommandTest):
    def compile(self, name, source, *flags, target="gfx942"):
        path = self.write(name + ".hip", PRELUDE + source)
        self.execute(*CLANG, f"--offload-arch={target}", *flags, path, "-o", name)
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
                row["verdict"] == "misaligned"
                or (False if "lane groups" in row["reason"] else None)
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
        for compare, verdict in (
            ("lt_i64", "conflict"),
            ("lt_u64", "conflict"),
            ("gt_i64", "clean"),
        ):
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


class AssemblyTest(ReadingTest):
    def test_directives_that_are_newer_than_the_assembler(self):
        for target in ("gfx1151", "gfx1170"):
            text = assembly(
                f".cfi_llvm_register_pair 16, 62, 32, 63, 32\n{CONFLICT}\n{READ}",
                target,
                descriptor=".amdhsa_inst_pref_size instprefsize(.Lk_end-k)\n.amdhsa_novelty 1",
            ).replace("amdhsa--", "amdhsa-unknown-")
            (row,) = self.rows("scan", self.write("k.s", text), "--block", 32)
            self.assertEqual((row["target"], row["ways"]), (target, "32"))
        unknown = self.write("k.s", text.replace(READ, "ds_novelty v2, v1"))
        self.refused("9:1: error: invalid instruction", "scan", unknown)

    def test_either_way_of_writing_short_registers(self):
        for target in ("gfx1100", "gfx1201"):
            for half in ("", ".l"):
                shift = f"v_mov_b32 v1, 0\nv_lshlrev_b16 v1{half}, 7, v0{half}"
                self.assertEqual(self.verdicts(shift, READ, target=target), ["conflict"])

    def test_an_included_file_is_the_neighbour_and_not_its_namesake_here(self):
        (self.dir / "old").mkdir()
        self.write("address.inc", CLEAN)
        self.write("read.inc", READ)
        self.write("old/address.inc", CONFLICT)
        self.write("old/k.s", assembly('.include "address.inc"\n.include "read.inc"'))
        self.write("old/outer.s", '.include "k.s"\n')
        for arguments in (["old/k.s"], ["old/outer.s", "--target", "gfx942"]):
            (row,) = self.rows("scan", *arguments, "--block", 64)
            self.assertEqual(row["ways"], "32")

    def test_a_subroutine_with_labels_of_its_own(self):
        routine = f"routine:\n{CONFLICT}\ns_branch inside\n{CLEAN}\ninside:\n{READ}"
        (row,) = self.scan("s_call_b64 s[4:5], routine", after=f"{routine}\ns_setpc_b64 s[4:5]")
        self.assertEqual((row["ways"], row["exact"]), ("32", "yes"))


class PackagesTest(ReadingTest):
    def ways(self, *arguments):
        rows = self.rows("scan", *arguments, "--block", 64)
        return [(row["target"], row["ways"]) for row in rows if row["verdict"] == "conflict"]

    def test_generic_code_is_scanned_as_the_chips_that_it_covers(self):
        for flags in ((), ("--no-gpu-bundle-output",), ("-S",)):
            with self.subTest(flags):
                code = self.compile("k", STRIDED % 32, *flags, target="gfx11-generic")
                self.assertEqual(self.ways(code), [("gfx1100", "32")])
                self.assertEqual(self.ways(code, "--target", "gfx1151"), [("gfx1151", "32")])
        self.refused("whose code is for gfx11-generic", "scan", code, "--target", "gfx1201")
        code = self.compile("k", STRIDED % 32, target="gfx9-4-generic")
        self.assertEqual(self.ways(code), [("gfx942", "32"), ("gfx950", "32")])

    def build_openmp(self):
        self.write(
            "k.c",
            """#pragma omp begin declare target device_type(nohost)
            static float s[2048] __attribute__((address_space(3), loader_uninitialized));
            #pragma omp end declare target
            void f(float *p) {
            #pragma omp target teams ompx_bare num_teams(1) thread_limit(64) is_device_ptr(p)
              {
            #ifdef __AMDGPU__
                unsigned x = __builtin_amdgcn_workitem_id_x();
                s[x] = p[x]; __builtin_amdgcn_s_barrier(); p[x] = s[x * 32];
            #endif
              }
            }""",
        )
        clang = "clang-22 -O2 -fopenmp --offload-arch=gfx942,gfx1100 -nogpulib".split()
        self.execute(*clang, "-fopenmp-extensions", "-fPIC", "-c", "k.c")
        self.execute(*clang, "-nostdlib", "-shared", "k.o", "-o", "k.so")

    def test_an_openmp_library(self):
        self.build_openmp()
        self.assertCountEqual(self.ways("k.so"), [("gfx942", "32"), ("gfx1100", "32")])
        self.refused("skipped bitcode", "scan", "k.o")
        library = (self.dir / "k.so").read_bytes()
        size = library.index(b"\x10\xff\x10\xad") + 8
        self.write("cut.so", library[:size] + struct.pack("<Q", 100) + library[size + 8 :])
        self.refused("offload binary lies past its end", "scan", "cut.so")

    @unittest.skipUnless(shutil.which("zstd"), "needs zstd")
    def test_a_kpack_archive_and_the_library_that_it_was_split_from(self):
        frames = b""
        for target in ("gfx1100", "gfx1101"):
            code = self.compile(target, STRIDED % 8, "--no-gpu-bundle-output", target=target)
            frame = subprocess.check_output(["zstd", "-c", self.dir / code])
            frames += struct.pack("<I", len(frame)) + frame
        archive = struct.pack("<4sIQ48xI", b"KPAK", 1, 68 + len(frames), 2) + frames + b"\x80"
        self.write("k.kpack", archive)
        self.assertEqual(self.ways("k.kpack"), [("gfx1100", "8"), ("gfx1101", "8")])
        self.refused("kpack_tool", "scan", self.write("cut.kpack", archive[:-9]))
        damaged = self.write("bad.kpack", archive[:90] + bytes(50) + archive[140:])
        self.refused("cannot unpack a kpack archive", "scan", damaged)
        self.execute(
            "llvm-objcopy-22",
            "--add-section=.rocm_kpack_ref=k.kpack",
            shutil.which("true"),
            "split",
        )
        self.refused("scan the .kpack file", "scan", "split")

    def test_a_directory_gives_the_code_in_it_once(self):
        (self.dir / "cache" / "deep").mkdir(parents=True)
        self.compile("cache/deep/k.hsaco", STRIDED % 2)
        self.write("cache/deep/k.amdgcn", assembly(f"{CONFLICT}\n{READ}"))
        self.write("cache/own.s", assembly(f"v_lshlrev_b32 v1, 4, v0\n{READ}"))
        shutil.copy(shutil.which("true"), self.dir / "cache" / "own.o")
        self.write("cache/other-machine", b"\x7fELF\x01")
        (self.dir / "cache" / "same").symlink_to("deep/k.hsaco")
        self.assertEqual(self.ways("cache"), [("gfx942", "2"), ("gfx942", "4")])
        self.refused("no compiled kernel", "scan", self.temporary)

    def test_a_kernel_that_reaches_the_lds_only_by_a_flat_access_in_a_callee(self):
        source = """static __attribute__((device, noinline))
        void scatter(float *to, const float *from, int pitch) { to[X * pitch] = from[X]; }
        KERNEL(64) k(float *p) { extern LDS float d[]; scatter(d, p, 32); scatter(p, d, 1); }"""
        for target in ("gfx942", "gfx1100", "gfx1201"):
            code = self.compile("k", source, "-mcode-object-version=4", target=target)
            self.assertEqual(self.ways(code), [(target, "32")])


class LinesTest(ReadingTest):
    def test_a_warning_points_at_the_nearest_line_of_the_users(self):
        for inner in ('#line 7 "/opt/rocm/include/hip/amd_detail/atomic.h"', '#line 0 "k.hip"'):
            source = (
                inner
                + """
                __attribute__((device)) inline float pick(float *s, int i) { return s[i]; }
                #line 20 "k.hip"
                __attribute__((device)) inline float column(float *s) { return pick(s, X * 32); }
                KERNEL(64) k(float *p) { LDS float s[2048]; s[X] = p[X];
                  __builtin_amdgcn_s_barrier(); p[X] = column(s); }"""
            )
            row = self.rows("scan", self.compile("k", source, "-gline-tables-only", "-w"))[-1]
            self.assertEqual((row["location"], row["inlined_at"]), ("k.hip:20", "k.hip:22"))
