"""What a printed table says of patterns, latencies, predictions and instructions, and JSON."""
import json
import re

from support import AWKWARD, FIXTURE, CommandTest, measured, only, parse_csv

AXES = ("label", "align", "offset", "stride", "pattern", "waves", "lanes", "metric", "source")
EXPRESSION = "lane>>1|(lane<4?pad:~0&8)*2_b^lane pad=16 b=2"
BLANK = {"stride": "", "pattern": "", "waves": 16, "lanes": "", "metric": "throughput"}


def row(label="ds_read_b64", align=8, seconds=2.5, **columns):
    return measured(label, 64, align, seconds, **{**BLANK, "accesses": 2e9, **columns})


def instruction(label, direction, cycles, **columns):
    columns = {**BLANK, "flags": "", "source": "simulated", "suite": "instructions", **columns}
    timed = measured(label, 32, 4, cycles, "gfx1100", cycles_per_access=cycles or "", **columns)
    return {**timed, "direction": direction}


def pastes(text):
    lines = text.splitlines(keepends=True)
    words = text.split()
    yield text
    yield " ".join(words)
    yield "".join("> " + line for line in lines)
    if not text.startswith("-"):
        yield "".join(f"> {' '.join(words[at : at + 3])}\n" for at in range(0, len(words), 3))


