"""Every command that ranks or audit prints runs, and times the case that it is for."""
import itertools

from support import DSBENCH, CommandTest, measured

JUDGE = ("--allow-simulated",)
AUDIT = ("audit", *JUDGE, "--llc", "llc-22")
CASE = ("direction", "bits", "align", "pattern_name", "waves", "wave_size", "mode")


def cases(verdicts, unmeasured):
    return {
        tuple(row[name] for name in CASE)
        for row in verdicts
        if (row.get("change", row["verdict"]) == "unmeasured") == unmeasured
    }


class AdviceTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.numbers = itertools.count()

    def follow(self, commands, target="gfx1030"):
        """Gives each command to a shell as it was printed. Returns the results files."""
        self.assertTrue(commands)
        files = []
        for command in sorted(set(commands)):
            self.assertTrue(command.endswith(f"  # on a {target}"), command)
            files.append(f"more-{next(self.numbers)}.csv")
            simulated = f'dsbench() {{ "{DSBENCH}" "$@" --simulate {target} -o {files[-1]}; }}'
            self.execute("sh", "-c", f"{simulated}\n{command}")
        return files

    def commands_in(self, text):
        return [line[4:] for line in text.splitlines() if line.startswith("#   ")]

    def check_notes(self, command, first):
        verdicts = self.rows(*command, first)
        lacking = cases(verdicts, True)
        self.assertTrue(lacking)
        more = self.follow([row["note"] for row in verdicts if row["note"]])
        self.assertLessEqual(lacking, cases(self.rows(*command, *more), False))

    def test_each_kind_of_address(self):
        self.write("it's a tile.txt", " ".join(str(lane * 40) for lane in range(32)))
        self.dsbench(
            *("run", "--simulate", "gfx1030", "-o", "first.csv", "--waves", "8", "--offset", "2"),
            *("--sequence", "ds_read_b32 @ lane*(32+pad)", "--vary", "pad=4"),
            *("--stride", "24", "--addresses", "it's a tile.txt"),
        )
        (self.dir / "it's a tile.txt").unlink()
        self.assertEqual(len(cases(self.rows("ranks", *JUDGE, "first.csv"), True)), 4)
        self.check_notes(("ranks", *JUDGE), "first.csv")
        self.dsbench(*AUDIT, "first.csv", "--missing", "what's missing")
        more = self.follow(self.commands_in((self.dir / "what's missing").read_text()))
        self.assertEqual(cases(self.rows(*AUDIT, "first.csv", *more), True), set())

    def test_a_late_start_and_a_width_with_no_built_in_sequence(self):
        launch = dict(waves=8, wave_size=32, mode="wgp", source="simulated")
        late = "ds_read_b32 offset:4; ds_read_b32 offset:8"
        rows = [
            measured(late, 64, 4, 2, offset=0, stride=16, **launch),
            measured("ds_read_u16", 16, 1, 2, offset=1, stride=0, **launch),
        ]
        self.check_notes(("ranks", *JUDGE), self.write_rows("first.csv", rows))
        self.write_rows("first.csv", [measured("ds_read_u8", 8, 1, 2)])
        self.assertEqual([row["note"] for row in self.rows("ranks", "first.csv")], [""])

    def test_both_sides_of_a_patch_are_timed_in_one_run(self):
        row = measured("ds_write_b96", 96, 4, 2, "gfx1010", stride=16, source="simulated")
        patch = ("audit", *JUDGE, "--baseline", "llc-14", "--llc", "llc-15")
        changes = self.rows(*patch, self.write_rows("first.csv", [row]))
        (change,) = [c for c in changes if (c["probe"], c["selector"]) == ("i16", "sdag")]
        changes = self.rows(*patch, *self.follow([change["note"]], "gfx1010"))
        self.assertNotIn("unmeasured", [c["change"] for c in changes if c["probe"] == "i16"])

    def test_a_dash_prints_the_list_in_place_of_the_page(self):
        path = self.write_rows("first.csv", [measured("ds_read_b64", 64, 8, 2)])
        listed = self.dsbench(*AUDIT, path, "--missing", "-").stdout
        self.assertFalse((self.dir / "-").exists())
        (advice,) = self.commands_in(listed)
        words = advice.split("#")[0].split()[1:]
        planned = self.dsbench(*words, "--simulate", "gfx1030", "--dry-run", input=listed)
        self.assertIn("ds_read2_b32", planned.stdout)
