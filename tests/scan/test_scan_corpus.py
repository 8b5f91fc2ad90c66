"""`scan` as a gate: --check, --baseline, --launches and --by-kernel, on one file or a corpus."""
import json
import re

from assembly_kernel import assembly
from support import ROOT, format_csv, only, parse_csv
from test_scan_command import BARE, ScanTest

FIXTURES = ROOT / "tests" / "fixtures"
BLOCK = "--block=64"
# The body of a kernel k(int *p, int n, int m), after its declarations.
SOURCE = """extern "C" KERNEL k(int *p, int n, int m) {{
    LDS int t[4096]; auto *s = (volatile __attribute__((address_space(3))) int *)t; {} }}"""
LOOP = '_Pragma("unroll {}") for (int i = 0; i < {}; i++) {{ {} }}'


def reads(*shifts, name="k", instruction="ds_read_b32 v2, v1", **options):
    """A kernel with a read at lane << shift for each shift; None is an address that was loaded."""
    lines = []
    for shift in shifts:
        known = f"v_lshlrev_b32 v1, {shift}, v0"
        lines += ["global_load_dword v1, v[2:3], off" if shift is None else known, instruction]
    return assembly("\n".join(lines), lds=16384 * bool(shifts), name=name, **options)


class CorpusTest(ScanTest):
    def put(self, path, *kernels):
        (self.dir / path).parent.mkdir(parents=True, exist_ok=True)
        self.write(path, "".join(kernels))
        return path

    def save(self, name, *arguments):
        self.write(name, self.dsbench("scan", *arguments, "--format", "csv").stdout)
        return name

    def changes(self, *arguments, status):
        rows = self.rows("scan", *arguments, "--by-kernel", status=status)
        return {row["kernel"]: row["change"] for row in rows}

    def assert_change(self, new, old, change, *options):
        """The older build and its CSV give one answer."""
        status = {"worse": 1, "not-compared": 2}.get(change, 0)
        for baseline in (old, self.save("saved.csv", old, *options)):
            found = self.changes(new, "--baseline", baseline, *options, status=status)
            self.assertEqual(found, {"k": change}, baseline)


