"""From a warning to its price and its time, from a profiler's count to a line, and the manual's
recipes for both."""
import re
import shutil

from assembly_kernel import assembly
from support import AWKWARD, BUILD, ROOT, UNSANITIZED, format_csv, only
from test_scan_command import BARE, BLOCK, EXAMPLE, EXTRA, ScanTest
from test_scan_corpus import reads

TITLE = "transpose(float*, float const*, unsigned int)"
BUSY = EXTRA + 64
LONG = ROOT / "tests" / "fuzz" / "seeds" / "scan_files" / "long.csv"


def long_rows(dispatch, name=TITLE, groups=16, threads=256, **counters):
    """rocprofv3's rows for one dispatch."""
    launch = {"Grid_Size": groups * threads, "Kernel_Name": name, "Workgroup_Size": threads}
    return [
        {"Dispatch_Id": dispatch, **launch, "Counter_Name": name, "Counter_Value": f"{value:.8e}"}
        for name, value in counters.items()
    ]


def counts(groups, extra=EXTRA, busy=BUSY, waves=4):
    names = ("SQ_LDS_BANK_CONFLICT", "SQ_LDS_IDX_ACTIVE", "SQ_WAVES")
    return {name: groups * value for name, value in zip(names, (extra, busy, waves))}


class PriceTest(ScanTest):
    def test_warnings_come_by_price_and_a_free_conflict_last(self):
        body = """v_lshlrev_b32 v1, 3, v0
        v_lshlrev_b32 v2, 4, v0
        v_lshlrev_b32 v3, 7, v0
        ds_write_b32 v1, v0
        ds_read_b32 v4, v1
        ds_read_b64 v[4:5], v1 offset:4
        ds_read2_b32 v[4:5], v3 offset1:1"""
        path = self.write("k.s", assembly(body, lds=16384, target="gfx950"))
        rows = self.rows("scan", path, "--block=64")
        self.assertEqual([row["lds_cycles"] for row in rows], ["4", "4", "64", "128"])
        self.assertEqual([row["loss"] for row in rows], ["", "", "misaligned", ""])
        self.assertEqual({row["certain"] for row in rows}, {"yes"})
        page = self.dsbench("scan", path, "--block=64").stdout
        self.assertRegex(
            page,
            "(?s)ds_read2_b32.*Predicted: 128 LDS cycles, against 4 with no conflict"
            ".*misaligned ds_read_b64.*Predicted: 64 LDS cycles, against 2 if aligned"
            r".*ds_read_b32 \* 2 in its place would take 8 LDS cycles"
            ".*ds_read_b32.*ds_write_b32.*predicted to cost nothing.*1 at no cost"
            ".*Known losses: 1 misaligned. Other instructions would save 56",
        )
        total = only(self.rows("scan", path, "--block=64", "--by-kernel"))
        self.assertEqual((total["lds_cycles"], total["losses"]), ("200", "1"))

    def test_there_is_no_figure_where_the_model_has_none(self):
        def kernel(name, *shifts):
            return self.write(name, reads(*shifts, target="gfx1250"))

        banks = "target,instruction,banks,groups,evidence,credit\ngfx1250,read-32,64,0-31,stated,me"
        options = ("--block=32", "--banks", self.write("banks.csv", banks))
        path = kernel("k.s", 7)
        row = only(self.rows("scan", path, *options))
        self.assertEqual((row["verdict"], row["lds_cycles"]), ("conflict", ""))
        self.assertEqual(only(self.rows("scan", path, *options, "--by-kernel"))["lds_cycles"], "")
        page = self.dsbench("scan", path, *options).stdout
        self.assertNotIn("LDS cycles", page)
        self.assertIn("the cost model has no figure for 1 instruction", page)
        self.dsbench("scan", kernel("fixed.s", 2), *options, "--baseline", path)
        self.refused("no figure", "scan", kernel("more.s", 2, 2), *options, "--baseline", path)

    def test_a_finding_that_needs_unknown_lanes_is_not_certain(self):
        source = """KERNEL k(int *p) { LDS int s[2048]; if (p[X]) s[X * 32] = 1;
            __builtin_amdgcn_s_barrier(); p[X] = s[X]; }"""
        path = self.compile("masked.co", *BARE, source=source)
        self.assertEqual(only(self.rows("scan", path), verdict="conflict")["certain"], "no")
        result = self.refused("1 not certain", "scan", path, "--check", status=1)
        self.assertRegex(result.stdout, "(?s)up to a 32-way.*not certain.*possibly conflict")
        self.assertNotIn("--block", result.stdout)

    def test_an_escape_byte_reaches_no_output(self):
        path = self.write("\x1b[2J\x9b.s", reads(4))
        for options in ("--format=csv", "--format=json", "--by-kernel", "--accesses=-"):
            result = self.dsbench("scan", path, path.name, "--block=64", options)
            self.assertNotRegex(result.stdout + result.stderr, r"\x1b|\x9b|u001b")