class TablesTest(CommandTest):
    def printed(self, rows, *options):
        return self.dsbench("table", self.write_rows("in.csv", rows), *options).stdout

    def axes(self, *arguments, **options):
        return [[row[name] for name in AXES] for row in self.rows("table", *arguments, **options)]

    def check_read_back(self, rows):
        """Returns the commit layout."""
        expected = self.axes(self.write_rows("in.csv", rows))
        for layout in ("markdown", "commit"):
            text = self.printed(rows, "--format", layout)
            for pasted in pastes(text):
                self.assertEqual(self.axes("-", input=pasted), expected, pasted)
        return text

    def test_one_pattern_is_named_in_the_header_only(self):
        for stride, name in ((0, "shared"), (8, "dense"), ("", "dense")):
            text = self.check_read_back([row(stride=stride), row(align=4, stride=stride)])
            self.assertIn(f"[pattern: {name}]", text)
            self.assertIn(f"\nAddress pattern: {name}, ", text)
            self.assertRegex(text, r"\nds_read_b64 +aligned by  4:  2.5 sec\n")

    def test_either_line_of_the_header_keeps_the_pattern(self):
        text = self.printed([row(stride=0)])
        for lost in ("dsbench source", "Address pattern"):
            pasted = re.sub(f"(?m)^{lost}.*\n", "", text)
            self.assertEqual(only(self.rows("table", "-", input=pasted))["stride"], "0")
        both = text.replace("[pattern: shared]", "[pattern: dense]")
        self.refused("both dense and shared", "table", "-", input=both)

    def test_several_patterns_are_named_by_row_and_need_no_header(self):
        text = self.check_read_back([row(stride=stride) for stride in (0, 8, 24)])
        self.assertEqual(re.findall(r"by  8, (.*):", text), ["shared", "dense", "stride 24"])
        rows = self.rows("table", "-", "--target", "gfx1030", input=text.split("\n\n")[1])
        self.assertEqual([row["stride"] for row in rows], ["0", "8", "24"])

    def test_rows_that_lost_their_header_do_not_claim_its_pattern(self):
        for source, kind, says in (("measured", "unstated", False), ("simulated", "dense", True)):
            rows_alone = self.printed([row(stride=0, source=source)]).split("\n\n")[1]
            options = ("--target", "gfx1030", "--format", "csv")
            result = self.dsbench("table", "-", *options, input=rows_alone)
            self.assertEqual(only(parse_csv(result.stdout))["pattern_kind"], kind)
            self.assertEqual("'Address pattern: shared'" in result.stderr, says)

    def test_an_older_paste_is_dense(self):
        text = "Using device: gfx900\ndsbench source: measured\n\nds_read_b64 aligned by 8: 2.0 sec"
        self.assertEqual(only(self.rows("table", "-", input=text))["stride"], "8")

    def test_strides_are_spelt_out_where_dense_would_mislead(self):
        for stride in (4, 8):
            with_gap = row("ds_read_b32; ds_read_b32 offset:8", 4, stride=stride)
            text = self.check_read_back([with_gap, row(align=4)])
            cases = re.findall(r"by  4, (.*):", text)
            self.assertEqual(cases, [f"stride {stride}", "offset 4, stride 8"])

    def test_lanes_and_expressions_read_back_and_reach_the_suggested_command(self):
        rows = [row(pattern=EXPRESSION, lanes=4, waves=4), row(pattern="tile-h00ff00", lanes=1)]
        judged = row(pattern=EXPRESSION, waves=4, wave_size=64)
        text = self.check_read_back(rows)
        self.assertIn(f"aligned by  8, pattern {{{EXPRESSION}}}, 4 waves, 4 lanes:", text)
        self.assertIn(
            f"dsbench run --sequence 'ds_read_b64 @ {EXPRESSION.split()[0]}' --rivals --offset 0"
            " --vary pad=16 --vary b=2 --waves 4 --wave 64  # on a gfx1030",
            self.dsbench("ranks", self.write_rows("in.csv", [judged])).stdout,
        )
        self.refused("garbled", "table", "-", input=text.replace("lane>>1", "lane>\n>1"))

    def test_the_suggested_command_keeps_the_tables_waves_and_pattern(self):
        path = self.write_rows("in.csv", [row(stride=0, waves=4)])
        self.assertIn("--align 8 --pattern shared --waves 4  #", self.dsbench("ranks", path).stdout)

    def test_a_pattern_cannot_break_out_of_the_suggested_command(self):
        path = self.write_rows("in.csv", [row(pattern="lane'`touch hit`'")])
        self.assertIn("--addresses FILE", only(self.rows("ranks", path))["note"])

    def test_a_latency_leads_with_cycles(self):
        rows = [row(seconds=80, metric="latency", waves=1, cycles_per_access=72, accesses=4e9)]
        text = self.check_read_back(rows)
        self.assertIn("aligned by  8, latency: 72.0 cycles, 20.0 ns\n", text)
        again = only(self.rows("table", "-", input=text))
        self.assertEqual((again["seconds"], again["cycles_per_access"]), ("80", "72"))
        self.refused("cut short", "table", "-", input=text[: text.index(", 20.0")])

    def test_a_prediction_is_marked_and_changes_no_source(self):
        prediction = {"verdict": "misaligned", "ways": 2, "cycles": 16, "evidence": "simulated"}
        prediction["base_cycles"] = 8
        columns = {f"predicted_{name}": value for name, value in prediction.items()}
        text = self.check_read_back([row(**columns), row(align=4, **columns)])
        self.assertIn(
            "sec  (predicted: misaligned, 2 ways, 16 bank cycles against 8, layout simulated)", text
        )

    def test_the_instruction_table(self):
        rows = [
            instruction("ds_add_u32", "atomic", 2),
            instruction("ds_add_u32", "atomic", 70, metric="latency", waves=1, flags="drift"),
            instruction("ds_add_u32", "atomic", 32, stride=0),
            instruction("ds_add_u32", "atomic", 4, stride=0, lanes=4),
            instruction("ds_read_b32", "read", 1),
            instruction("ds_read_b32", "read", 3, waves=2),
            instruction("ds_write_b32", "write", None),
        ]
        text = self.printed(rows)
        self.assertEqual(
            [" ".join(line.split()) for line in text[text.index("Reads") :].splitlines() if line],
            [
                "Reads Case Lanes Full rate Source",
                "ds_load_b32 32 1.0 simulated",
                "ds_load_b32 2 waves 32 3.0 simulated",
                "Writes Lanes Full rate Source",
                "ds_store_b32 32 wrong-data simulated",
                "Atomics Lanes Full rate Latency One address Source Warnings",
                "ds_add_u32 32 2.0 70.0 32.0 simulated Latency: drift",
                "ds_add_u32 4 4.0 simulated",
            ],
        )
        self.refused("use the run's CSV", "table", "-", input=text)
        self.dsbench("report", "in.csv", "-o", ".")
        page = (self.dir / "report.md").read_text()
        self.assertIn("| ds_add_u32 | 32 | 2.0 | 70.0 | 32.0 | simulated |", page)
        for name in ("atomic-instructions-by-name", "one-address-shared-by-lanes"):
            self.assertIn(name + ".svg)", page)

    def test_a_seed_is_a_number_in_json_unless_a_spreadsheet_changed_it(self):
        for seed, value in (("0", 0), ("42", 42), ("", None), ("007", "007"), ("1,8E+09",) * 2):
            path = self.write_rows("in.csv", [row(seed=seed)])
            objects = json.loads(self.dsbench("table", path, "--format", "json").stdout)
            self.assertEqual(objects[0]["seed"], value)

    def test_json_holds_what_csv_does_with_numbers_and_nulls(self):
        awkward = self.write_rows("in.csv", [{**row(device="123"), "label": "x" + AWKWARD + "\\"}])
        for command in (
            ("table", FIXTURE, awkward),
            ("compare", FIXTURE, "published"),
            ("devices", "--simulate", "gfx900"),
        ):
            objects = json.loads(self.dsbench(*command, "--format", "json").stdout)
            rows = self.rows(*command)
            self.assertEqual([list(item) for item in objects], [list(row) for row in rows])
            for item, texts in zip(objects, rows):
                for name, value in item.items():
                    if isinstance(value, str):
                        self.assertEqual(value, texts[name])
                        self.assertTrue(name == "device" or not is_number(value), name)
                    else:
                        self.assertEqual(value, float(texts[name]) if texts[name] else None)
        (item,) = json.loads(self.printed([row(device="1")], "--format", "json"))
        self.assertEqual((item["device"], item["seconds"], item["credit"]), ("1", 2.5, None))


def is_number(text):
    return re.fullmatch(r"\d+(\.\d+)?|", text)
