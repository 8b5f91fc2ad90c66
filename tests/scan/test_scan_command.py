"""`scan` as its user meets it: the files that it takes, its page, and what it does for CI."""
import json
import os
import pty
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from assembly_kernel import assembly
from support import AWKWARD, DEVICE_CLANG, DSBENCH, ROOT, CommandTest, only

EXAMPLE = ROOT / "examples" / "transpose.hip"
BLOCK = ("--block", "32,8")
DEVICE = "--cuda-device-only"
BARE = (DEVICE, "--no-gpu-bundle-output")
MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
# All 32 lanes of a lane group read one bank: 31 extra cycles for each 32 of the tile's elements.
EXTRA = 31 * 32
# What the host side of a HIP file needs to be compiled.
HOST_STUBS = """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
"""
PRELUDE = """
#define KERNEL __attribute__((global, amdgpu_flat_work_group_size(64, 64))) void
#define LDS __attribute__((shared, aligned(16)))
#define DEVICE __attribute__((device))
#define X __builtin_amdgcn_workitem_id_x()
#line 1 "k.hip"
"""
MIXED = """// Tests name these lines.
template <int STRIDE> KERNEL strided(float *p) { LDS float s[64 * STRIDE]; s[X] = p[X];
  __builtin_amdgcn_s_barrier();
  p[X] = s[X * STRIDE]; }
template KERNEL strided<2>(float *); template KERNEL strided<32>(float *);
DEVICE inline float pick(float *s, int i) { return s[i]; }
KERNEL inlined(float *p) { LDS float s[512]; s[X] = p[X]; __builtin_amdgcn_s_barrier();
  p[X] = pick(s, X * 8); }
KERNEL histogram(int *p) { LDS int s[64]; s[p[X]] = 1; __builtin_amdgcn_s_barrier(); p[X] = s[X]; }
KERNEL pitched(int *p, int n) { LDS int s[4096]; s[X * n] = 1; __builtin_amdgcn_s_barrier();
  p[X] = s[X]; }
KERNEL plain(int *p) { p[X] = 1; }
"""


def bundle(entries):
    """A plain offload bundle of (id, contents)."""
    offset = len(MAGIC) + 8 + sum(24 + len(name) for name, _ in entries)
    table = b""
    for name, contents in entries:
        table += struct.pack("<QQQ", offset, len(contents), len(name)) + name.encode()
        offset += len(contents)
    return MAGIC + struct.pack("<Q", len(entries)) + table + b"".join(data for _, data in entries)


class ScanTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        cls.built = Path(directory.name)
        (cls.built / "stubs.h").write_text(HOST_STUBS)
        cls.example = cls.compile("example.co", *BARE, "-gline-tables-only")

    @classmethod
    def compile(cls, name, *flags, source=None, targets=("gfx942",), compiler="clang-22"):
        path = cls.built / name
        subprocess.run(
            [compiler, "-x", "hip", "-nogpuinc", "-nogpulib", "-O3", "-include", "stubs.h"]
            + [f"--offload-arch={target}" for target in targets]
            + [*flags, "-" if source else EXAMPLE, "-o", path],
            input=source and PRELUDE + source,
            text=True,
            cwd=cls.built,
            check=True,
        )
        return path

    def extra(self, *arguments, **options):
        """The extra cycles of each target."""
        totals = {}
        for row in self.rows("scan", *arguments, *BLOCK, **options):
            totals[row["target"]] = totals.get(row["target"], 0) + int(row["extra_cycles"])
        return totals


