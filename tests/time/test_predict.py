"""The cost model, through `run --predict`; and accesses with any lanes on."""
from support import FIXTURE, CommandTest, only, parse_csv

EVERY_WIDTH = ("--bits", "64,96,128", "--align", "1,2,4,8,16")


def listed(instruction, addresses, name):
    return f'{instruction} @ [{" ".join(map(str, addresses))}] "{name}"\n'


class PredictingTest(CommandTest):
    def predict(self, target, *options, **more):
        return self.rows("run", "--predict", target, *options, **more)


class ModelTest(PredictingTest):
    def predicted_cycles(self, timing):
        options = ["--latency"] if timing["metric"] == "latency" else []
        if timing["ports"] == "1" and not options:
            options = ["--mode", "cu"] if timing["target"] == "gfx1201" else ["--waves", "1"]
        access = timing["instruction"] + (" @ " + timing["address"]) * bool(timing["address"])
        rows = self.predict(timing["target"], "--sequence", access, *options)
        (row,) = [row for row in rows if bool(row["pattern"]) == bool(timing["address"])]
        return float(row["cycles_per_access"])

    def test_it_fits_the_timings_that_others_published(self):
        timings = parse_csv(FIXTURE.with_name("published-cycles.csv").read_text())
        errors = [abs(self.predicted_cycles(row) / float(row["cycles"]) - 1) for row in timings]
        misses = [row for row, error in zip(timings, errors) if error > 0.1]
        self.assertEqual(len(timings), 134)
        self.assertLessEqual(len(misses), 0.05 * len(timings), misses)
        self.assertLess(sum(errors) / len(errors), 0.01)

    def test_the_simulator_agrees(self):
        for target in ("gfx900", "gfx1030"):
            simulated = self.simulate(target)
            self.assertEqual(len(simulated), 30)
            for row in self.predict(target):
                timed = only(simulated, label=row["label"], align=row["align"])
                ratio = float(timed["seconds"]) / float(row["seconds"])
                self.assertAlmostEqual(ratio, 1, delta=0.01)

    def test_there_is_no_figure_without_evidence(self):
        rows = self.predict("gfx1250")
        self.assertEqual({(row["status"], row["seconds"]) for row in rows}, {("unpriced", "")})
        printed = self.dsbench("run", "--predict", "gfx1250").stdout
        self.assertIn("no figure for 30 rows: no timing of them on gfx1250", printed)

    def test_weaker_evidence_gives_a_wider_interval(self):
        rows = self.predict("gfx1201", "--sequence", "ds_read_b32") + self.predict("gfx1100")
        spreads = {
            row["predicted_lds_evidence"]: 1 - float(row["seconds_low"]) / float(row["seconds"])
            for row in rows
        }
        self.assertAlmostEqual(spreads["timing"], 0.2)
        self.assertAlmostEqual(spreads["assumed"], 0.3)

    def test_a_run_names_its_worst_row_and_keeps_it(self):
        run = ("run", "--simulate", "gfx900", "--bits", "32,128", "--align", "4,16", "-o", "-")
        result = self.dsbench(*run, "--direction", "read", sim="floor=5")
        self.assertRegex(
            result.stderr, r"\d+ of \d+ rows are within 10% .* at 20.0 cycles for a predicted 8.0"
        )
        row = only(parse_csv(result.stdout), label="ds_read_b32", align=4)
        self.assertEqual((row["cycles_per_access"], row["predicted_lds_cycles"]), ("5", "2"))


class PredictedRowsTest(PredictingTest):
    def test_they_need_no_tool_and_leave_no_file(self):
        rows = self.predict("MI300X", "--instructions", "all", env={"PATH": "", "HIPCC": "absent"})
        self.assertEqual(
            {(row["source"], row["target"]) for row in rows}, {("predicted", "gfx942")}
        )
        self.assertEqual(list(self.dir.glob("*.csv")), [])
        self.refused("do not go together", "run", "--predict", "gfx900", "--simulate", "gfx900")
        self.refused("not one of the targets", "run", "--predict", "gfx77")

    def test_they_stay_predicted_in_every_format(self):
        self.dsbench("run", "--predict", "gfx950", "-o", "model.csv")
        for layout in ("commit", "markdown", "csv"):
            text = self.dsbench("table", "model.csv", "--format", layout).stdout
            pastes = [text, text[text.index("ds_") :]] if layout == "commit" else [text]
            for paste in pastes:
                rows = self.rows("table", "-", "--target", "gfx950", input=paste)
                self.assertEqual([row["source"] for row in rows], ["predicted"] * 30, layout)
                for row in rows:
                    self.assertLessEqual(float(row["seconds_low"]), 0.8001 * float(row["seconds"]))
        self.dsbench("plot", "model.csv", "-o", "plots")
        pictures = [path.read_text() for path in (self.dir / "plots").glob("*.svg")]
        self.assertEqual(["predicted" in picture for picture in pictures], [True, True])


