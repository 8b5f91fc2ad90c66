"""Finding layouts that are hidden in the simulator, and holding predictions against times."""
import random
import re

from support import CommandTest, format_csv, parse_csv

TILE = "ds_read_b128 @ (lane%16)*(128+pad) + lane/16*16"
HEADER = "target,instruction,banks,groups,evidence,credit"


def lane_sets(groups):
    ranges = ([item.split("-") for item in group.split()] for group in groups.split("|"))
    return {
        frozenset(lane for ends in group for lane in range(int(ends[0]), int(ends[-1]) + 1))
        for group in ranges
    }


def layouts(rows):
    return {row["instruction"]: (int(row["banks"]), lane_sets(row["groups"])) for row in rows}


def random_layout(generator, target, instruction, wave_size):
    lanes = generator.sample(range(wave_size), wave_size)
    size = generator.choice((4, 8, 16))
    groups = "|".join(" ".join(map(str, lanes[at : at + size])) for at in range(0, wave_size, size))
    values = (target, instruction, generator.choice((16, 32, 64)), groups, "timing", "a test")
    return dict(zip(HEADER.split(","), values))


class BanksTest(CommandTest):
    def discover(self, target, instructions, **options):
        named = [word for name in instructions for word in ("--sequence", name)]
        return self.dsbench(
            "banks", "--simulate", target, "--seed", 1, "-o", "found.csv", *named, **options
        )

    def found(self):
        return parse_csv((self.dir / "found.csv").read_text())

    def test_a_whole_chip_takes_under_five_seconds_and_stays_simulated(self):
        result = self.discover("gfx950", [])
        self.assertEqual(len(re.findall(r"^ds_\w+ .* same ", result.stdout, re.M)), 12)
        self.assertIn("simulated", result.stdout.splitlines()[0])
        self.assertLess(float(re.search(r"([\d.]+) s of simulated", result.stderr)[1]), 5)
        (row,) = self.rows(
            "conflicts", "--target", "gfx950", "ds_read_b64 @ lane*16", "--banks", "found.csv"
        )
        self.assertEqual((row["extra_cycles"], row["evidence"]), ("2", "simulated"))

    def test_hidden_layouts_are_recovered(self):
        generator = random.Random(2)
        for target, wave_size, instructions, settings in (
            ("gfx900", 64, ["ds_write_b128"], "floor=24,pause-hz=240,pause-ms=1"),
            ("gfx1100", 32, ["ds_load_b64", "ds_add_u32"], "floor=4,pause-rate=50"),
        ):
            hidden = [random_layout(generator, target, name, wave_size) for name in instructions]
            self.write_rows("hidden.csv", hidden)
            result = self.discover(target, instructions, sim="banks=hidden.csv," + settings)
            self.assertEqual(layouts(self.found()), layouts(hidden))
            self.assertIn(f"{instructions[0]} differs from the built-in layout", result.stdout)

    def test_noise_leaves_time_for_all_twelve_widths(self):
        hidden = [random_layout(random.Random(3), "gfx900", "ds_read_b64", 64)]
        self.write_rows("hidden.csv", hidden)
        result = self.discover("gfx900", ["ds_read_b64"], sim="banks=hidden.csv,noise=0.02")
        self.assertEqual(layouts(self.found()), layouts(hidden))
        self.assertLess(float(re.search(r"([\d.]+) s of simulated", result.stderr)[1]), 150 / 12)

    def test_no_layout_is_guessed_and_no_file_lost(self):
        self.write("found.csv", "earlier")
        result = self.discover("gfx900", ["ds_read_b32"], sim="floor=70", status=1)
        self.assertIn("ds_read_b32: no layout fits", result.stdout)
        self.assertNotIn("--mode cu", result.stderr)
        result = self.discover("gfx1100", ["ds_load_b32"], sim="floor=32", status=1)
        self.assertIn("try --mode cu", result.stderr)
        self.assertEqual((self.dir / "found.csv").read_text(), "earlier")
        self.discover("gfx900", ["ds_add_f32", "ds_read_b32"], status=1)
        self.assertEqual(list(layouts(self.found())), ["ds_read_b32"])

    def test_a_spent_budget_keeps_what_was_found(self):
        command = "banks --simulate gfx900 --seed 1 -o - --sequence ds_read_b32".split()
        first = float(re.search(r"([\d.]+) s of", self.dsbench(*command).stderr)[1])
        more = ("--sequence", "ds_read_b128", "--budget", first * 0.8)
        result = self.refused("ran out during ds_read_b128", *command, *more, status=3)
        self.assertEqual(list(layouts(parse_csv(result.stdout))), ["ds_read_b32"])

    def test_refusals(self):
        for message, text in (
            ("one instruction", "ds_read_b32 * 2"),
            ("no LDS address", "ds_bpermute_b32"),
            ("gfx950", "ds_read_b64_tr_b16"),
        ):
            self.refused(message, "banks", "--simulate", "gfx900", "--sequence", text)


class AgreementTest(CommandTest):
    def summary(self, rows):
        self.write("run.csv", format_csv(rows))
        self.dsbench("report", "run.csv", "-o", "out", env={"DSBENCH_GNUPLOT": "true"}, status=None)
        report = (self.dir / "out/report.md").read_text()
        return report.split("## Times against the cost model")[1].split("\n## ")[0]

    def tile(self, **options):
        return self.simulate("gfx900", "--sequence", TILE, "--vary", "pad=0-64:16,4", **options)

    def test_run_times_what_conflicts_predicts(self):
        rows = self.tile()
        timed = {row["pattern"]: round(float(row["cycles_per_access"])) for row in rows}
        for row in self.rows("conflicts", "--target", "gfx900", TILE, "--vary", "pad=0-64:16"):
            predicted = int(row["base_cycles"]) + int(row["extra_cycles"])
            self.assertEqual(timed[row["pattern"]], predicted)
        self.assertRegex(self.summary(rows), r"(\d) of \1 rows are .* the simulator uses too\.")

    def test_patterns_that_disagree_are_named(self):
        """With consecutive lanes in a group, pad=16 is clean and pad=32 conflicts: the reverse."""
        self.write("c8.csv", HEADER + "\ngfx900,ds_read_b128,32,0-7|8-15|16-23|24-31,timing,a test")
        named = re.findall(r"pad=(\d+)", self.summary(self.tile(sim="banks=c8.csv")))
        self.assertEqual(set(map(int, named)), {0, 16, 32, 48, 64})
