"""Results files: the released format, spreadsheets, bad rows and limits."""
import csv
import re

from support import AWKWARD, FIXTURE, CommandTest, format_csv, measured, only, parse_csv

CLEAN = FIXTURE.read_text()
ROWS = parse_csv(CLEAN)


def changed(**columns):
    return format_csv([{"lanes": "", **ROWS[0]}, {**ROWS[1], **columns}, *ROWS[2:]])


class CsvTest(CommandTest):
    def reread(self, text, **options):
        return self.dsbench("table", self.write("in.csv", text), "--format", "csv", **options)

    def opened_whole(self, version):
        path = FIXTURE.with_name(f"format-{version}.csv")
        written = [{**row, "format_version": "3"} for row in parse_csv(path.read_text())]
        rows = self.rows("table", path)
        self.assertEqual([{column: row[column] for column in written[0]} for row in rows], written)
        return rows

    def test_format_version_1_opens_whole(self):
        statuses = {row["status"] for row in self.opened_whole(1)}
        self.assertEqual(statuses, {"ok", "noisy", "partial", "wrong-data"})

    def test_format_version_2_opens_whole(self):
        directions = {row["direction"] for row in self.opened_whole(2)}
        self.assertLess({"atomic", "crosslane", "mixed"}, directions)

    def test_format_version_3_opens_whole(self):
        rows = self.opened_whole(3)
        self.assertIn(("predicted", "unpriced"), {(row["source"], row["status"]) for row in rows})
        self.assertTrue(any(" - " in row["addresses"] for row in rows))

    def test_a_signed_form_in_version_1_still_means_the_plain_one(self):
        row = only(parse_csv(self.reread(format_csv([measured("ds_read_i8", 8, 1, 2)])).stdout))
        self.assertEqual(row["label"], "ds_read_u8")

    def test_a_spreadsheet_changes_nothing(self):
        commas = [
            {
                name: value.replace(".", ",") if re.fullmatch(r"\d+\.\d+", value) else value
                for name, value in row.items()
            }
            for row in ROWS
        ]
        lines = CLEAN.splitlines(keepends=True)
        variants = {
            "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
            "semicolons": "sep=;\n" + format_csv(commas, delimiter=";"),
            "quoted decimal commas": format_csv(commas, quoting=csv.QUOTE_ALL),
            "tabs": format_csv(ROWS, delimiter="\t"),
            "reordered": format_csv([dict(reversed(row.items())) for row in ROWS]),
            "extra columns": format_csv([{"#": 1, **row, "my notes": "a, b"} for row in ROWS]),
            "case": format_csv(
                [
                    {
                        name.replace("_", " ").title(): value.upper()
                        if name in ("source", "target", "label", "status")
                        else value
                        for name, value in row.items()
                    }
                    for row in ROWS
                ]
            ),
            "empty rows": "".join(line + ",,,\n\n" for line in lines),
            "title": "LDS results, December\n\n" + CLEAN,
            "dates": format_csv([{**row, "date": row["date"] and "01/02/26"} for row in ROWS]),
            "two files joined": "".join(lines[:3] + lines[:1] + lines[3:]),
            "numbers with decimals": format_csv(
                [{**row, "bits": row["bits"] + ".0"} for row in ROWS]
            ),
        }
        expected = self.reread(CLEAN).stdout
        for name, text in variants.items():
            with self.subTest(name):
                self.assertEqual(self.reread(text).stdout, expected)

    def test_bad_rows_are_refused_with_line_and_cause(self):
        for columns, cause in (
            ({"seconds": "NaN"}, "not a finite number"),
            ({"seconds": "inf"}, "not a finite"),
            ({"seconds": "0"}, "zero or negative"),
            ({"seconds": "-2"}, "zero or negative"),
            ({"seconds": "", "status": "ok"}, "seconds is empty"),
            ({"seconds": "1,234"}, "ambiguous"),
            ({"iterations": "1.000"}, "ambiguous"),
            ({"format_version": "4", "status": "new"}, "format version 4 is newer"),
            ({"source": "guessed"}, "not one of"),
            ({"bits": "24"}, "but the row says 24-bit"),
            ({"offset": "3"}, "cannot be aligned by 16"),
            ({"lanes": "65"}, "more than a wave has"),
            ({"align": "3"}, "not a power of two"),
            ({"target": "rtx"}, "--target"),
            ({"sequence": "ds_read_b32 offset:9"}, "disagree"),
            ({**ROWS[0], "seconds": "77"}, "conflicting duplicate: line 2"),
            ({"device": "x" * 4097}, "limit of 4096 bytes"),
        ):
            with self.subTest(columns):
                result = self.reread(changed(**columns), status=2)
                self.assertRegex(result.stderr, f"in.csv: line 3: .*{cause}")
                self.assertEqual(result.stdout, "")
        self.assertIn(
            "no column called seconds",
            self.reread(CLEAN.replace(",seconds,", ",time,"), status=2).stderr,
        )
        self.assertIn("line 1: not UTF-8", self.reread(CLEAN.encode("utf-16"), status=2).stderr)

    def test_a_file_cut_inside_a_row_is_refused(self):
        start = CLEAN.rindex("\n", 0, -1) + 1
        for end in [*range(start + 1, len(CLEAN) - 1, 7), len(CLEAN) - 2]:
            self.assertIn(f"line {len(ROWS) + 1}: ", self.reread(CLEAN[:end], status=2).stderr)

    def test_an_edited_time_does_not_keep_its_old_interval(self):
        result = self.reread(changed(seconds="500.0"))
        self.assertIn("outside its interval", result.stderr)
        self.assertEqual(parse_csv(result.stdout)[1]["seconds_low"], "499.95")

    def test_sampled_times_keep_three_digits(self):
        times = (0.9612, 1.043, 43.66)
        rows = [measured("ds_read_b32", 32, 1 << n, times[n], samples=9) for n in range(3)]
        printed = self.dsbench("table", self.write_rows("in.csv", rows)).stdout
        self.assertEqual(re.findall(r"(\S+) sec", printed), ["0.961", "1.04", "43.7"])

    def test_text_is_no_formula_and_survives_a_round_trip(self):
        row = {**measured("x", 32, 4, 1.5), "label": AWKWARD, "device": "@" + AWKWARD}
        once = self.reread(format_csv([row])).stdout
        written = only(parse_csv(once))
        self.assertEqual((written["label"], written["device"]), ("'" + AWKWARD, "'@" + AWKWARD))
        self.assertEqual(self.reread(once).stdout, once)

    def test_limits_on_size_and_rows(self):
        with open(self.dir / "large.csv", "wb") as large:
            large.truncate((512 << 20) + 1)
        self.refused("limit of 512 MiB", "table", "large.csv")
        self.assertIn(
            "limit of 1048576 lines", self.reread(CLEAN + "\n" * (1 << 20), status=2).stderr
        )

    def test_the_locale_changes_nothing(self):
        self.execute("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.dir / "de_DE")
        german = {"LOCPATH": str(self.dir), "LC_ALL": "de_DE"}
        self.assertEqual(self.execute("printf", "%.1f", "1", env=german).stdout, "1,0")
        for command in (("table", "--format", "csv"), ("ranks",), ("plot", "-o", "plots")):
            outputs = []
            for env in ({"LC_ALL": "C"}, german):
                printed = self.dsbench(*command, "--target", "gfx1030", env=env).stdout
                outputs.append(
                    [printed, *map(type(self.dir).read_text, sorted(self.dir.glob("plots/*")))]
                )
            self.assertEqual(*outputs)