class AccessesTest(ScanTest):
    def test_run_times_each_warning_as_it_runs(self):
        body = """v_lshlrev_b32 v1, 7, v0
        v_lshlrev_b32 v2, 3, v0
        v_subrev_u32 v3, 64, v1
        ds_write_b64 v2, v[4:5] offset:4
        ds_read_b32 v4, v3 offset:64
        s_mov_b64 exec, 0x0f05
        ds_read2_b32 v[4:5], v1 offset0:1 offset1:2"""
        path = self.write("k.s", assembly(body, lds=16384, target="gfx950"))
        sites = self.rows("scan", path, "--block=64")
        page = self.dsbench("scan", path, "--block=64", "--accesses", "it's.txt").stdout
        self.assertEqual(page.count("dsbench run --sequences 'it'\\''s.txt'"), 1)
        self.assertIn("offset1:2 @ [0 - 256 - - - - - 1024 ", (self.dir / "it's.txt").read_text())
        for source in ("--predict", "--simulate"):
            timed = self.rows("run", source, "gfx950", "--sequences", "it's.txt", "-o", "-")
            for site in sites:
                row = only(timed, pattern=f"k-{site['address']}")
                self.assertAlmostEqual(
                    float(row["cycles_per_access"]) / float(site["lds_cycles"]), 1, 1
                )

    def time_fixes(self, body, kernels=1):
        body = f"v_lshlrev_b32 v1, 7, v0\n{body}"
        code = "".join(assembly(body, lds=32768, name=f"k{n}") for n in range(kernels))
        path = self.write("k.s", code)
        scan = self.dsbench("scan", path, "--block=64", "--suggest", "--accesses=a.txt")
        run = self.dsbench("run", "--predict=gfx942", "--sequences=a.txt", "-o", "timed.csv")
        return scan.stderr, run.stdout

    def test_each_piece_of_a_split_access_is_timed_at_its_own_addresses(self):
        """Wide accesses hold the second array to a padding that leaves a 2-way conflict."""
        wide = "ds_write_b128 v1, v[4:7] offset:16384\nds_read_b128 v[4:7], v1 offset:16384\n"
        both = "s_barrier\nds_read2st64_b32 v[4:5], v1 offset1:64"
        _, page = self.time_fixes(f"ds_write_b32 v1, v0\n{wide * 16}{both}")
        self.assertIn("128.0 cycles, and 6.0 with the fix", page)

    def test_a_file_of_many_split_accesses_is_one_that_run_takes(self):
        body = "ds_write_b128 v1, v[4:7]\n" + "ds_read_b32 v4, v1\n" * 4
        notes, _ = self.time_fixes(body, kernels=220)
        self.assertIn("that one run cannot time", notes)
        self.assertIn("-fixed-2", (self.dir / "a.txt").read_text())

    def test_the_file_is_for_one_machine_and_never_stale(self):
        both = self.compile("both.co", BARE[0], "-mwavefrontsize64", targets=("gfx1030", "gfx1100"))
        result = self.dsbench("scan", both, *BLOCK, "--accesses=a.txt", "--format=csv")
        self.assertRegex(result.stderr, "(?s)leaves out 1 warning.*--sequences a.txt --wave 64")
        awkward = self.write(AWKWARD.replace("/", ""), reads(4))
        text = self.dsbench("scan", awkward, "--block=64", "--accesses=-").stdout
        self.dsbench("run", "--predict=gfx942", "--sequences=-", "-o-", input=text)
        self.dsbench("scan", self.write("k.s", reads(2)), "--block=64", "--accesses=a.txt")
        self.assertNotIn("@", (self.dir / "a.txt").read_text())
        self.refused("would overwrite the input", "scan", "k.s", "--accesses=k.s")