class LaneFitTest(PredictingTest):
    def compared(self, target, *options):
        self.dsbench("run", "--predict", target, *EVERY_WIDTH, *options, "-o", "run.csv")
        return " ".join(self.screen("compare", "published", "run.csv", "--brief").split())

    def test_llvms_tables_fit_best_with_few_lanes(self):
        for target, lanes, fit in (
            ("gfx900", "4,8,16,32,64", "7.9% in 92 rows"),
            ("gfx1030", "4,8,16,32", "6.4% in 51 rows"),
        ):
            page = self.compared(target, "--lanes", lanes)
            self.assertRegex(page, f"fit best with 8 lanes on: .*{fit}.* is an inference")
        rows = self.rows("compare", "published", "run.csv")
        paired = {row["lanes"] for row in rows if row["old_table"] and row["new_table"]}
        self.assertEqual(paired, {"4", "8", "16", ""})

    def test_the_fit_finds_a_count_that_was_planted(self):
        """The run's 32-lane rows become LLVM's own times, less a fixed cost and scaled."""
        published = self.rows("table", "--target", "gfx900")
        rows = self.simulate("gfx900", "--align", "1,2,4,8,16", "--lanes", "8,32")
        for row in rows:
            if row["lanes"] == "32":
                time = only(published, label=row["label"], align=row["align"], bits=128)["seconds"]
                for name in ("seconds", "seconds_low", "seconds_high", "cycles_per_access"):
                    row[name] = 3 * (float(time) - 1)
        page = self.dsbench("compare", "published", self.write_rows("run.csv", rows)).stdout
        self.assertRegex(page, "fit best with 32 lanes on: .* error of 0.0% in 30 rows")

    def test_a_winner_that_a_full_wave_changes_is_no_finding(self):
        rows = self.simulate("gfx900", "--bits", "64", "--direction", "read")
        path = self.write_rows("run.csv", rows)
        differences = self.rows("compare", "published", path, "--check")
        cell = only(differences, label="ds_read_b64", align=2)
        self.assertEqual(cell["winners"], "differ-by-lanes")
        for name in ("seconds", "seconds_low", "seconds_high"):
            only(rows, label="ds_read_u8 * 8", align=8)[name] = 1
        self.dsbench("compare", "published", self.write_rows("run.csv", rows), "--check", status=1)


class LaneMaskTest(PredictingTest):
    def test_any_lanes_are_timed_and_a_fix_gets_its_gain(self):
        def odd_lanes(stride):
            return [lane * stride if lane % 2 else "-" for lane in range(32)]

        self.write(
            "accesses.txt",
            "# two versions\n"
            + listed("ds_write_b32", odd_lanes(128), "tile.hip:7")
            + listed("ds_write_b32", odd_lanes(132), "tile.hip:7-fixed"),
        )
        for source in (("--predict", "gfx1100"), ("--simulate", "gfx1100")):
            run = ("run", *source, "--sequences", "accesses.txt", "-o", "run.csv")
            printed = self.dsbench(*run).stdout
            self.assertIn("tile.hip:7: 16.0 cycles, and 1.0 with the fix: 16.0 times", printed)
            row = only(self.rows("table", "run.csv"), pattern="tile.hip:7")
            self.assertEqual((row["lanes"], row["addresses"][:12]), ("16", "'- 128 - 384"))
            only(self.rows("table", "-", input=printed), pattern="tile.hip:7", seconds=16)

    def test_a_kernel_that_ignores_the_mask_fails_verification(self):
        compiler = self.script(
            "compiler",
            "sed -i 's/(launch.lane_mask)/(launch.lane_mask * 3)/' kernels.hip && " 'clang-22 "$@"',
        )
        verify = ("verify", "--simulate", "gfx900", "--sequence", "ds_write_b32 @ lane*4 if lane%2")
        self.dsbench(*verify)
        self.dsbench(*verify, env={"HIPCC": str(compiler), "DSBENCH_KERNELS": "."}, status=1)

    def test_bad_lists_name_the_line_and_the_cause(self):
        for addresses, cause in (
            (["-"] * 32, "no lane is on"),
            ([0] * 31, "31 addresses"),
            ([0, "4.5"] + [0] * 30, "lane 1: '4.5'"),
            ([0, -4] + [0] * 30, "lane 1: '-4'"),
        ):
            self.write("bad.txt", "\n" + listed("ds_read_b32", addresses, "a"))
            result = self.refused(cause, "run", "--predict", "gfx1100", "--sequences", "bad.txt")
            self.assertIn("bad.txt: line 2", result.stderr)
