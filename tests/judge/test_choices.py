"""Verdicts on predicted rows: those of `choices`, and those of files."""
import json
import os
import re
import shlex

from support import BUILD, ROOT, UNSANITIZED, measured, only
from test_audit import ReproducerTest, causes

LLC_22 = ("--llc", "llc-22")


class ChoicesTest(ReproducerTest):
    def test_choices_and_predictions(self):
        targets = ("--target", "gfx942,GFX950:xnack-", "--target", "gfx1201,gfx942")
        rows = json.loads(self.dsbench("choices", *targets, *LLC_22, "--format", "json").stdout)
        released = (
            "target direction bits align selector probe chosen sequence selectors_agree prediction "
            "predicted_cycles rival predicted_rival_cycles evidence llc_version baseline "
            "baseline_version note"
        )
        self.assertEqual(list(rows[0])[:18], released.split())
        self.assertEqual([row["target"] for row in rows[:3]], ["gfx942", "gfx950", "gfx1201"])
        columns = "chosen predicted_cycles rival predicted_rival_cycles prediction".split()
        for target, bits, align, selector, *expected, percent in (
            ("gfx950", 32, 2, "sdag", "ds_read_b32", 64, "ds_read_u16 * 2", 4, "loses", 3),
            ("gfx950", 64, 2, "sdag", "ds_read_b64", 64, "ds_read_u16 * 4", 16, "loses", 23),
            ("gfx1201", 64, 2, "sdag", "ds_read_b64", 32, "ds_read_u16 * 4", 8, "loses", 20),
            ("gfx950", 128, 4, "gisel", "ds_read2_b64", 128, "ds_read2_b32 * 2", 32, "loses", 14),
            ("gfx950", 128, 2, "sdag", "ds_read_b128", 64, "ds_read_u16 * 8", 64, "ties", None),
            ("gfx950", 96, 16, "sdag", "ds_read_b96", 8, "ds_read_b128", 4, "loses", None),
            ("gfx950", 64, 8, "sdag", "ds_read_b64", 2, "ds_read2_b32", 8, "wins", None),
        ):
            case = dict(target=target, bits=bits, align=align, selector=selector)
            row = only(rows, **case, direction="read", probe="vector")
            self.assertEqual([row[name] for name in columns], expected)
            self.assertEqual(row["break_even"] and round(100 * row["break_even"]), percent)
            self.assertEqual(row["misaligned"], "yes" if align < 8 else "no")
            self.assertEqual(row["selectors_agree"], "no" if align == 4 else "yes")
        for target, expected in (("gfx950", "loses"), ("gfx942", "ties")):
            row = only(rows, target=target, direction="read", probe="i64-pair", selector="sdag")
            self.assertEqual(row["prediction"], expected)
        # b32 + b64 is faster for 96 bits at offset 4, but a compiler cannot know the offset.
        self.assertNotIn("ds_read_b32 + ds_read_b64", {row["rival"] for row in rows})

    def test_where_the_model_has_no_figure_there_is_none(self):
        choices = ("choices", "--target", "gfx1250", *LLC_22)
        rows = self.rows(*choices)
        self.assertEqual({row["prediction"] for row in rows}, {"unknown", "misaligned"})
        for column in ("predicted_cycles", "rival", "predicted_rival_cycles", "break_even"):
            self.assertEqual({row[column] for row in rows}, {""})
        printed = self.dsbench(*choices).stdout
        self.assertIn("gfx1250, unpriced: the cost model has no figure", printed)
        self.assertNotIn("Cycles", printed)
        self.dsbench("run", "--predict", "gfx1250", "-o", "rows.csv")
        for command in (("ranks",), ("audit", *LLC_22)):
            result = self.refused("nothing to judge", *command, "rows.csv", "--check")
            self.assertIn("the cost model has no figure", result.stdout)

    def test_rows_are_predicted_for_the_wave_size_that_llc_compiles_for(self):
        wave64 = ("--llc-option", "-mattr=+wavefrontsize64")
        rows = self.rows("choices", "--target", "gfx1201", *LLC_22, *wave64)
        row = only(rows, direction="read", bits=32, align=2, probe="vector", selector="sdag")
        self.assertEqual(row["predicted_cycles"], "64")

    def test_audit_on_predicted_rows_agrees_with_choices(self):
        self.dsbench(*"run --predict gfx950 --bits 32,64,96,128 --pattern dense -o p.csv".split())
        choices = self.rows("choices", "--target", "gfx950", *LLC_22)
        audit = self.rows("audit", "p.csv", *LLC_22)
        self.assertGreater(len(audit), 250)
        names = dict(contradicted="loses", tie="ties", confirmed="wins")
        for row in audit:
            case = {name: row[name] for name in "direction bits align probe selector".split()}
            choice = only(choices, **case)
            self.assertEqual(
                (names[row["verdict"]], row["rival"], row["break_even"], row["source"]),
                (choice["prediction"], choice["rival"], choice["break_even"], "predicted"),
            )
        for command in (("ranks",), ("audit", *LLC_22)):
            brief = self.screen(*command, "p.csv", "--brief")
            self.assertIn("by prediction:", brief)
            self.assertIn("(predicted; evidence: assumed; break-even 3%)", " ".join(brief.split()))
            printed = self.dsbench(*command, "p.csv", "--format", "markdown").stdout
            self.assertIn("ds_read_b32 is predicted to take 64 cycles", printed)
            self.assertNotRegex(printed, r"\d s\b")

    def test_a_prediction_never_stands_in_for_a_timing(self):
        self.dsbench(*"run --predict gfx900 --bits 32,64 --pattern dense -o p.csv".split())
        alone = self.write_rows("in.csv", [measured("ds_read_b32", 32, 4, 5, "gfx900")])
        rows = self.rows("audit", alone, "p.csv", *LLC_22)
        self.assertEqual({r["verdict"] for r in rows if r["source"] == "measured"}, {"unmeasured"})
        times = (("ds_read_b32", 9), ("ds_read_u16 * 2", 3))
        loss = self.write_rows("in.csv", [measured(label, 32, 4, time) for label, time in times])
        row = only(self.rows("ranks", loss, "p.csv"), source="measured")
        self.assertEqual((row["verdict"], row["wins_on"]), ("contradicted", ""))

    def test_a_brief_page_fits_a_screen_and_names_only_files_that_exist(self):
        choices = ("choices", "--target", "gfx950,gfx1010,gfx1201,gfx1250,tahiti", *LLC_22)
        self.assertNotIn(".ll", self.screen(*choices, "--brief"))
        brief = self.screen(*choices, "--brief", "--emit-tests", "t")
        cause = "GlobalISel keeps a misaligned access whole, unlike SelectionDAG"
        self.assertIn(cause, causes(brief))
        names = re.findall("Reproducer: (.*)", brief)
        self.assertTrue(names)
        for name in (*names, "gfx1201-gisel-read_128_align_4_memcpy.ll"):
            self.run_test_file(self.dir / "t" / name, "llc-22", 0)
        for path in (self.dir / "t").iterdir():
            self.assertNotIn("undef", path.read_text())
            self.assertIn("no GPU ran this", path.read_text().replace("\n;", ""))

    def test_people_get_the_chips_own_spelling(self):
        self.dsbench(*"run --predict gfx1201 --bits 128 --pattern dense -o p.csv".split())
        for command in (
            ("choices", "--target", "gfx1201", *LLC_22),
            ("audit", "p.csv", *LLC_22),
            ("ranks", "p.csv"),
        ):
            lines = self.dsbench(*command).stdout.splitlines()
            prose = "\n".join(line for line in lines if "dsbench run" not in line)
            self.assertIn("ds_load_2addr_b64", prose)
            self.assertNotRegex(prose, "ds_read|ds_write")
            self.assertIn("ds_read2_b64", {row["chosen"] for row in self.rows(*command)})

    def test_timing_the_list_confirms_each_prediction_against_the_same_rival(self):
        choices = self.rows("choices", "--target", "gfx950", *LLC_22, "--missing", "missing.txt")
        (line,) = re.findall("# +dsbench (.*)", (self.dir / "missing.txt").read_text())
        run = [*shlex.split(line, comments=True), "--simulate", "gfx950", "-o", "mine.csv"]
        self.dsbench(*run, "--direction", "read", "--align", "2,8,16", program=UNSANITIZED)
        verdicts = self.rows("audit", "mine.csv", "--allow-simulated", *LLC_22)
        self.assertNotIn("unmeasured", {row["verdict"] for row in verdicts})
        self.assertEqual({row["untimed_rival"] for row in verdicts}, {""})
        for bits, align, probe in ((96, 16, "vector"), (32, 2, "vector"), (128, 8, "i64-pair")):
            case = dict(direction="read", bits=bits, align=align, probe=probe, selector="sdag")
            timed, predicted = only(verdicts, **case), only(choices, **case)
            self.assertEqual(
                (timed["verdict"], timed["rival"], predicted["prediction"]),
                ("contradicted", predicted["rival"], "loses"),
            )

    def test_a_loss_comes_with_a_command_that_confirms_it(self):
        printed = self.dsbench("choices", "--target", "gfx950", *LLC_22).stdout
        (command,) = [line for line in printed.splitlines() if "run" in line and ":576" in line]
        words = shlex.split(command, comments=True)[1:]
        self.dsbench(*words, "--simulate", "gfx950", "-o", "mine.csv")
        verdicts = self.rows("audit", "mine.csv", "--allow-simulated", *LLC_22)
        row = only(verdicts, probe="i64-pair", selector="sdag")
        self.assertEqual((row["verdict"], round(float(row["ratio"]), 1)), ("contradicted", 2))

    def test_a_change_to_memcpy_shows(self):
        patch = ("choices", "--target", "gfx1030", "--baseline", "llc-15", *LLC_22)
        rows = self.rows(*patch)
        for direction, before, prediction in (("read", "u16", "ties"), ("write", "b16", "loses")):
            row = only(rows, probe="memcpy", direction=direction, align=2, selector="sdag")
            self.assertEqual(
                (row["baseline"], row["chosen"], row["prediction"]),
                (f"ds_{direction}_{before} * 8", f"ds_{direction}_b128", prediction),
            )
        brief = self.screen(*patch, "--brief")
        self.assertIn("LLVM expands memcpy into pieces that are too wide", causes(brief))

    def test_the_manuals_recipe_for_one_llc_against_itself(self):
        manual = (ROOT / "docs/validating.md").read_text()
        (recipe,) = [b for b in re.findall("```sh\n(.*?)```", manual, re.S) if "-option" in b]
        printed = self.execute("sh", "-ec", f'PATH="{BUILD}:$PATH"\n{recipe}').stdout
        (cause,) = causes(printed)
        self.assertIn("SILoadStoreOptimizer merges two scalars from one base", cause)
        tests = list(self.dir.glob("findings/*.ll"))
        self.assertEqual(len(tests), 4)
        for path in tests:
            self.run_test_file(path, "llc-22", 0)
            self.run_test_file(path, "llc-22 -mattr=-load-store-opt", 1)

    def test_targets_that_agree_share_a_line_and_an_unknown_one_loses_no_other(self):
        targets = ("--target", "tahiti,gfx900,gfx906,gfx1201", "--llc", "llc-15")
        result = self.refused("know the target 'gfx1201'", "choices", *targets, status=3)
        row = r"loses +read +128 +4 +ds_read2_b64 +128 +ds_read2_b32 .*disagree.* gfx900, gfx906\n"
        self.assertRegex(result.stdout, row)
        self.assertRegex(result.stdout, r"read +128 +16 +ds_read_b64 \* 2 .* tahiti\n")
        self.assertIn("tahiti, unpriced", result.stdout)

    def test_a_baseline_lists_only_what_changed(self):
        rows = self.rows("choices", "--target", "gfx90a", "--baseline", "llc-14", "--llc", "llc-15")
        self.assertEqual([row for row in rows if row["chosen"] == row["baseline"]], [])
        row = only(rows, direction="read", bits=128, align=4, probe="vector")
        self.assertEqual(
            (row["selector"], row["baseline"], row["chosen"]),
            ("sdag", "ds_read2_b64", "ds_read2_b32 * 2"),
        )

    def test_all_stands_for_the_targets_that_both_builds_know(self):
        def knowing(name, *targets):
            listing = "".join(f"  {target} - x\\n" for target in targets)
            text = f"CPUs:\\n{listing}Available features:\\n  gfx9 - x\\n"
            return self.script(
                name, f'[ "$2" = -mcpu=help ] && printf "{text}" >&2 && exit\nexec llc-15 "$@"'
            )

        old = knowing("old", "gfx900", "gfx9-generic")
        new = knowing("new", "gfx900", "gfx9-generic", "gfx1030")
        printed = self.dsbench("choices", "--target", "all", "--baseline", old, "--llc", new).stdout
        self.assertIn(" on gfx900: no choice changed", printed)
        llc = knowing("both", "gfx1030", "gfx900", "gfx90a")
        printed = self.dsbench("choices", "--target", "all", "--llc", llc).stdout
        self.assertIn(" on gfx900, gfx90a, gfx1030:", printed)

    def test_progress_shows_on_a_terminal(self):
        controller, terminal = os.openpty()
        self.addCleanup(os.close, controller)
        self.dsbench("choices", "--target", "tahiti", "--llc", "llc-15", stderr=terminal)
        os.close(terminal)
        self.assertIn(b"llc-15: 0%", os.read(controller, 1000))

    def test_bad_targets_are_refused(self):
        self.refused("name the chips with --target", "choices")
        for name in ("", "gfx900,", "../x", "$(touch hit)", "help"):
            self.refused("is not a target", "choices", "--target", name)
        self.assertEqual(self.refused("'nonsense'", "choices", "--target", "nonsense").stdout, "")
        self.refused("limit of 200", "choices", "--target", ",".join(["gfx900"] * 201))