class FilesTest(ScanTest):
    def test_every_form_of_one_kernel_gives_the_same_cycles(self):
        text = self.compile("example.s", DEVICE, "-S")
        self.execute("clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-c", text, "-ok.o")
        pasted = self.write("k.amdgcn", b"\xef\xbb\xbf" + text.read_bytes().replace(b"\n", b"\r\n"))
        version4 = self.compile("v4.co", *BARE, "-mcode-object-version=4")
        self.execute("llvm-strip-22", version4)
        for path in (text, "k.o", pasted, version4):
            with self.subTest(path):
                self.assertEqual(self.extra(path), {"gfx942": EXTRA})
        with open(self.example, "rb") as piped:
            self.assertEqual(self.extra("-", stdin=piped), {"gfx942": EXTRA})

    def test_a_library_of_plain_and_compressed_bundles(self):
        targets = ("gfx90a:xnack+", "gfx90a:xnack-", "gfx803", "gfx11-generic")
        plain = self.compile("plain.o", "-c", "-fPIC", targets=targets)
        packed = self.compile(
            "packed.o", "-c", "-fPIC", "--offload-compress", "-Dtranspose=t", targets=("gfx1100",)
        )
        self.execute("ld.lld-22", "-shared", packed, plain, "-o", "lib.so")
        self.execute("llvm-ar-22", "qc", "lib.a", plain, packed)
        for library in ("lib.so", "lib.a"):
            self.assertEqual(self.extra(library), {"gfx90a": EXTRA, "gfx1100": 2 * EXTRA})
        result = self.dsbench("scan", "lib.so", *BLOCK, "--brief")
        self.assertIn("does not know: gfx803\n", result.stderr)
        result = self.dsbench("scan", "lib.so", *BLOCK, "--target", "MI250,gfx950")
        self.assertEqual(result.stderr, "dsbench: --target: there is no code for: gfx950\n")
        self.assertNotIn("gfx1100", result.stdout)
        self.refused("is for gfx11-generic, gfx90a, gfx803", "scan", plain, "--target", "gfx900")

    def test_assembly_for_several_chips_and_either_wave_size(self):
        text = self.compile(
            "two.s", "-S", "-mwavefrontsize64", targets=("gfx1030", "gfx906:xnack+")
        )
        rows = self.rows("scan", text, *BLOCK)
        self.assertEqual(
            {(row["target"], row["wave_size"], row["exact"]) for row in rows},
            {("gfx1030", "64", "yes"), ("gfx906", "64", "yes")},
        )
        nameless = self.write("k.s", assembly("ds_read_b32 v1, v0", lds=1024).split("\n", 1)[1])
        self.refused("name its chip with --target", "scan", nameless)
        self.assertEqual(len(self.rows("scan", nameless, "--target", "MI300X", *BLOCK)), 1)

    def test_a_call_out_of_a_relocatable_object_is_not_judged(self):
        source = "DEVICE void elsewhere(); KERNEL k() { elsewhere(); }"
        text = self.compile("call.s", DEVICE, "-S", source=source)
        self.assertEqual([row["verdict"] for row in self.rows("scan", text)], ["unknown"])

    def test_a_call_into_the_middle_of_an_instruction_repeats_no_row(self):
        body = "s_call_b64 s[4:5], 1\nds_read_b32 v1, v0"
        rows = self.rows("scan", self.write("k.s", assembly(body, lds=1024)), "--block", "64")
        self.assertEqual([row["instruction"] for row in rows], ["s_call_b64", "ds_read_b32"])

    def test_only_kernels_that_may_use_the_lds_are_disassembled(self):
        source = """extern LDS int added[];
        DEVICE __attribute__((noinline)) void put(int i) { added[i] = 1; }
        KERNEL caller() { put(X * 2); }"""
        rows = self.rows("scan", self.compile("callee.co", *BARE, source=source))
        self.assertEqual([row["ways"] for row in rows], ["2"])
        none = self.write("none.s", assembly("v_mov_b32 v1, v0", lds=0))
        result = self.dsbench("scan", none, env={"DSBENCH_OBJDUMP": "false"})
        self.assertEqual(result.stdout, "No LDS instruction in the 1 kernel scanned.\n")
        self.refused("nothing to check", "scan", none, "--check")

    def test_a_file_past_the_limit_of_text_is_mapped(self):
        path = self.write("large.co", self.example.read_bytes())
        os.truncate(path, 600 << 20)
        packed = bundle([("hipv4-amdgcn-amd-amdhsa--gfx942", self.example.read_bytes())])
        with open(path, "r+b") as large:
            large.write(packed[: len(MAGIC) + 8] + struct.pack("<Q", 599 << 20))
            large.write(packed[len(MAGIC) + 16 : -self.example.stat().st_size])
            large.seek(599 << 20)
            large.write(self.example.read_bytes())
            large.truncate()
        self.assertEqual(self.extra(path), {"gfx942": EXTRA})

    def test_bad_files_are_refused_with_their_cause(self):
        code = self.example.read_bytes()
        name = "hipv4-amdgcn-amd-amdhsa--gfx942"
        good = bundle([(name, code)])
        packed = self.compile("packed.co", DEVICE, "--offload-compress").read_bytes()
        note = code.index(b"amdhsa.kernels") - 2
        for contents, message in (
            (b"", "it is empty"),
            (code[:40], "no whole ELF header"),
            (code[:-100], "section headers lie past its end"),
            (code[:note] + b"\xdf\xff" + code[note + 2 :], "its metadata is corrupt"),
            (Path(shutil.which("true")).read_bytes(), "only host code"),
            (EXAMPLE.read_bytes(), "compile source or IR first"),
            (b"BC\xc0\xde1234", "skipped bitcode"),
            (good[:-1], "an entry of a bundle lies past its end"),
            (good + b"\0\0junk", "no bundle starts where one should"),
            (MAGIC + struct.pack("<Q", 1 << 60), "more entries than the limit"),
            (bundle([(name.replace("942", "900"), code)]), "not a code object for gfx900"),
            (packed[:-1], "not of the size that it states"),
            (packed[:16] + struct.pack("<Q", 1 << 40) + packed[24:], "more than the limit"),
            (packed[:40] + bytes(len(packed) - 40), "cannot unpack"),
            (b"!<arch>\n" + b"x".ljust(48) + b"999".ljust(12), "member of the archive"),
            (assembly("ds_nonsense v0").encode(), "7:1: error: invalid instruction"),
        ):
            with self.subTest(message):
                result = self.refused(message, "scan", self.write("bad", contents))
                self.assertIn("bad", result.stderr)
                self.assertEqual(result.stdout, "")

    def test_bad_options_are_named(self):
        for line, message in (
            ("--arg 1", "is not N=VALUE"),
            ("--arg 1=2.5", "is not N=VALUE"),
            ("--arg 1=99999999999999999999", "is not N=VALUE"),
            ("--block 64,32", "at most 1024"),
            ("--target gfx942,rtx", "rtx"),
            ("--kernel absent", "has 'absent' in its name"),
            ("--baseline absent.co", "--baseline: absent.co: cannot open"),
        ):
            with self.subTest(line):
                self.refused(message, "scan", self.example, *line.split())
        self.refused("name a code object", "scan")

    def test_a_missing_tool_is_named_with_its_package(self):
        tools = self.dir / "bin"
        tools.mkdir()
        env = {"PATH": str(tools), "ROCM_PATH": str(tools), "HIPCC": "false"}
        text = self.write("k.s", assembly("ds_read_b32 v1, v0", lds=1024))
        for tool, package in (("llvm-mc", "llvm"), ("ld.lld", "lld"), ("llvm-objdump", "llvm")):
            result = self.refused(f"no {tool} ", "scan", text, env=env, status=3)
            self.assertIn(f"package is {package}-22", result.stderr)
            (tools / tool).symlink_to(shutil.which(f"{tool}-22", path=os.defpath))
        result = self.dsbench("scan", self.example, *BLOCK, env=env)
        self.assertRegex(result.stderr, "(?s)mangled: no llvm-cxxfilt.*no llvm-symbolizer")
        self.assertIn("32-way conflict", result.stdout)
        result = self.dsbench("doctor", "--simulate", "gfx1030", env=env, status=3)
        self.assertRegex(result.stdout, "LLVM tools +failed +no clang-offload-bundler.*clang-tools")


