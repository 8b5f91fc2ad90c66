"""Two runs, or a run against a published table."""
import re

from support import PUBLISHED, UNSANITIZED, CommandTest, measured, only

LABELS = ("ds_read_b64", "ds_read2_b32")


def run(*times, spread=0.005, align=4, **columns):
    return [
        measured(
            label,
            64,
            align,
            time,
            seconds_low=time and time * (1 - spread),
            seconds_high=time and time * (1 + spread),
            **columns
        )
        for label, time in zip(LABELS, times)
    ]


def counted(label, bits, cycles, align=None, **columns):
    """A gfx1201's row, whose 3 GHz clock keeps its seconds and its cycles apart."""
    setup = {
        **{"metric": "latency", "waves": 1, "mode": "wgp", "wave_size": 32, "stride": ""},
        **{"clock_mhz": 3000, "clock_source": "counter", "cycles_per_access": cycles},
        **{"target": "gfx1201", "lanes": "", "flags": "", **columns},
    }
    return measured(label, bits, align or bits // 8, cycles / 1.5, **setup)


class CompareTest(CommandTest):
    def compare(self, old, new, status):
        rows = self.rows(
            "compare",
            self.write_rows("old.csv", old),
            self.write_rows("new.csv", new),
            "--check",
            status=status,
        )
        return sorted(rows, key=lambda row: LABELS.index(row["label"]))

    def test_only_llvm_s_own_tables_are_called_conflict_free(self):
        rows = self.rows("table")
        rows += [{**row, "table": "other"} for row in rows if row["table"] == "D123956"]
        self.write_rows("old.csv", rows)
        printed = self.dsbench("compare", "old.csv", "old.csv", "--brief").stdout
        self.assertEqual(
            re.findall(r"Old: (.*) published in (.*), not measured here; (.*); credit", printed),
            [
                ("gfx900, gfx1030", "D123634, D123524, D123956", "inferred conflict-free"),
                ("gfx900, gfx1030", "other", "unstated pattern"),
            ],
        )

    def test_each_verdict_comes_from_the_intervals(self):
        for new, verdict, status in (
            (run(10.1, 20), "same", 0),
            (run(8, 20), "faster", 0),
            (run(12, 20), "slower", 1),
            (run(10, 20, spread=0.1), "cannot-tell", 0),
            (run(12, 20, spread=0.3), "cannot-tell", 0),
            (run(None, 20), "wrong-data", 1),
        ):
            row = self.compare(run(10, 20), new, status)[0]
            self.assertEqual((row["verdict"], row["basis"]), (verdict, "time"))

    def test_rows_on_one_side_are_listed(self):
        rows = self.compare(run(10, 20) + run(5, align=8), run(10) + run(5, align=2), 0)
        self.assertEqual(
            sorted((row["align"], row["verdict"]) for row in rows),
            [("2", "only-new"), ("4", "only-old"), ("4", "same"), ("8", "only-old")],
        )
        rows = self.compare(run(10, waves=4), run(30, waves=8), 2)
        self.assertEqual({row["verdict"] for row in rows}, {"only-old", "only-new"})

    def test_a_changed_winner_fails_even_if_nothing_got_slower(self):
        self.assertEqual(self.compare(run(10, 20), run(10, 5), 1)[0]["winners"], "differ")
        self.assertEqual(self.compare(run(10, 10.1), run(10, 9.9), 0)[0]["winners"], "agree")

    def test_a_lead_that_became_a_tie_is_no_agreement(self):
        self.assertEqual(self.compare(run(10, 30), run(10, 10), 0)[0]["winners"], "overlap")

    def test_a_difference_in_waves_is_shown(self):
        self.compare(run(10, 20, waves=16, target="gfx900"), run(10, 20, waves=2), 0)
        self.assertIn("16 to 2", self.dsbench("compare", "old.csv", "new.csv").stdout)

    def test_other_devices_are_compared_by_ratio(self):
        setup = {"device": "card", "wave_size": 32, "mode": "wgp"}
        self.assertEqual(self.compare(run(10, **setup), run(30, **setup), 1)[0]["basis"], "time")
        for other in (
            {"target": "gfx900"},
            {"device": "another card"},
            {"source": "simulated"},
            {"wave_size": 64},
            {"mode": "cu"},
        ):
            rows = self.compare(run(10, 20, **setup), run(30, 60, **{**setup, **other}), 0)
            self.assertEqual(
                [(row["basis"], row["verdict"], row["winners"]) for row in rows],
                [("ratio", "reference", "agree"), ("ratio", "same", "agree")],
            )
        self.compare(run(10, 20), run(3, 1, target="gfx900"), 1)

    def test_does_my_card_reproduce_the_commit(self):
        setup = {"waves": 32, "stride": 0}
        mine = [
            measured(row["label"], 128, int(row["align"]), float(row["seconds"]) * 3, **setup)
            for row in self.rows("table", "--target", "gfx1030")
            if row["bits"] == "128"
        ]
        printed = self.dsbench("compare", "published", self.write_rows("mine.csv", mine), "--check")
        self.assertIn("The winners agree in 10 of 10 cells", printed.stdout)
        only(mine, align=4, label="ds_read_b128")["seconds"] = 1
        printed = self.dsbench(
            "compare", "published", self.write_rows("mine.csv", mine), "--check", status=1
        )
        self.assertIn(
            "ds_read2_b32 * 2 won on the old gfx1030, and ds_read_b128 wins now", printed.stdout
        )

    def test_published_rows_pair_with_shared_ones_by_inference(self):
        both = self.write_rows("both.csv", run(3, 1, align=8, stride=0) + run(1, align=8, stride=8))
        rows = self.rows("compare", "published", both, "--target", "gfx1030")
        self.assertEqual(
            {(row["old_pattern"], row["new_pattern"]) for row in rows},
            {("unstated", "shared"), ("", "shared"), ("", "dense"), ("unstated", "")},
        )
        shared = [{**row, "label": row["label"].replace("read", "write")} for row in run(3, 1)]
        shared = [{**row, "direction": "write", "stride": 0} for row in shared]
        page = self.dsbench("compare", "published", self.write_rows("mine.csv", shared)).stdout
        self.assertIn("an inference", page)
        self.assertIn("- only-old: 15 rows of gfx1030, published D123956 (64 bits; inferred", page)
        self.assertEqual(page.count("ds_"), 2)

    def test_the_option_that_mends_a_different_pattern_is_named(self):
        for old, new, advice in (
            (run(1, 2), run(1, 2, stride=0), "new run with --pattern dense"),
            (run(1, 2, stride=0), run(1, 2), "new run with --pattern shared"),
            (run(1, 2), run(1, 2, source="published"), "old run with --pattern shared"),
        ):
            self.compare(old, new, 2)
            self.assertIn(advice, self.dsbench("compare", "old.csv", "new.csv").stdout)
            self.refused(advice, "compare", "old.csv", "new.csv", "--format=csv", status=0)
        self.compare(run(1, 2), run(1, 2, stride=0, align=8), 2)
        self.assertNotIn("--pattern", self.dsbench("compare", "old.csv", "new.csv").stdout)

    def test_counted_cycles_are_compared_whatever_the_clock(self):
        def clocked(times, mhz, source="counter"):
            return run(*times, clock_mhz=mhz, clock_source=source, cycles_per_access=10)

        for new, expected, status in (
            (clocked((20, 40), 1000, "nominal"), ("slower", "seconds"), 1),
            (clocked((12, 20), 2000), ("slower", "cycles"), 1),
            (clocked((20, 40), 1000), ("same", "cycles"), 0),
        ):
            row = self.compare(clocked((10, 20), 2000), new, status)[0]
            self.assertEqual((row["verdict"], row["quantity"]), expected)
        self.assertIn("cycles are compared", self.dsbench("compare", "old.csv", "new.csv").stdout)

    def test_times_for_different_accesses_are_refused(self):
        old = self.write_rows("old.csv", run(10, 20, accesses=2e9))
        new = self.write_rows("new.csv", run(5, 10, accesses=1e9))
        self.refused("for 2000000000 accesses and the new for 1000000000", "compare", old, new)
        self.refused("do not compare", "compare", old, "-", input=self.dsbench("table", new).stdout)
        self.compare(run(10, 20, accesses=2e9), run(10, 20), 0)

    def test_an_implausible_time_is_no_regression_and_no_pass(self):
        row = self.compare(run(10, 20), run(900, 20, flags="implausible"), 2)[0]
        self.assertEqual(row["verdict"], "cannot-tell")

    def test_different_operations_have_no_winner(self):
        def atomics(*times):
            labels = ("ds_add_u32", "ds_add_f32")
            rows = [measured(label, 32, 4, time) for label, time in zip(labels, times)]
            return [{**row, "format_version": 2, "direction": "atomic"} for row in rows]

        old = self.write_rows("old.csv", atomics(20, 90))
        rows = self.rows("compare", old, self.write_rows("new.csv", atomics(20, 10)), "--check")
        self.assertEqual(
            {(row["verdict"], row["winners"]) for row in rows}, {("same", ""), ("faster", "")}
        )
        elsewhere = [{**row, "target": "gfx900"} for row in atomics(20, 10)]
        rows = self.rows("compare", old, self.write_rows("elsewhere.csv", elsewhere))
        self.assertEqual([row["verdict"] for row in rows], ["cannot-tell"] * 2)
        self.refused("nothing was checked", "compare", old, "elsewhere.csv", "--check")

    def against_published(self, rows, *options, **expected):
        path = self.write_rows("mine.csv", rows)
        compared = self.rows("compare", "published", path, *options, **expected)
        return [row for row in compared if row["old_cycles"] and row["new_cycles"]]

    def test_published_cycles_are_credited_once_whatever_their_mode(self):
        rows = [
            counted("ds_read_b32", 32, 32),
            counted("ds_read_b128", 128, 6, metric="throughput", waves=16, mode="cu"),
        ]
        printed = self.dsbench("compare", "published", self.write_rows("mine.csv", rows)).stdout
        self.assertIn("2 of 2 rows agree", printed)
        (source,) = re.findall("Old: (.*)", printed)
        self.assertRegex(source, "^gfx1201 published in .*, not measured here.*credit: ")

    def test_published_cycles_judge_a_gfx1201_either_way(self):
        for row, verdict, status in (
            (counted("ds_read_b32", 32, 32.5), "same", 0),
            (counted("ds_read_b32", 32, 64), "slower", 1),
            (counted("ds_read_b32", 32, 16), "faster", 1),
            (counted("ds_read_b32", 32, 32, stride=0), "same", 0),
            (counted("ds_read2_b32 offset1:64", 64, 33, align=4), "same", 0),
            (counted("ds_read_b128", 128, 4, metric="throughput", waves=32), "same", 0),
            (counted("ds_read_b128", 128, 6, metric="throughput", waves=16, mode="cu"), "same", 0),
            (counted("ds_read_b32", 32, 32, clock_source="nominal"), "cannot-tell", 2),
            (counted("ds_read_b32", 32, 32, flags="event-timed"), "cannot-tell", 2),
            (counted("ds_read_b32", 32, 32, source="simulated"), "cannot-tell", 2),
            (counted("ds_read_b32", 32, 64, source="simulated"), "slower", 2),
        ):
            with self.subTest(row):
                paired = only(self.against_published([row], "--check", status=status))
                self.assertEqual((paired["verdict"], paired["old_seconds"]), (verdict, ""))

    def test_published_cycles_pair_with_no_other_case(self):
        for row in (
            counted("ds_read_b32", 32, 32, target="gfx1200"),
            counted("ds_read_b32", 32, 32, mode="cu"),
            counted("ds_read_b32", 32, 32, wave_size=64),
            counted("ds_read_b32", 32, 32, metric="throughput"),
            counted("ds_read_b32", 32, 1, metric="throughput", waves=16),
            counted("ds_read_b32", 32, 32, align=2),
            counted("ds_read_b32", 32, 32, stride=8),
            counted("ds_read_b32", 32, 32, lanes=4),
            counted("ds_read_b32 * 2", 64, 32),
            counted("ds_write_b32", 32, 34, stride=0),
        ):
            self.assertEqual(self.against_published([row]), [], row)

    def test_the_page_says_how_many_cycles_agree_and_whose_they_are(self):
        rows = [counted("ds_read_b32", 32, 32), counted("ds_write_b32", 32, 68)]
        path = self.write_rows("mine.csv", rows)
        for sides in (("published", path), (path, "published", "--target", "gfx1201")):
            page = self.dsbench("compare", *sides, "--brief").stdout
            self.assertTrue(page.startswith("1 of 2 rows agrees with the cycles published"), page)
            self.assertEqual(page.count("j0nsh1n/rdna4-study"), 1)
        self.refused("j0nsh1n", "compare", "published", path, "--format=csv", status=0)
        path = self.write_rows("mine.csv", [{**row, "source": "simulated"} for row in rows])
        page = self.dsbench("compare", "published", path).stdout
        self.assertIn("says nothing of a real GPU", page)
        self.assertNotIn("agree", page)

    def test_the_advised_runs_time_every_published_cycle_count(self):
        path = self.write_rows("mine.csv", [counted("ds_read_b32", 32, 32)])
        page = self.dsbench("compare", "published", path).stdout
        paired = []
        for command in re.findall(r"'dsbench run (.*?)'", page):
            rows = self.simulate("gfx1201", *command.split(), program=UNSANITIZED)
            paired += self.against_published(rows)
        shipped = self.rows("table", PUBLISHED / "gfx1201-cycles.csv")
        self.assertEqual(len(shipped), 21)
        self.assertEqual(
            sorted(float(row["old_cycles"]) for row in paired),
            sorted(float(row["cycles_per_access"]) for row in shipped),
        )

    def test_the_summary_fits_a_screen_and_ends_the_full_page(self):
        setup = {"metric": "throughput", "waves": 32, "device": "AMD Radeon RX 9070 XT"}
        cases = {(row["label"], int(row["bits"]), int(row["align"])) for row in self.rows("table")}
        mine = [
            counted(label, bits, 100 - len(label), align, stride=0 if align > 1 else "", **setup)
            for label, bits, align in sorted(cases)
        ]
        path = self.write_rows("mine.csv", mine)
        page = self.screen("compare", "published", path, "--brief")
        self.assertRegex(page, r"^0 of 1 row agrees .* The winners agree in \d+ of")
        self.assertEqual((page.count("Mekhanoshin"), page.count("more, in the full")), (1, 1))
        self.assertIn("Only the address pattern", " ".join(page.split()))
        full = self.dsbench("compare", "published", path, env={"COLUMNS": "100"}).stdout
        self.assertTrue(full.endswith("\n\n" + page))
        self.assertEqual(
            self.rows("compare", "published", path, "--brief"),
            self.rows("compare", "published", path),
        )

    def test_the_summary_leads_with_the_worst(self):
        old = self.write_rows("old.csv", run(10, 20) + run(10, 20, align=8))
        new = self.write_rows("new.csv", run(12, 60) + run(10, None, align=8))
        lines = self.dsbench("compare", old, new, "--brief").stdout.splitlines()
        self.assertTrue(lines[0].startswith("Worse: 2 slower rows, 1 row with new wrong data."))
        self.assertEqual(
            [line.split(": ")[1] for line in lines[2:5]],
            [
                "ds_read2_b32 now moves wrong data.",
                "ds_read2_b32, old 20.0 s, new 60.0 s.",
                "ds_read_b64, old 10.0 s, new 12.0 s.",
            ],
        )
        self.assertRegex(self.dsbench("compare", old, old, "--brief").stdout, "^No row is clearly")
