"""Verdicts on rank tables."""
import collections
import json

from support import CommandTest, measured, only

WHOLE = "ds_write_b64"
HALVES = "ds_write_b16 * 4"


def tally(rows):
    return collections.Counter(row["verdict"] for row in rows)


class RanksTest(CommandTest):
    def judge(self, rows, *arguments):
        return self.rows("ranks", self.write_rows("in.csv", rows), *arguments)

    def test_known_answers_on_the_published_rows(self):
        rows = self.rows("ranks")
        self.assertEqual(tally(rows), dict(confirmed=37, tie=3, contradicted=3, unmeasured=2))
        self.assertEqual(
            [
                (
                    row["target"],
                    row["direction"],
                    row["bits"],
                    row["align"],
                    round(float(row["ratio"]), 2),
                )
                for row in rows[:3]
            ],
            [
                ("gfx1030", "write", "64", "2", 2.92),
                ("gfx1030", "write", "64", "1", 1.78),
                ("gfx900", "read", "96", "16", 1.27),
            ],
        )
        printed = self.dsbench("ranks", "--check", status=1).stdout
        self.assertRegex(
            printed,
            r"aligned by 2: rank 32 .*16 for one 16-bit piece.* ds_write2_b32 "
            r"takes 23.1 s, 2.92 times the 7.9 s of ds_write_b16 \* 4\.\n",
        )
        self.assertIn("LDS throughput", printed)

    def test_other_times_give_other_verdicts(self):
        for seconds, verdict in ((5, "confirmed"), (10.4, "tie"), (11, "contradicted")):
            rows = [measured(WHOLE, 64, 2, seconds), measured(HALVES, 64, 2, 10)]
            self.assertEqual(only(self.judge(rows))["verdict"], verdict)
            self.dsbench("ranks", "in.csv", "--check", status=int(verdict == "contradicted"))
        self.assertEqual(only(self.judge(rows, "--tolerance", "15"))["verdict"], "tie")
        wide = [{**row, "seconds_low": 9, "seconds_high": 12} for row in rows]
        self.assertEqual(only(self.judge(wide))["verdict"], "tie")

    def test_times_of_different_runs_are_never_divided(self):
        rows = [measured(WHOLE, 64, 2, 20, table="one"), measured(HALVES, 64, 2, 10, table="two")]
        verdicts = self.judge(rows)
        self.assertEqual(tally(verdicts), dict(unmeasured=2))
        self.assertIn("dsbench run --bits 64 --direction write --align 2", verdicts[0]["note"])

    def test_a_sequence_timed_with_its_rivals_is_not_unmeasured(self):
        for sequence, *options in (
            ("ds_read2_b32 offset0:1 offset1:2", "--align", "4,8"),
            ("ds_read2_b32 offset0:3 offset1:4", "--offset", "0-12:4"),
            ("ds_read2_b32 offset0:3 offset1:4 @ lane*12",),
        ):
            rows = self.simulate("gfx1030", "--sequence", sequence, "--rivals", *options)
            alone = [row for row in rows if "offset0" in row["label"]]
            verdicts = tally(self.judge(rows, "--allow-simulated"))
            self.assertTrue(verdicts and "unmeasured" not in verdicts, (sequence, verdicts))
            self.assertEqual(list(tally(self.judge(alone, "--allow-simulated"))), ["unmeasured"])

    def test_wrong_data_never_wins_and_is_the_worst_finding(self):
        verdicts = self.judge(
            [
                measured(WHOLE, 64, 1, 90),
                measured(HALVES, 64, 1, 1),
                measured(WHOLE, 64, 2, None),
                measured(HALVES, 64, 2, 10),
                measured(WHOLE, 64, 4, 5),
                measured(HALVES, 64, 4, None),
                measured("ds_write_b32 * 2", 64, 4, 5.1),
            ]
        )
        self.assertEqual(
            [row["verdict"] for row in verdicts], ["wrong-data", "contradicted", "tie"]
        )

    def test_where_the_table_does_not_apply(self):
        for target, mode, align, verdict in (
            ("gfx1010", "wgp", 4, "not-applicable"),
            ("gfx1012", "", 4, "not-applicable"),
            ("gfx1010", "wgp", 8, "confirmed"),
            ("gfx1010", "cu", 4, "confirmed"),
            ("gfx803", "", 8, "not-applicable"),
        ):
            row = only(
                self.judge(
                    [
                        measured(WHOLE, 64, align, 5, target, mode=mode),
                        measured(HALVES, 64, align, 10, target, mode=mode),
                    ]
                )
            )
            self.assertEqual((row["verdict"], row["note"] != ""), (verdict, verdict != "confirmed"))

    def test_a_proposed_table_is_judged_for_the_vectoriser_too(self):
        self.write(
            "ranks.md",
            "| Bits | Align 1 | 2 | 4 | 8 | 16 |\n|---|---|---|---|---|---|\n"
            "| 64 | 32 | 8 | 64 | 64 | 64 |\n",
        )
        verdicts = self.judge(
            [measured(WHOLE, 64, 2, 5), measured(HALVES, 64, 2, 10)], "--ranks", "ranks.md"
        )
        self.assertEqual(
            [(row["decision"], row["chosen"], row["verdict"]) for row in verdicts],
            [("vectoriser", HALVES, "contradicted"), ("lowering", WHOLE, "confirmed")],
        )

    def test_every_side_is_the_one_that_selectiondag_takes(self):
        emitted = self.rows("choices", "--target", "gfx1030", "--llc", "llc-22")
        kinds = ("vector", "i8", "i16", "i32", "i64")
        emitted = [row for row in emitted if row["selector"] == "sdag" and row["probe"] in kinds]
        rows = []
        for row in emitted:
            bits = int(row["bits"])
            piece = bits if row["probe"] == "vector" else int(row["probe"][1:])
            letter = "u" if row["direction"] == "read" and piece < 32 else "b"
            label = f"ds_{row['direction']}_{letter}{piece}"
            label += f" * {bits // piece}" if piece < bits else ""
            rows.append(measured(label, bits, row["align"], 5 + bits // piece))
        cells = collections.defaultdict(list)
        for verdict in self.judge(rows):
            cells[verdict["direction"], verdict["bits"], verdict["align"]].append(verdict)
        self.assertEqual(len(cells), 38)
        for row in emitted:
            verdicts = cells[row["direction"], row["bits"], row["align"]]
            side = "split" if ";" in row["sequence"] else "whole"
            named = [v for v in verdicts if v["decision"] != "vectoriser"]
            if row["probe"] != "vector" and side != only(named)["side"]:
                named = [v for v in verdicts if v["chosen"] == row["chosen"]]
            self.assertEqual(only(named)["side"], side, row)
            for verdict in verdicts:
                if (verdict["decision"], verdict["piece_bits"]) == ("vectoriser", row["probe"][1:]):
                    self.assertEqual(verdict["chosen"], row["chosen"])

    def test_no_rank_is_blamed_for_an_access_that_is_never_split(self):
        rows = [measured("ds_write_b32", 32, 2, 9), measured("ds_write_b16 * 2", 32, 2, 3)]
        path = self.write_rows("in.csv", rows)
        self.assertIn("never splits 32 bits", self.dsbench("ranks", path).stdout)
        self.assertIn("no rank changes", self.dsbench("ranks", path, "--suggest").stderr)

    def test_a_finding_says_whether_it_holds_in_both_patterns(self):
        for dense_halves, holds, words in (
            (10, "both", "Holds in both patterns: with dense addresses"),
            (20, "one", "Holds in this pattern only"),
            (40, "winner-changes", "The winner changes with the pattern: with dense addresses"),
        ):
            for table in ("one", "another"):
                shared, dense = dict(stride=0, table="one"), dict(stride=8, table=table)
                verdicts = self.judge(
                    [
                        measured(WHOLE, 64, 2, 20, **shared),
                        measured(HALVES, 64, 2, 5, **shared),
                        measured(WHOLE, 64, 2, 20, **dense),
                        measured(HALVES, 64, 2, dense_halves, **dense),
                    ]
                )
                self.assertEqual(
                    [(row["pattern_name"], row["holds"]) for row in verdicts],
                    [("shared", holds), ("dense", holds)],
                )
            printed = self.dsbench("ranks", "in.csv").stdout
            self.assertEqual("1 that should reverse in an array" in printed, dense_halves == 40)
            self.assertIn("gfx1030, shared addresses, 64-bit write", printed)
            self.assertIn(words, printed)
        said = self.dsbench("ranks", "in.csv", "--suggest").stderr
        self.assertIn("writes change sides with the pattern", said)

    def test_a_finding_that_holds_in_both_patterns_is_listed_once(self):
        rows = [
            measured(label, 64, 1, seconds, stride=stride)
            for stride, whole in ((0, 20), (8, 30))
            for label, seconds in ((WHOLE, whole), ("ds_write_b8 * 8", 5))
        ]
        path = self.write_rows("in.csv", rows)
        for command in (("ranks",), ("audit", "--llc", "llc-22")):
            printed = self.dsbench(*command, path).stdout.split("\nLLVM")[0]
            for words in ("64-bit write aligned by 1", "6.00 times", "4.00 times", "In an array"):
                self.assertEqual(printed.count(words), 1, words)
            self.assertIn("Findings: 1 in both patterns", printed)
            # Only the shared finding, which comes second, has this line.
            self.assertIn("wins on gfx900 (published D123956, inferred conflict-free;", printed)

    def test_published_rows_have_one_name_for_their_pattern(self):
        for command in (("ranks",), ("ranks", "--target", "gfx1030", "--suggest")):
            result = self.dsbench(*command)
            self.assertNotIn("unstated", result.stdout + result.stderr)
            self.assertIn("here; inferred conflict-free; credit", result.stdout + result.stderr)

    def test_the_summary_names_the_entry_to_change(self):
        brief = self.screen("ranks", "--brief")
        self.assertIn("\n- Rank 32 for 64 bits lets the vectoriser merge", brief)
        self.assertIn("dsbench run --bits 64 --direction write --align 2", brief)
        self.assertNotIn("96", brief)
        self.assertTrue(self.dsbench("ranks", env={"COLUMNS": ""}).stdout.endswith(brief))

    def test_many_causes_still_fit_a_screen(self):
        rows = [
            measured(label, bits, align, seconds)
            for bits in (32, 64, 96, 128)
            for align in (1, 2, 4, 8, 16)
            if align * 8 <= bits
            for label, seconds in (
                (f"ds_write_b{bits}", 4),
                (f"ds_write_b8 * {bits // 8}", 1 + align),
                (f"ds_write_b32 * {bits // 32}", 2 + align % 3 * 3),
            )
            if not label.endswith("* 1")
        ]
        brief = self.screen("ranks", self.write_rows("in.csv", rows), "--brief")
        self.assertGreater(brief.count("\n- "), 5)

    def test_only_llvms_own_tables_are_inferred_to_be_free_of_conflicts(self):
        times = (("ds_read_b96", 4), ("ds_read_b32 * 3", 2))
        table = "Using device: gfx942\n" + "".join(
            f"{a} aligned by 16: {b} sec\n" for a, b in times
        )
        printed = self.dsbench("ranks", self.write("D123524.txt", table)).stdout
        self.assertIn("gfx942, unstated addresses, 96-bit read", printed)
        self.assertNotRegex(printed, "conflict-free|no bank conflicts|should reverse")
        self.assertEqual(only(self.rows("ranks", "D123524.txt"))["pattern_name"], "unstated")

    def test_a_finding_says_when_a_row_is_flagged(self):
        rows = [measured(WHOLE, 64, 2, 9, flags=""), measured(HALVES, 64, 2, 3, flags="above-peak")]
        printed = self.dsbench("ranks", self.write_rows("in.csv", rows)).stdout
        self.assertIn("The row of ds_write_b16 * 4 is flagged: above-peak.", printed)
        self.assertIn("as long as ds_write_b16 * 4 (flagged: above-peak)", printed)

    def test_a_finding_says_what_an_array_and_another_chip_do(self):
        rows = self.rows("ranks")
        self.assertEqual({row["pattern_name"] for row in rows}, {"inferred conflict-free"})
        row = only(rows, target="gfx900", verdict="contradicted")
        self.assertEqual((row["predicted_chosen_ways"], row["predicted_rival_ways"]), ("1", "4"))
        self.assertEqual(self.dsbench("ranks").stdout.count("should reverse this finding"), 1)
        rows = self.rows("ranks", "--target", "gfx1030")
        self.assertEqual([row["wins_on"] for row in rows[:2]], ["", "gfx900"])

    def test_a_check_with_nothing_to_judge_does_not_pass(self):
        for rows in (
            [measured(WHOLE, 64, 2, 5)],
            [measured(WHOLE, 64, 2, 5, "gfx803"), measured(HALVES, 64, 2, 9, "gfx803")],
            [measured(label, 64, 2, 5, metric="latency") for label in (WHOLE, HALVES)],
            [measured(label, 64, 2, 5, lanes=8) for label in (WHOLE, HALVES)],
            [measured(label, 64, 2, 5, suite="instructions") for label in (WHOLE, HALVES)],
            [measured(WHOLE, 64, 2, 90, flags="implausible"), measured(HALVES, 64, 2, 5, flags="")],
        ):
            self.refused("nothing to judge", "ranks", self.write_rows("in.csv", rows), "--check")

    def test_json_has_numbers_and_nulls(self):
        rows = json.loads(self.dsbench("ranks", "--format", "json").stdout)
        self.assertEqual(
            [rows[0][name] for name in ("bits", "rank", "ratio", "chosen_seconds", "stride")],
            [64, 32, 2.9241, 23.1, None],
        )
        table = self.dsbench("ranks", "--suggest", "--target", "gfx1030", "--format", "json").stdout
        self.assertEqual(only(json.loads(table), bits=64)["align_2"], 1)

    def test_a_bad_rank_table_is_refused(self):
        table = self.dsbench("list", "--rank-table").stdout
        for text, cause in (
            (table.replace("96,32", "96,x"), "line 6: align_1: 'x'"),
            (table + "8,1,1,1,1,1\n", "line 8: a second row"),
            (table[:-8], "line 7: the row is cut short"),
            ("", "no ranks found"),
        ):
            self.refused(cause, "ranks", "--ranks", self.write("ranks.csv", text))

    def suggested(self, *arguments):
        result = self.dsbench("ranks", "--suggest", *arguments)
        verdicts = self.rows("ranks", "--ranks", self.write("new.csv", result.stdout), *arguments)
        return result, [row for row in verdicts if row["verdict"] == "contradicted"]

    def test_a_suggestion_changes_only_what_it_must(self):
        result, left = self.suggested("--target", "gfx1030")
        llvm = self.dsbench("list", "--rank-table").stdout
        self.assertEqual(result.stdout, llvm.replace("64,32,32,", "64,1,1,"))
        self.assertEqual(left, [])
        self.refused("--target", "ranks", "--suggest")

    def test_a_suggestion_says_whom_it_helps_and_what_it_costs_elsewhere(self):
        said = self.dsbench("ranks", "--suggest", "--target", "gfx1030").stderr
        self.assertRegex(said, "helps gfx1030.* aligned by 2: only adjacent 16-bit scalars")
        self.assertIn("on gfx900 this table adds 3 contradictions", said)
        self.assertRegex(said, r"costs gfx900.*write aligned by 1: ds_write_b8 \* 8 .* 1.81 times")

        times = ((WHOLE, 20), (HALVES, 5))
        mine = self.write_rows("in.csv", [measured(a, 64, 2, b, "gfx1100") for a, b in times])
        said = self.dsbench("ranks", "--suggest", mine).stderr
        self.assertRegex(said, "costs gfx900.*read aligned by 2.*Mekhanoshin")

    def test_a_suggestion_never_flees_to_a_side_with_no_time(self):
        # At alignment 1 the vectoriser would merge these halves, whatever the rank.
        rows = [measured(WHOLE, 64, 1, 20), measured(HALVES, 64, 1, 5)]
        result, left = self.suggested(self.write_rows("in.csv", rows))
        self.assertIn("no rank changes", result.stderr)
        self.assertEqual(len(left), 1)

    def test_a_suggestion_names_what_no_rank_can_settle(self):
        result, left = self.suggested("--target", "gfx900")
        self.assertIn(
            "96 bits aligned by 16: no one rank serves, since reads want it split and "
            "writes want it whole",
            result.stderr,
        )
        self.assertEqual([(row["bits"], row["align"]) for row in left], [("96", "16")])

    def test_no_rank_is_lowered_for_pieces_that_are_merged_again(self):
        for bits, align, whole, pieces, more, rank in (
            (128, 8, "ds_read2_b64", "ds_read_b64 * 2", {}, 128),
            (64, 4, "ds_write2_b32", "ds_write_b32 * 2", {}, 64),
            (128, 16, "ds_read_b128", "ds_read_b32 * 4", {"ds_read2_b32 * 2": 9}, 128),
            (128, 16, "ds_read_b128", "ds_read_b32 * 4", {"ds_read2_b32 * 2": 5}, 1),
        ):
            times = {whole: 8, pieces: 4, **more}
            path = self.write_rows("in.csv", [measured(a, bits, align, times[a]) for a in times])
            result = self.dsbench("ranks", path, "--suggest", "--format", "json")
            self.assertEqual(only(json.loads(result.stdout), bits=bits)[f"align_{align}"], rank)
            for said in (result.stderr, self.dsbench("ranks", path, "--brief").stdout):
                self.assertEqual("SILoadStoreOptimizer" in said, rank != 1, said)

    def test_llvms_tables_say_where_a_full_wave_should_change_the_winner(self):
        column = "inferred_full_wave_winner"
        for command in (("ranks",), ("audit", "--llc", "llc-22")):
            changed = [row for row in self.rows(*command) if row[column]]
            self.assertEqual({row["target"] for row in changed}, {"gfx900"})
            self.assertIn(
                ("read", "64", "2", "ds_read_b64", "confirmed", "ds_read_u16 * 4"),
                {
                    tuple(map(row.get, ("direction", "bits", "align", "chosen", "verdict", column)))
                    for row in changed
                },
            )
            self.assertRegex(
                self.dsbench(*command, "--brief").stdout, "full wave.* on gfx900 .an inference"
            )
        # The same times, measured here, are known to be of a full wave.
        times = (("ds_read_b64", 3.3), ("ds_read_u16 * 4", 3.6))
        rows = [measured(label, 64, 2, time, "gfx900", stride=0) for label, time in times]
        self.assertEqual(only(self.judge(rows))[column], "")

    def test_a_break_even_comes_from_the_times_of_one_table(self):
        loss = [measured(WHOLE, 64, 2, 42, table="a"), measured(HALVES, 64, 2, 10, table="a")]
        for seconds, table, expected in ((2, "a", "0.2000"), (12, "a", "0.0000"), (2, "b", "")):
            verdicts = self.judge([*loss, measured(WHOLE, 64, 8, seconds, table=table)])
            self.assertEqual(only(verdicts, align=2)["break_even"], expected)
            self.assertEqual(only(verdicts, align=8)["break_even"], "")
        self.assertIn("break-even needs the same sequences", self.dsbench("ranks", "in.csv").stdout)
        # A misaligned rival also gets faster: at 10%, both take 2 + 0.1 x 40 = 4 + 0.1 x 20.
        words = "ds_write_b32 * 2"
        times = ((WHOLE, 2, 42), (WHOLE, 8, 2), (words, 2, 24), (words, 4, 4))
        verdicts = self.judge([measured(label, 64, align, time) for label, align, time in times])
        self.assertEqual(only(verdicts, align=2)["break_even"], "0.1000")

    def test_a_suggestion_says_where_its_times_came_from(self):
        path = self.write_rows("in.csv", [measured(WHOLE, 64, 2, 5, source="simulated")])
        result, _ = self.suggested(path, "--allow-simulated")
        self.assertIn("no GPU ran this", result.stderr)

    def test_a_raised_rank_also_satisfies_the_vectoriser(self):
        path = self.write_rows(
            "in.csv", [measured("ds_read_b96", 96, 4, 2), measured("ds_read_b32 * 3", 96, 4, 6)]
        )
        result, left = self.suggested(path)
        self.assertIn("96,32,32,32,1,96", result.stdout)
        self.assertEqual(left, [])
