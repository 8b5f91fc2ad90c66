"""What llc emits on targets with no timings, and the predictions beside it."""
import json
import os
import re
import shlex

from support import only
from test_audit import ReproducerTest, causes

LLC_22 = ("--llc", "llc-22")


class ChoicesTest(ReproducerTest):
    def test_choices_and_predictions(self):
        targets = ("--target", "gfx942,GFX950:xnack-", "--target", "gfx1250,gfx942")
        rows = json.loads(self.dsbench("choices", *targets, *LLC_22, "--format", "json").stdout)
        self.assertEqual(
            list(rows[0])[:8], "target direction bits align selector probe chosen sequence".split()
        )
        for target in ("gfx942", "gfx950", "gfx1250"):
            cell = dict(target=target, direction="read", bits=128, align=4, probe="vector")
            self.assertEqual(only(rows, **cell, selector="sdag")["chosen"], "ds_read2_b32 * 2")
            row = only(rows, **cell, selector="gisel")
            self.assertEqual(
                (row["sequence"], row["selectors_agree"], row["prediction"]),
                ("ds_read2_b64 offset1:1", "no", "misaligned"),
            )
        pair = dict(direction="read", probe="i64-pair-st64", selector="sdag")
        for target, expected in (
            ("gfx950", ["loses", 8, 4]),
            ("gfx942", ["ties", 8, 8]),
            ("gfx1250", ["unknown", None, None]),
        ):
            row = only(rows, target=target, **pair)
            self.assertEqual(row["chosen"], "ds_read2st64_b64 offset1:4")
            columns = ("prediction", "predicted_cycles", "predicted_rival_cycles")
            self.assertEqual([row[name] for name in columns], expected)
        # b32 + b64 is faster for 96 bits at offset 4, but a compiler cannot know the offset.
        self.assertEqual(
            {(row["target"], row["bits"]) for row in rows if row["prediction"] == "loses"},
            {("gfx950", 128), ("gfx950", 96)},
        )
        wider = [row for row in rows if row["bits"] == 96 and "b128" in (row["rival"] or "")]
        self.assertEqual({(row["direction"], row["align"]) for row in wider}, {("read", 16)})
        row = only(wider, target="gfx950", probe="vector", selector="sdag")
        self.assertEqual([row[name] for name in columns], ["loses", 8, 4])
        self.assertEqual(
            {row["rival"] for row in rows if row["prediction"] == "misaligned"}, {None}
        )

    def test_a_misaligned_choice_is_named_where_a_rival_is_aligned(self):
        brief = self.screen(
            "choices", "--target", "gfx942", *LLC_22, "--brief", "--emit-tests", "t"
        )
        self.assertEqual(
            causes(brief), ["GlobalISel keeps a misaligned access whole, unlike SelectionDAG"]
        )
        self.assertIn("by 4: ds_write2_b64 instead of ds_write2_b32 * 2 (not timed)", brief)
        self.assertIn("not timed on gfx942", " ".join(brief.split()))
        (name,) = re.findall("Reproducer: (.*)", brief)
        self.run_test_file(self.dir / "t" / name, "llc-22", 0)

    def test_a_prediction_comes_with_tests_and_a_command_that_confirms_it(self):
        files = ("--emit-tests", "t", "--missing", "missing.txt")
        printed = self.dsbench("choices", "--target", "gfx950", *LLC_22, *files).stdout
        self.assertRegex(printed, "'ds_read2_b64 offset1:72' takes 8 bank cycles.* 4 .*predicted")
        self.assertIn("SILoadStoreOptimizer merges two scalars", causes(printed)[-2])
        tests = sorted((self.dir / "t").glob("*pair*.ll"))
        self.assertEqual(len(tests), 4)
        for path in tests:
            self.run_test_file(path, "llc-22", 0)
        self.assertIn("not measured", tests[0].read_text().replace("\n;", ""))
        listed = (self.dir / "missing.txt").read_text().splitlines()
        self.assertIn("ds_read_b64; ds_read_b64 offset:576", listed)

        (command,) = [line for line in printed.splitlines() if "run" in line and ":576" in line]
        words = shlex.split(command, comments=True)[1:]
        self.dsbench(*words, "--simulate", "gfx950", "-o", "mine.csv")
        verdicts = self.rows("audit", "mine.csv", "--allow-simulated", *LLC_22)
        row = only(verdicts, probe="i64-pair", selector="sdag")
        self.assertEqual((row["verdict"], round(float(row["ratio"]), 1)), ("contradicted", 2))

    def test_targets_that_agree_share_a_line_and_an_unknown_one_loses_no_other(self):
        targets = ("--target", "tahiti,gfx900,gfx1030,gfx1201", "--llc", "llc-15")
        result = self.refused("know the target 'gfx1201'", "choices", *targets, status=3)
        row = r"4 +ds_read2_b64 +ds_read2_b32 \* 2 +disagree +gisel: .* gfx900, gfx1030\n"
        self.assertRegex(result.stdout, row)
        self.assertRegex(result.stdout, r"read +128 +16 +ds_read_b64 \* 2 .* tahiti\n")
        self.assertIn("tahiti: no prediction", result.stdout)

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
