"""Commit-style tables, as people paste them."""
import collections
import textwrap

from support import PUBLISHED, CommandTest, bare_table, only

TABLE = bare_table("d123634.txt")
HEAD = "".join(TABLE.splitlines(keepends=True)[:9])


def prefixed(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


class PastedTest(CommandTest):
    def table(self, text, *arguments, **options):
        return self.dsbench("table", "-", *arguments, input=text, **options).stdout

    def test_the_commits_table_survives_csv_byte_for_byte(self):
        for text in (TABLE, (PUBLISHED / "d123634.txt").read_text()):
            self.assertEqual(self.table(self.table(text, "--format", "csv")), text)

    def test_the_published_rows_are_the_default_and_carry_their_credit(self):
        result = self.dsbench("table")
        self.assertIn("published rows", result.stderr)
        self.assertEqual(result.stdout.count("Stanislav Mekhanoshin"), 6)
        rows = self.rows("table")
        self.assertEqual(
            collections.Counter((row["bits"], row["source"]) for row in rows),
            {("128", "published"): 60, ("96", "published"): 34, ("64", "published"): 49},
        )
        row = only(rows, target="gfx900", label="ds_write_b32 + ds_write_b64", align=4)
        self.assertEqual(
            (row["sequence"], row["offset"], row["seconds"], row["seconds_low"]),
            ("ds_write_b32; ds_write_b64 offset:4", "4", "4.2", "4.15"),
        )

    def test_every_way_of_pasting_gives_the_same_rows(self):
        variants = {
            "one line": "My numbers: " + " ".join(TABLE.split()) + " Thanks!",
            "mail": "Is ds_read_b64 aligned by 4 still slow?\n\n" + prefixed("> > ", TABLE),
            "wrapped mail": prefixed(
                "> ", textwrap.fill(" ".join(TABLE.split()), 47, break_on_hyphens=False)
            ),
            "git log": "commit f6462a26f03f\nAuthor: A\n\n" + prefixed("    ", TABLE),
            "git log --color": "\033[33mcommit f6462a26f03f\033[m\n" + prefixed("\033[1m", TABLE),
            "diff": prefixed("+", TABLE),
            "CRLF and BOM": "\ufeff" + TABLE.replace("\n", "\r\n"),
            "CR": TABLE.replace("\n", "\r"),
            "no-break spaces": TABLE.replace(" ", "\u00a0"),
            "gfx11 names": TABLE.replace("write2", "store_2addr").replace("read_", "load_"),
            "fenced": f"```text\n{TABLE}```\n",
            "escaped": TABLE.replace("_", "\\_").replace("*", "\\*"),
            "bars": TABLE.replace("ds_", "| `ds_")
            .replace(" aligned", "` | aligned")
            .replace("sec", "sec |")
            .replace("Using device:", "**Using device:**"),
            "decimal commas": TABLE.replace(".", ","),
        }
        for name, text in variants.items():
            with self.subTest(name):
                self.assertEqual(self.dsbench("table", self.write("in", text)).stdout, TABLE)

    def test_several_commits_stay_separate_tables(self):
        log = f"commit {'a' * 40}\n\n{HEAD}\ncommit {'b' * 40}\n\n{HEAD.replace('4.9', '9.9')}"
        text = self.table(log + HEAD, "--format", "csv")
        verdicts = self.rows("ranks", "-", input=text)
        self.assertEqual(
            {row["table"]: row["verdict"] for row in verdicts if row["align"] == "16"},
            {"a" * 12: "confirmed", "b" * 12: "confirmed", "b" * 12 + " #2": "confirmed"},
        )
        rows_alone = HEAD.split("\n\n")[1]
        self.refused(
            "line 11: no 'Using device:'",
            "table",
            "-",
            input=f"{HEAD}commit {'c' * 40}\n{rows_alone}",
        )

    def test_a_row_cut_anywhere_is_refused_with_its_line(self):
        start = HEAD.rindex("ds_")
        for end in range(start + 1, HEAD.rindex(" sec") + 2):
            for after in ("", "\n" + TABLE.splitlines()[9]):
                with self.subTest(HEAD[start:end] + after):
                    self.refused("line 9: ", "table", "-", input=HEAD[:end] + after)

    def test_a_table_with_no_device_needs_the_option(self):
        rows_alone = HEAD.split("\n\n")[1]
        self.refused("--target", "table", "-", input=rows_alone)
        self.assertTrue(self.table(rows_alone, "--target", "gfx900").endswith(rows_alone))

    def test_impossible_rows_are_refused(self):
        for time in ("nan", "inf", "0.0", "-5.1", "5,100", "1e999"):
            self.refused("line 5: ", "table", "-", input=HEAD.replace("5.1", time))
        for label in ("ds_gws_init", "my_kernel"):
            self.refused("line 5: ", "table", "-", input=HEAD.replace("ds_write2_b64", label, 1))
        self.refused(
            "line 10: conflicting duplicate: line 4",
            "table",
            "-",
            input=HEAD + "ds_write_b128 aligned by 16: 5.0 sec\n",
        )
        self.refused("no rows found", "table", "-", input="")

    def test_a_row_that_could_be_misread_is_refused(self):
        for lines, cause in (
            ("2 x ds_read_b32 aligned by 4: 3.2 sec", "line 10: the label is unclear"),
            ("ds_read_b32 and ds_read_b64 aligned by 8: 3.2 sec", "line 10: the label is unclear"),
            ("`ds_read_b32` and `ds_read_b64` aligned by 8: 3.2 sec", "the label is unclear"),
            ("**2** x ds_read_b32 aligned by 4: 3.2 sec", "the label is unclear"),
            ("And on gfx1030:\nds_read_b32 aligned by 4: 3.2 sec", "target named on line 10"),
            ("[...]\nds_read_b32 aligned by", "line 11: the row is cut short"),
        ):
            self.refused(cause, "table", "-", input=HEAD + lines)

    def test_nothing_is_dropped_in_silence(self):
        for line, note in (
            ("ds_write_b128 aligned by 16: 4.9 sec", "1 row that exactly repeats"),
            ("ds_read2_b32 aligned at 4: 3 sec", "line 10 was not read as a row"),
            ("| ds_write_b128 | 2 | 8.1 |", "line 10 was not read as a row"),
        ):
            result = self.dsbench("table", "-", input=HEAD + line)
            self.assertEqual(result.stdout, HEAD)
            self.assertIn(note, result.stderr)

    def test_simulated_rows_stay_simulated_however_they_are_pasted(self):
        self.dsbench("run", "--simulate", "gfx900", "--align", "4", "-o", "run.csv")
        for layout in ("commit", "markdown"):
            text = self.dsbench("table", "run.csv", "--format", layout).stdout
            one_row = next(line for line in text.splitlines() if "ds_read_b128" in line)
            for pasted in (text, " ".join(text.split()), prefixed("> ", text), one_row):
                rows = self.rows("table", "-", "--target", "gfx900", input=pasted)
                self.assertEqual({row["source"] for row in rows}, {"simulated"})
                for command in ("ranks", "audit"):
                    self.refused(
                        "--allow-simulated", command, "-", "--target", "gfx900", input=pasted
                    )

    def test_prose_ends_what_a_header_says(self):
        mine = "ds_read2_b32 * 2 aligned by 4: 7.5 sec\n"
        for mark in ("measured [waves: 32] [pattern: shared]", "published [credit: A]"):
            header = f"Using device: gfx1030\ndsbench source: {mark}\n\n"
            first = "ds_read2_b64 aligned by 4: 4.0 sec"
            for between in (
                "\n\nFor comparison, D123634 published this in 2022:\n\n",
                " and here is mine ",
                " Published:\n",
                "\n(from another card)\n",
                "\n\u6211\u7684\n",
            ):
                for above in (first, ""):
                    with self.subTest(text := header + above + between + mine):
                        *others, last = self.rows("table", "-", input=text)
                        self.assertEqual(
                            [last[name] for name in ("source", "credit", "waves", "pattern_kind")],
                            ["published", "", "", "unstated"],
                        )
                        self.assertNotIn(last["table"], [row["table"] for row in others])
            for between in ("\n\n", "  <- slow\n", "\n[...]\n", " (noisy\n\u00b13.0%) "):
                rows = self.rows("table", "-", input=header + first + between + mine)
                self.assertEqual(len({(row["table"], row["source"]) for row in rows}), 1, between)

    def test_the_simulators_platform_marks_rows_that_lost_every_other_mark(self):
        header = "Using platform: dsbench simulator\nUsing device: gfx900\n"
        unit = "Each time is for 2 billion wave accesses on one CU.\n"
        first, second = (f"ds_read_b64 aligned by {align}: 2.0 sec" for align in (4, 8))
        for text, sources in (
            (f"{header}{first}\n{second}", ["simulated", "simulated"]),
            (f"{header}{unit}{first}\nAnd:\n{second}", ["simulated", "simulated"]),
            (f"{header}{unit}{first} (simulated)\nAnd:\n{second}", ["simulated", "published"]),
            (f"{header}{first}\n{HEAD}", ["simulated"] + ["published"] * 6),
        ):
            rows = self.rows("table", "-", input=text)
            self.assertEqual([row["source"] for row in rows], sources)

    def test_a_flag_after_the_time_is_kept_once(self):
        text = HEAD.replace("4.9 sec", "4.9 sec (few-waves, drift) drift")
        self.assertEqual(self.rows("table", "-", input=text)[0]["flags"], "few-waves drift")

    def test_a_row_with_two_times_is_refused(self):
        for times in (
            "4.9 sec -> 2.2 sec",
            "4.9 sec \u2192 2.2",
            "4.9 -> 2.2 sec",
            "4.9s vs 2.2s",
            "4.9 sec (was 2.2 sec)",
            "4.9 sec | 2.2 sec |",
        ):
            text = HEAD.replace("4.9 sec", times)
            self.refused("line 4: the row has two times", "table", "-", input=text)
        for remark in ("+/- 0.1 sec", "- 2.2x slower", "(3 runs)"):
            self.assertEqual(self.table(HEAD.replace("4.9 sec", "4.9 sec " + remark)), HEAD)

    def test_a_blank_line_ends_a_table_that_was_trimmed(self):
        lines = (PUBLISHED / "d123634.txt").read_text().splitlines(keepends=True)[:34]
        trimmed, mine = "".join(lines[:7]), "ds_read_b64 aligned by 8: 1.0 sec\n"
        for text in (
            f"{trimmed}\n{mine}",
            f"{trimmed}\n{mine}".replace("\n", "\r\n"),
            f"{prefixed('> ', trimmed)}\n{mine}",
            f"```\n{trimmed}```\n```\n{mine}```\n",
            f"{trimmed}-----\n{mine}",
            f"{trimmed}\n2026:\n{mine}\n{HEAD}",
        ):
            result = self.dsbench("table", "-", "--format", "csv", input=text)
            self.assertEqual(result.stdout.count("Mekhanoshin"), 3, text)
            self.assertIn("a blank line", result.stderr)
        for text, credited in (
            (f"{trimmed}...\n{lines[-1]}", 4),
            (trimmed + "\n" + "".join(lines[7:]) + HEAD, 30),
            ("\n".join(lines), 30),
        ):
            result = self.dsbench("table", "-", "--format", "csv", input=text)
            self.assertEqual((result.stdout.count("Mekhanoshin"), result.stderr), (credited, ""))

    def test_a_wrapped_markdown_table_keeps_its_header(self):
        options = ("--sequence", "ds_read_b32", "--stride", "4,8,128")
        self.dsbench("run", "--simulate", "gfx900", *options, "-o", "run.csv")
        text = self.dsbench("table", "run.csv", "--format", "markdown").stdout
        wrapped = "".join(
            textwrap.fill(line, 50, break_long_words=False, break_on_hyphens=False) + "\n"
            for line in text.splitlines()
        )
        self.assertEqual(self.table(wrapped), self.table(text))

    def test_a_row_added_right_under_a_table_is_not_part_of_it(self):
        text = (PUBLISHED / "d123634.txt").read_text() + "ds_read_b64 aligned by 8: 1.0 sec\n"
        result = self.dsbench("table", "-", "--format", "csv", input=text)
        self.assertEqual(result.stdout.count("Mekhanoshin"), 60)
        self.assertEqual(len(result.stdout.splitlines()), 62)
        self.assertIn("counts only 30 rows", result.stderr)