class ChangeTest(CorpusTest):
    def test_each_kind_of_change_of_straight_code(self):
        wide = {"instruction": "ds_read_b64 v[2:3], v1"}
        add = {"instruction": "ds_add_u32 v1, v2", "target": "gfx950"}
        serial = {"instruction": "ds_add_f32 v1, v2", "target": "gfx950"}
        write = {"instruction": "ds_write_b32 v1, v2"}
        for name, old, new, change in (
            ("more ways", reads(3), reads(4), "worse"),
            ("fewer ways", reads(4), reads(3), "better"),
            ("more clean reads", reads(2), reads(2, 2), "worse"),
            ("a conflict that costs nothing", reads(2, **write), reads(3, **write), "worse"),
            ("misaligned", reads(8, **wide), reads(2, **wide), "worse"),
            ("serial", reads(2, **add), reads(2, **serial), "worse"),
            ("reordered", reads(2, 3), reads(3, 2), "unchanged"),
            ("out of sight", reads(7), reads(None), "not-compared"),
            ("into sight", reads(None), reads(7), "not-compared"),
            ("unjudged in both", reads(4, None), reads(3, None), "not-compared"),
            ("worse beside the unjudged", reads(3, None), reads(4, None), "worse"),
            ("the same code", reads(None), reads(None), "unchanged"),
        ):
            with self.subTest(name):
                self.assert_change(self.put("new.s", new), self.put("old.s", old), change, BLOCK)

    def test_trips_of_a_loop_are_never_traded(self):
        def build(*parts):
            name = f"{abs(hash(parts))}.co"
            return self.compile(name, *BARE, source=SOURCE.format(" ".join(parts)))

        def loop(stride, count="n", unroll=1):
            return LOOP.format(unroll, count, f"p[i] = s[X * {stride}];")

        old = build("s[X * 32] = 1;", loop(1), loop(8, "m"))
        for name, new, change in (
            ("into a loop", build("s[X] = 1;", loop(2), loop(8, "m")), "worse"),
            (
                "out of a loop",
                build("s[X * 32] = 1; s[X * 2] = 2;", loop(1), loop(1, "m")),
                "worse",
            ),
            ("to another loop", build("s[X * 32] = 1;", loop(4), loop(1, "m")), "not-compared"),
            ("unrolled", build("s[X * 32] = 1;", loop(1), loop(8, "m", 4)), "not-compared"),
            ("fixed", build("s[X * 32] = 1;", loop(1), loop(2, "m")), "better"),
        ):
            with self.subTest(name):
                self.assert_change(new, old, change)

    def test_a_kernel_that_comes_goes_or_is_renamed(self):
        kept = reads(3, name="kept")
        old = self.put("old.s", kept, reads(2), reads(name="idle"))
        for name, new, changes, status in (
            ("clean", [reads(2), reads(2, 2, name="a")], {"k": "unchanged", "a": "new"}, 0),
            ("faulty", [reads(2), reads(4, name="a")], {"k": "unchanged", "a": "worse"}, 1),
            ("removed", [], {"k": "removed"}, 0),
            ("no LDS left", [reads()], {"k": "better"}, 0),
            ("renamed", [reads(2, name="a")], {"a": "unchanged"}, 0),
            ("and changed", [reads(2, 2, name="a")], {"k": "removed", "a": "not-compared"}, 2),
        ):
            with self.subTest(name):
                path = self.put("new.s", kept, reads(name="idle"), *new)
                found = self.changes(path, "--baseline", old, BLOCK, status=status)
                self.assertEqual(found, {"kept": "unchanged", **changes})
        busy = self.put("new.s", kept, reads(2), reads(2, name="idle"))
        self.assertEqual(self.changes(busy, "--baseline", old, BLOCK, status=1)["idle"], "worse")
        saved = self.save("old.csv", old, BLOCK)
        self.refused("idle: the baseline's CSV lacks it", "scan", busy, "--baseline", saved, BLOCK)
        other = self.put("other.s", reads(2, target="gfx950"))
        self.refused("for its target", "scan", other, "--baseline", old, BLOCK)

    def test_every_baseline_counts(self):
        new, good, bad = (self.put(f"{shift}/k.s", reads(shift)) for shift in (4, 3, 5))
        elsewhere = self.put("best.s", reads(3))
        saved = self.save("good.csv", good, BLOCK)
        for one, other in ((good, bad), (bad, good), (bad, elsewhere), (saved, bad), (new, good)):
            with self.subTest((one, other)):
                self.dsbench("scan", new, "--baseline", one, "--baseline", other, BLOCK, status=1)
        both = self.put("both.s", reads(3), reads(5, name="b"))
        part = self.put("part.s", reads(6, name="b"))
        found = self.changes(both, "--baseline", good, "--baseline", part, BLOCK, status=0)
        self.assertEqual(found, {"k": "unchanged", "b": "better"})

    def test_namesakes_pair_by_path_and_then_by_code(self):
        for build, shifts in (("old", (3, 6)), ("same", (3, 6)), ("swapped", (6, 3))):
            self.put(f"{build}/a/k.s", reads(shifts[0]))
            self.put(f"{build}/b/k.s", reads(shifts[1]))
        self.put("old/notes.txt", "no code")
        self.dsbench("scan", "same", "--baseline", "old", BLOCK)
        self.dsbench("scan", "same", "--baseline", "old/b/k.s", "--baseline", "old/a/k.s", BLOCK)
        self.refused("1 kernel got worse", "scan", "swapped", "--baseline", "old", BLOCK, status=1)
        self.put("cache/x/k.s", reads(6))
        self.put("cache/y/k.s", reads(4))
        self.refused("1 kernel got worse", "scan", "cache", "--baseline", "old", BLOCK, status=1)
        self.refused("several of its name", "scan", "cache/y", "--baseline", "old", BLOCK)

    def test_the_summary_names_what_changed_most_and_sums_it(self):
        def build(shift_of):
            return [reads(shift_of(index), name=f"k{index}") for index in range(40)]

        old = self.put("old.s", *build(lambda index: 7 if index == 7 else 4))
        new = self.put("new.s", *build(lambda index: {7: 2, 9: 7}.get(index, 5)))
        page = self.screen("scan", new, "--baseline", old, BLOCK, "--brief", status=1)
        self.assertRegex(page, r"\nchange .*\nworse +64 +8 +62 +6 +k9\n")
        self.assertRegex(page, r"\nbetter +2 +64 +0 +62 +k7\n")
        before, after = 39 * 8 + 64, 38 * 16 + 64 + 2
        self.assertRegex(
            " ".join(page.split()), f"39 worse, 1 better.*{before} before, {after} after"
        )
        whole = ("scan", new, "--baseline", old, BLOCK, "--by-kernel")
        self.assertEqual(len(re.findall(r" k\d+\n", self.dsbench(*whole, status=1).stdout)), 40)
        row = only(json.loads(self.dsbench(*whole, "--format=json", status=1).stdout), kernel="k7")
        names = ("lds_cycles", "extra_cycles", "instructions")
        self.assertEqual([row[name] for name in names], [2, 0, 1])
        self.assertEqual([row[name + "_before"] for name in names], [64, 62, 1])

    def test_what_was_skipped_never_passes(self):
        clean = self.put("clean.s", reads(2))
        bitcode = self.write("rdc.o", b"BC\xc0\xde1234")
        for gate in (["--check"], ["--baseline", clean]):
            self.dsbench("scan", clean, BLOCK, *gate)
            self.refused("cannot pass: skipped bitcode", "scan", clean, bitcode, BLOCK, *gate)
            self.refused("gfx950", "scan", clean, "--target=gfx942,gfx950", BLOCK, *gate)
        older = ("--baseline", clean, "--baseline", bitcode)
        self.refused("in the older build", "scan", clean, BLOCK, *older)