class PageTest(ScanTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.mixed = cls.compile("mixed.co", *BARE, "-gline-tables-only", source=MIXED)

    def test_the_example_reads_like_a_warning_and_ends_with_the_summary(self):
        lines = EXAMPLE.read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "= tile[x]" in text)
        page = self.dsbench("scan", self.example, *BLOCK).stdout
        self.assertIn("in kernel transpose(float*, float const*, unsigned int):", page)
        self.assertRegex(
            page,
            rf"(?m)^\S*transpose.hip:{line}: warning: 32-way conflict in ds_read2_b32 "
            rf"\(2 copies\): {EXTRA} extra cycles on a base of 32\n.*lanes 0-31 meet in bank 0",
        )
        self.assertEqual(page.count("warning:"), 1)
        summary = self.dsbench("scan", self.example, *BLOCK, "--brief").stdout
        self.assertTrue(page.endswith(summary))
        self.assertRegex(summary, f"predicted.*{EXTRA} extra cycles on a base of 64")

    def test_what_was_not_judged_never_looks_clean(self):
        page = self.dsbench("scan", self.example).stdout
        self.assertRegex(page, "not judged: .*--block")
        self.assertNotRegex(page, "clean|extra cycles")
        self.refused("nothing to check", "scan", self.example, "--check")
        row = json.loads(self.dsbench("scan", self.example, "--format", "json").stdout)[0]
        self.assertEqual(
            (row["verdict"], row["ways"], row["extra_cycles"], row["source"]),
            ("unknown", None, None, "predicted"),
        )

    def test_kernels_come_worst_first_with_their_callers(self):
        page = self.dsbench("scan", self.mixed).stdout
        self.assertRegex(
            page,
            r"(?s)strided<32>.*\nk.hip:4: warning: 32-way.*inlined\(.*\nk.hip:6: warning: 8-way"
            r"[^\n]*\n    inlined at k.hip:8\n.*strided<2>.*\nk.hip:9: note: \S+ not judged",
        )
        self.assertIn("Not judged: 1 for loaded data, 1 for an argument (--arg).", page)
        self.assertIn("found in 3 of the 5 kernels", page)
        for name in ("strided<2>", "stridedILi2E"):
            row = only(self.rows("scan", self.mixed, "--kernel", name), verdict="conflict")
            self.assertEqual((row["kernel"], row["ways"]), ("_Z7stridedILi2EEvPf", "2"))

    def test_misaligned_serial_outside_and_paired_reads_are_named(self):
        body = """v_lshlrev_b32 v1, 2, v0
        v_lshlrev_b32 v2, 3, v0
        ds_read_b64 v[4:5], v1
        ds_add_f32 v1, v0
        ds_write_b32 v1, v0 offset:900
        ds_read2_b64 v[4:7], v2 offset1:64"""
        path = self.write(AWKWARD.replace("/", ""), assembly(body, target="gfx950", lds=1024))
        page = self.dsbench("scan", path, "--block", "64").stdout
        for text in (
            "warning: misaligned ds_read_b64\n    Wave 0: Lane 1's address 4 is no multiple of 8",
            "note: serial ds_add_f32",
            "Address 1024 is outside the kernel's 1024 bytes",
            "Two plain reads in its place would take",
            "compile with -gline-tables-only",
        ):
            self.assertIn(text, page)
        rows = self.rows("scan", path, "--block", "64")
        self.assertEqual(only(rows, instruction="ds_write_b32")["outside_address"], "1024")
        self.dsbench("scan", path, "--block", "64", "--plot", "banks.svg")
        self.assertIn("ds_read_b64", (self.dir / "banks.svg").read_text())

    def test_the_summary_of_many_kernels_fits_a_screen_on_any_count_of_cores(self):
        body = "v_lshlrev_b32 v1, {}, v0\nds_read_b64 v[2:3], v1\ns_waitcnt 0\nds_read_b32 v1, v2"
        text = "".join(
            assembly(body.format(index % 8), name=f"k{index}" + "_long" * 40, lds=1024)
            for index in range(30)
        )
        files = (self.write("many.s", text), self.mixed, self.example)
        summary = self.screen("scan", *files, "--block", "64", "--brief")
        self.assertIn("of the 36 kernels", summary)
        core = str(min(os.sched_getaffinity(0)))
        alone = self.execute("taskset", "-c", core, DSBENCH, "scan", *files, "--format", "csv")
        self.assertEqual(alone.stdout, self.dsbench("scan", *files, "--format", "csv").stdout)

    def test_progress_is_only_for_a_terminal(self):
        self.assertEqual(self.dsbench("scan", self.example, *BLOCK).stderr, "")
        ours, theirs = pty.openpty()
        self.dsbench("scan", self.example, *BLOCK, stderr=theirs)
        self.assertIn(b"\rScanning: ", os.read(ours, 1 << 16))
        os.close(ours)
        os.close(theirs)

    def test_suggest_knows_the_kernel_and_its_lds(self):
        best = self.rows("scan", self.example, *BLOCK, "--suggest")[0]
        self.assertEqual(
            (best["kernel"], best["extra_before"], best["extra_after"], best["bytes_before"]),
            ("_Z9transposePfPKfj", str(EXTRA), "0", "4096"),
        )

    def test_check_passes_only_what_was_judged_and_is_faultless(self):
        def check(*arguments, status):
            self.dsbench("scan", self.mixed, "--check", "--kernel", *arguments, status=status)

        check("strided", status=1)
        check("pitched", status=2)
        check("pitched", "--arg", "1=3", status=0)
        check("pitched", "--arg", "+8=0x20", status=1)

    def build_kernel(self, name, body):
        source = self.write(name + ".hip", PRELUDE + f"KERNEL k(int *p, int n) {{ {body} }}")
        self.execute(*DEVICE_CLANG, "--offload-arch=gfx942", "-O2", source, "-o", name)
        return name

    def test_a_baseline_does_not_go_by_sums_that_are_not_exact(self):
        def loop(unroll, stride):
            body = f"""LDS volatile int s[512]; s[X] = 1; _Pragma("unroll {unroll}")
                for (int i = 0; i < n; i++) p[i] = s[X * {stride} + i % 4 * 4];"""
            return self.build_kernel(f"loop{unroll}-{stride}", body)

        for new, old, options, status in (
            (loop(1, 4), loop(8, 2), (), 1),
            (loop(8, 2), loop(1, 2), (), 2),
            (loop(8, 2), loop(1, 2), ("--arg", "1=64"), 0),
        ):
            self.dsbench("scan", new, "--baseline", old, *options, status=status)

    def test_a_conflict_that_goes_out_of_sight_is_no_gain(self):
        body = "LDS int s[2048]; s[{}] = 1; __builtin_amdgcn_s_barrier(); p[X] = s[{}];"
        old = self.build_kernel("old", body.format("X * n", "X * 32"))
        new = self.build_kernel("new", body.format("X", "X * n"))
        self.refused("cannot tell", "scan", new, "--baseline", old)

    def test_suggest_sees_every_group_and_spends_idle_bytes_freely(self):
        body = """LDS int s[8192]; s[X] = p[X]; __builtin_amdgcn_s_barrier();
            if (__builtin_amdgcn_workgroup_id_x()) p[X] = s[X * 32];"""
        scan = ("scan", self.build_kernel("edge", body), "--suggest")
        for options in ((), ("--group", 1)):
            best = self.rows(*scan, *options)[0]
            self.assertEqual((best["fix"], best["bytes_after"]), ("swizzle", best["bytes_before"]))