class CountersTest(ScanTest):
    def compare(self, rows, *options, **status):
        path = self.write_rows("counters.csv", rows)
        return self.rows("scan", self.example, "--counters", path, *options, **status)

    def test_each_profilers_file_agrees(self):
        launch = {"Grid_Size": 4096, "Workgroup_Size": 256}
        others = {f"TCC_{index}": "1.0" for index in range(2718)}
        rdna = {name.replace("SQ_L", "SQC_L") + "_sum": n for name, n in counts(16).items()}
        in_parts = long_rows(1, **counts(8)) * 2 + long_rows(2, **counts(16))
        for name, rows in (
            ("rocprofv3", long_rows(1, **counts(16)) + long_rows(2, **counts(16))),
            ("a row for each part of the chip", in_parts),
            ("two names of one counter", long_rows(1, **rdna, SQC_LDS_BANK_CONFLICT=1)),
            ("a quarter of the chip", long_rows(1, **counts(4))),
            ("mangled", long_rows(1, "_Z9transposePfPKfj.kd", **counts(16))),
            ("truncated", long_rows(1, "transpose", **counts(16))),
            ("compute", [{**others, **counts(16), "Kernel_Name": TITLE + " (.kd)", **launch}]),
            ("1", [{"KernelName": TITLE + " [clone .kd]", "grd": 4096, "wgr": 256, **counts(16)}]),
        ):
            with self.subTest(name):
                row = only(self.compare(rows, *BLOCK))
                figures = (
                    row[f"{side}_{what}"]
                    for what in ("extra", "busy")
                    for side in ("predicted", "counted")
                )
                self.assertEqual(list(map(int, figures)), [EXTRA, EXTRA, BUSY, BUSY])
                self.assertEqual((row["verdict"], row["groups"]), ("agrees", "16"))

    def test_the_launch_comes_from_the_file_and_the_lines_share_the_count(self):
        source = """extern "C" __attribute__((global)) void k(int *p) { LDS int s[8192];
            s[X * 4] = 1; __builtin_amdgcn_s_barrier();
            p[X] = s[X * 2]; }"""
        code = self.compile("lines.co", *BARE, "-gline-tables-only", source=source)
        first = long_rows(1, "k", 10, 64, SQ_LDS_BANK_CONFLICT=80)
        second = long_rows(2, "k", 10, 128, SQ_LDS_BANK_CONFLICT=160)
        files = [f"--counters={self.write_rows(*file)}" for file in (("a", first), ("b", second))]
        rows = self.rows("scan", code, *files)
        self.assertEqual(
            [(row["threads"], row["predicted_extra"], row["verdict"]) for row in rows],
            [("128", "16", "agrees"), ("64", "8", "agrees")],
        )
        self.assertRegex(
            self.dsbench("scan", code, *files).stdout,
            "(?s)k.hip:2: .*75% of the 160 conflict cycles that the profiler.*k.hip:3: .*25% of",
        )

    def test_a_difference_is_explained_and_the_prediction_stays(self):
        for extra, verdict in (
            (EXTRA * 1.019, "agrees"),
            (EXTRA * 1.03, "differs"),
            (0, "differs"),
        ):
            row = only(self.compare(long_rows(1, **counts(16, extra)), *BLOCK))
            self.assertEqual((row["verdict"], row["predicted_extra"]), (verdict, str(EXTRA)))
        rows = long_rows(1, **counts(16)) + long_rows(2, **counts(16, 0))
        rows += [row for n in range(40) for row in long_rows(3 + n, f"other{n}", **counts(16))]
        self.assertEqual(self.compare(rows, *BLOCK)[-1]["verdict"], "not-scanned")
        page = self.screen("scan", self.example, "--counters=counters.csv", *BLOCK, "--brief")
        self.assertIn(f"differs: its dispatches count from 0 to {16 * EXTRA}", page)
        row = self.compare(rows)[0]
        self.assertEqual((row["verdict"], row["predicted_extra"]), ("not-exact", ""))
        self.assertIn("--block", row["reason"])
        row = only(self.compare(rows[:3], "--block=32,4", status=2))
        self.assertIn("does not allow 16 groups of 256 threads", row["reason"])

    def test_check_does_not_pass_a_count_that_it_cannot_explain(self):
        code = self.write("k.s", reads(2) + reads(5, name="idle"))
        clean = long_rows(1, "k", 1, 64, **counts(1, 0, 2, 1))

        def check(rows, *options, status):
            path = self.write_rows("c.csv", rows)
            self.dsbench("scan", code, "--counters", path, "--check", *options, status=status)

        check(clean, "--block=64", status=1)
        check(clean, "--kernel=k", status=0)
        check(long_rows(1, "k", 1, 64, **counts(1, 6, 8, 1)), "--kernel=k", status=2)
        check(clean + long_rows(2, "other", **counts(1)), "--kernel=k", status=2)

    def test_bad_files_are_refused_with_their_cause(self):
        good = format_csv(long_rows(1, **counts(16)))
        for text, message in (
            (format_csv(long_rows(1, SQ_WAVES=4)), "no LDS counters; collect SQ_LDS_BANK_CONFLICT"),
            (format_csv(long_rows(1, **counts(16, 0, 0))), "only zeros"),
            (format_csv(long_rows(1, "other", **counts(16))), "no launch in the profile"),
            (good.replace("Grid_Size", "Grid_Size_X"), "no column Grid_Size"),
            (good.replace(",256,", ",0,"), "line 2: Workgroup_Size: '0'"),
            (good.replace("1.58720000e+04", '"15,872"'), "'15,872' is not a count"),
            (good.replace("1.58720000e+04", "15.872"), "'15.872' is not a count"),
            (good[:-30], "line 4"),
            ("", "not a profiler's CSV"),
        ):
            with self.subTest(message):
                path = self.write("bad.csv", text)
                self.refused(message, "scan", self.example, *BLOCK, "--counters", path)
        both = self.compile("two.co", BARE[0], targets=("gfx90a", "gfx942"))
        self.refused("name the profiled chip", "scan", both, *BLOCK, "--counters", LONG)

    def test_a_long_file_is_read_in_flat_memory(self):
        header, row = format_csv(long_rows("ID", SQ_LDS_BANK_CONFLICT=16 * EXTRA)).split("\n", 1)
        before, after = row.split("ID")
        (self.dir / "bin").mkdir()

        def peak(rows):
            self.write("c.csv", header + "\n" + "".join(f"{before}{n}{after}" for n in range(rows)))
            scan = ("scan", self.write("k.s", reads(name="_Z9transposePfPKfj")), "--counters=c.csv")
            # The script reads the peak while dsbench runs it, which is after the file is read.
            self.script("bin/ld.lld", 'grep VmHWM /proc/$PPID/status >peak; exec ld.lld-22 "$@"')
            env = {"ROCM_PATH": str(self.dir)}
            self.dsbench(*scan, program=UNSANITIZED, env=env)
            return int((self.dir / "peak").read_text().split()[1])

        self.assertLess(peak(400_000), peak(20_000) + 2048)