class SavedTest(CorpusTest):
    def test_a_csv_as_people_keep_it(self):
        old = self.put("old.s", reads(3, 4), reads(2, name="b"))
        new = self.put("new.s", reads(4, 2), reads(2, name="b"))
        rows = self.rows("scan", old, BLOCK)
        shuffled = format_csv([rows[1], rows[2], rows[0]], delimiter=";", lineterminator="\r\n")
        for name, text in (("lds", format_csv(rows)), ("a.csv", "\ufeffOn main\r\n" + shuffled)):
            found = self.changes(new, "--baseline", self.write(name, text), BLOCK, status=0)
            self.assertEqual(found, {"k": "better", "b": "unchanged"})
        self.assertEqual(
            self.changes(new, "--baseline=lds", BLOCK, "--kernel=b", status=0), {"b": "unchanged"}
        )
        self.refused("another launch", "scan", new, "--baseline=lds", "--block=32")
        for text, message in (
            (format_csv(rows * 2), "two rows are for address"),
            (format_csv([{**rows[0], "extra_cycles": ""}]), "line 2: extra_cycles is ''"),
            (format_csv([{**rows[0], "per_trip": "4"}]), "per_trip is '4'"),
            (format_csv(rows)[:-30], "line 4"),
            (format_csv(rows).split("\n")[0], "CSV lacks it"),
            (format_csv(self.rows("scan", old, "--by-kernel")), "no --by-kernel"),
            ("a,b\n1,2\n", "not a CSV that scan wrote"),
        ):
            with self.subTest(message):
                bad = self.write("bad.csv", text)
                self.refused(message, "scan", old, "--baseline", bad, BLOCK, "--kernel=b")

    def test_a_csv_of_release_0_3_0_passes_only_what_it_shows(self):
        saved = FIXTURES / "scan-0.3.0.csv"  # of reads(4, 2) and reads(None, name="b")
        self.assertNotIn("lds_cycles", parse_csv(saved.read_text())[0])
        for kernel, name, change, status in (
            (reads(4, 2), "k", "unchanged", 0),
            (reads(3, 2), "k", "better", 0),
            (reads(5, 2), "k", "worse", 1),
            (reads(2, 2, 2), "k", "not-compared", 2),
            (reads(2, 2, instruction="ds_write_b32 v1, v2"), "k", "not-compared", 2),
            (reads(None, name="b"), "b", "not-compared", 2),
        ):
            with self.subTest(change):
                new = self.put("new.s", kernel)
                found = self.changes(new, "--baseline", saved, BLOCK, status=status)
                self.assertEqual(found[name], change)


class LaunchesTest(CorpusTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        source = "\n".join(
            f"KERNEL {name}(int *p, int pitch) {{ LDS int s[4096]; s[X * pitch] = 1;"
            "__builtin_amdgcn_s_barrier(); p[X] = s[X]; }"
            for name in ("gemm", "gemm_small", "other")
        )
        cls.code = cls.compile("launched.co", *BARE, source=source)

    def extras(self, text, *options):
        rows = self.rows("scan", self.code, "--launches", self.write("l.csv", text), *options)
        return [
            (row["kernel"][3:-3], row["extra_cycles"]) for row in rows if "wr" in row["instruction"]
        ]

    def test_each_kernel_takes_the_longest_text_that_fits_and_options_win(self):
        text = (
            'kernel,block,grid,args\ngemm,64,"4,2",1=32\ngemm_small,32x1,,+8=4 0=0\nother,,,1=1\n'
        )
        self.assertEqual(self.extras(text), [("gemm", "62"), ("0gemm_small", "3"), ("other", "0")])
        self.assertEqual(
            self.extras(text, "--block=64", "--arg=1=2"),
            [("gemm", "2"), ("0gemm_small", "2"), ("other", "2")],
        )
        twice = self.extras("kernel,args\nother,1=2\nother,1=4\nother,1=4\n", "--kernel=other")
        self.assertEqual(twice, [("other", "2"), ("other", "6")])

    def test_an_unused_line_is_named_and_never_passes(self):
        scan = ("scan", self.code, "--launches", self.write("l.csv", "kernel,args\n_Z,1=1\n"))
        self.assertEqual(self.dsbench(*scan, "--check").stderr, "")
        self.write("l.csv", "kernel,args\n_Z,1=1\ngem_small,1=32\n")
        self.assertIn("from line 3 (gem_small)", self.dsbench(*scan).stderr)
        self.refused("--check cannot pass", *scan, "--check")
        self.refused("--baseline cannot pass", *scan, "--baseline", self.code)

    def test_bad_files_are_refused_with_their_line(self):
        for text, message in (
            ("kernel,block\ngemm,32,8\n", "line 2: more fields"),
            ("kernel,block\ngemm,64x32\n", "line 2: block: a work-group has at most"),
            ("kernel,grid\ngemm,0\n", "grid: '0' is not"),
            ("kernel,args\ngemm,1 = 2\n", "args: '1' is not"),
            ("kernel,args\n,1=2\n", "no kernel is named"),
            ("kernel,args\n", "holds no launch"),
            ("gemm,64\n", "header names kernel"),
        ):
            with self.subTest(message):
                self.refused(message, "scan", self.code, "--launches", self.write("l.csv", text))
        self.refused("outside the grid", "scan", self.code, "--grid=4", "--group=4")
