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
        mine = [
            measured(row["label"], 128, int(row["align"]), float(row["seconds"]) * 3, waves=32)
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