class RecipesTest(ScanTest):
    def recipe(self, heading, language="sh"):
        text = (ROOT / "docs" / "scan.md").read_text().split(f"# {heading}\n")[1]
        return re.search(f"(?s)```{language}\n(.*?)```", text)[1]

    def follow(self, heading, **options):
        script = f'PATH="{BUILD}:.:$PATH"\n{self.recipe(heading)}'
        return self.execute("sh", "-ec", script, **options).stdout

    def test_time_a_warning(self):
        shutil.copy(EXAMPLE, self.dir)
        self.script("hipcc", f'exec clang-22 -x hip -nogpuinc -nogpulib {BARE[0]} "$@"')
        self.assertIn("32-way conflict", self.follow("Recipes"))
        (self.dir / "lib").mkdir()
        (self.dir / "lib" / "libamdhip64.so.7").symlink_to(BUILD / "libdsbench-sim.so")
        env = {"ROCM_PATH": str(self.dir), "DSBENCH_SIM": "target=gfx942"}
        page = self.follow("Time a warning", env=env)
        self.assertRegex(page, r"pattern transpose.hip:\d+: .*32 ways")
        self.assertRegex(page, r"pattern transpose.hip:\d+-fixed: .*clean")

    def test_explain_a_count(self):
        shutil.copy(self.example, self.dir / "transpose")
        self.script("rocprofv3", f"cp '{LONG}' lds_counter_collection.csv")
        self.assertRegex(self.follow("Explain a profiler's count"), "(?s)explains 100%.*agrees")

    def test_compare_a_corpus(self):
        self.write("launches.csv", self.recipe("The launch", "csv"))
        for name, code in (("old", self.example), ("new", self.compile("pad", *BARE, "-DPAD=1"))):
            (self.dir / name).mkdir()
            shutil.copy(code, self.dir / name / "transpose.co")
        page = self.follow("Compare a corpus")
        self.assertRegex(page, r"1 better. Total lds_cycles: \d+ before, \d+ after")
        self.assertRegex(page, f"_Z9transposePfPKfj,gfx942,.*,{EXTRA},\\d+,better")
