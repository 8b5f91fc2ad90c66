"""Two runs, or a run against a published table."""
from support import CommandTest, measured, only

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
        for other in ({"target": "gfx900"}, {"device": "another card"}, {"source": "simulated"}):
            rows = self.compare(run(10, 20, device="card"), run(30, 60, **other), 0)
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
