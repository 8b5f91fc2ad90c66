"""Plots and the Markdown page."""
import html
import re
import xml.etree.ElementTree as ElementTree

from support import AWKWARD, FIXTURE, PUBLISHED, CommandTest, measured

D123634 = PUBLISHED / "d123634.txt"
PREDICTED = dict(
    cycles_per_access=9, predicted_verdict="clean", predicted_cycles=7, predicted_lds_cycles=7
)


def svg_texts(path):
    return [
        "".join(node.itertext()).strip()
        for node in ElementTree.parse(path).iter()
        if node.tag.endswith("}text")
    ]


class ReportTest(CommandTest):
    def as_html(self, markdown):
        return self.execute("cmark-gfm", "--unsafe", "-e", "table", input=markdown).stdout

    def test_a_plot_for_each_device_and_direction(self):
        paths = self.dsbench("plot", D123634, "-o", "a/b").stdout.splitlines()
        self.assertEqual(len(set(paths)), 4)
        texts = svg_texts(self.dir / paths[2])
        for text in (
            "gfx1030 (published): 128-bit write, by alignment",
            "alignment (bytes)",
            "seconds",
            "ds_write2_b32 * 2",
            "43.7",
        ):
            self.assertIn(text, texts)
        self.assertIn("Stanislav Mekhanoshin", " ".join(texts))
        png = self.dsbench("plot", D123634, "-o", "png", "--format", "png").stdout.split()[0]
        self.assertEqual((self.dir / png).read_bytes()[:4], b"\x89PNG")

    def test_every_kind_of_row_and_quantity_can_be_drawn(self):
        paths = self.dsbench("plot", FIXTURE, "-o", "plots").stdout.splitlines()
        self.assertIn("wrong data", [text for path in paths for text in svg_texts(self.dir / path)])
        self.write_rows(
            "run.csv", [measured("ds_read_b64", 64, 8, 9, cycles_per_access=17.5, peak_share=0.225)]
        )
        for quantity, label, value in (
            ("peak", "% of the physical peak", "22.5"),
            ("cycles", "cycles per wave access", "17.5"),
        ):
            path = self.dsbench("plot", "run.csv", "-o", "plots", "--quantity", quantity).stdout
            self.assertLessEqual({label, value}, set(svg_texts(self.dir / path.strip())))
        self.refused("no cycles to draw", "plot", "-o", "plots", "--quantity", "cycles")

    def test_awkward_text_is_displayed_and_does_nothing(self):
        for label in (AWKWARD, "'", "\\n ''{x}^2 &amp; #"):
            row = measured("x", 32, 4, 1.5, device=label, table="../../t")
            path = self.write_rows("in.csv", [{**row, "label": label}])
            directory = self.dir / AWKWARD.replace("/", "")
            self.dsbench("report", path, "-o", directory, "--llc", "llc-22")
            self.assertEqual(list(directory.glob("*.svg")), [], "a plot of one bar")
            self.dsbench("plot", path, "-o", directory)
            shown = label.replace("\n", " ")
            (image,) = directory.glob("*.svg")
            self.assertIn(shown, svg_texts(image))
            page = self.as_html((directory / "report.md").read_text())
            self.assertIn(
                shown, [html.unescape(cell) for cell in re.findall("<td>(.*)</td>", page)]
            )
            self.assertNotRegex(page, "<(i|em|code)>")
            image.unlink()

    def test_the_report_has_every_part_and_no_dead_link(self):
        self.dsbench("report", "-o", "report", "--llc", "llc-22")
        page = self.as_html((self.dir / "report" / "report.md").read_text())
        images = re.findall('<img src="([^"]*)"', page)
        self.assertEqual(
            sorted(images), sorted(path.name for path in self.dir.glob("report/*.svg"))
        )
        self.assertEqual(images[:2], [f"gfx{chip}-published-audit.svg" for chip in (1030, 900)])
        self.assertIn("contradicted  3.30", svg_texts(self.dir / "report" / images[0]))
        self.assertEqual(len(images), 12)
        self.assertLess(page.index("GlobalISel keeps a misaligned access"), page.index("<img"))
        self.assertLess(page.index("<img"), page.index("<table>"))
        self.assertEqual(page.count("inferred conflict-free"), 1)
        for part in (
            "37 confirmed, 3 tie",
            "3.30 times",
            "<td>ds_write2_b32 * 2</td>",
            "LDS throughput",
            "<p>LLVM gives each width and alignment a speed rank",
        ):
            self.assertIn(part, page)
        self.assertEqual(page.count("<table>"), 8)

    def test_simulated_rows_get_no_verdicts_unless_allowed(self):
        self.dsbench("run", "--simulate", "gfx900", "--align", "4", "-o", "run.csv")
        for options in ((), ("--allow-simulated",)):
            self.dsbench("report", "run.csv", "-o", ".", *options)
            page = (self.dir / "report.md").read_text()
            self.assertEqual("speed ranks:" in page, bool(options))
            self.assertIn("no GPU ran this", page)

    def test_a_report_on_predicted_rows_says_so_throughout(self):
        predict = "run --predict gfx1201 --bits 96 --direction write --pattern dense -o rows.csv"
        self.dsbench(*predict.split())
        self.dsbench("report", "rows.csv", "-o", ".", "--llc", "llc-22")
        page = (self.dir / "report.md").read_text()
        self.assertTrue(page.startswith("# Predicted"))
        self.assertEqual(page.count("by prediction:"), 2)
        self.assertEqual(page.count("Break-even is"), 1)
        self.assertNotIn(".ll", page)
        for image in self.dir.glob("*.svg"):
            self.assertIn("no GPU ran this", " ".join(svg_texts(image)))
        texts = svg_texts(self.dir / "gfx1201-predicted-audit.svg")
        self.assertIn("vs ds_store_2addr_b32 + b32", texts)

    def test_a_missing_or_failing_tool_leaves_earlier_plots_and_the_rest_of_the_page(self):
        path = self.dir / self.dsbench("plot", D123634, "-o", ".").stdout.split()[0]
        earlier = path.read_text()
        for gnuplot in ("absent", self.script("broken", "echo '<svg'; exit 1"), "true"):
            env = {"DSBENCH_GNUPLOT": str(gnuplot)}
            self.refused(str(gnuplot), "plot", D123634, "-o", ".", env=env, status=3)
            self.assertEqual(path.read_text(), earlier)
        self.refused(
            "incomplete", "report", D123634, "-o", ".", "--llc", "absent", env=env, status=3
        )
        page = (self.dir / "report.md").read_text()
        for part in ("Plots are missing", "No audit: cannot run absent", "| ds_read_b128 |"):
            self.assertIn(part, page)
        self.assertNotIn("![", page)

    def test_an_llc_that_was_not_named_costs_only_the_audit(self):
        path = self.write_rows("in.csv", [measured("ds_read_b64", 64, 8, 1.5, target="gfx1201")])
        for llc in ("absent", "llc-14"):
            self.dsbench("report", path, "-o", ".", env={"DSBENCH_LLC": llc})
            page = (self.dir / "report.md").read_text()
            for part in ("No audit: ", "speed ranks:", "| ds_read_b64 |", "!["):
                self.assertIn(part, page)
        self.refused("incomplete", "report", path, "-o", ".", "--llc", "llc-14", status=3)

    def test_the_report_does_not_overwrite_its_input(self):
        path = self.write("report.md", D123634.read_text())
        self.dsbench("report", path, "-o", ".", status=2)
        self.assertEqual(path.read_text(), D123634.read_text())

    def titles(self, rows):
        paths = self.dsbench("plot", self.write_rows("in.csv", rows), "-o", ".").stdout.split()
        texts = [text for path in paths for text in svg_texts(self.dir / path)]
        return [text.split(": ")[1] for text in texts if "(measured)" in text], texts

    def test_each_plot_names_its_pattern(self):
        rows = [measured("ds_read_b64", 64, a, 1.5, stride=s) for s in (0, 8) for a in (4, 8)]
        titles = [f"64-bit read, {pattern}, by alignment" for pattern in ("shared", "dense")]
        self.assertEqual(self.titles(rows)[0], titles)
        self.assertEqual(self.titles(rows[:2])[0], titles[:1])

    def test_lanes_are_drawn_along_only_if_they_vary(self):
        rows = [measured("ds_read_b64", 64, 8, 1.5, lanes=lanes) for lanes in (4, 8, "")]
        self.assertEqual(self.titles(rows)[0], ["64-bit read, dense, by lanes"])
        self.assertEqual(self.titles(rows[:1])[0], ["64-bit read, dense, 4 lanes, by alignment"])

    def test_a_prediction_is_drawn_as_one(self):
        names = [f"(lane%16)*(128+pad)+lane/16*16 pad={pad}" for pad in (0, 16, 32)]
        _, texts = self.titles(
            [measured("ds_read_b64", 64, 8, 1.5, pattern=name, **PREDICTED) for name in names]
        )
        self.assertLessEqual({*names, "9", "7", "ds_read_b64, predicted"}, set(texts))

    def test_many_rivals_with_long_patterns_get_a_plot_each(self):
        labels = ("ds_read_b64", "ds_read2_b32", "ds_read_b32 * 2")
        address = "(lane%16)*(128+pad)+lane/16"
        rows = [
            measured(label, 64, 8, 1.5, pattern=f"{address} pad={pad}", **PREDICTED)
            for label in labels
            for pad in (0, 16, 32)
        ]
        titles = [f"64-bit read, {label}, by pattern" for label in labels]
        self.assertEqual(self.titles(rows)[0], titles)
        self.assertEqual(self.titles(rows[:6])[0], ["64-bit read, by pattern"])

    def test_a_square_shows_a_verdict_if_any_table_has_one(self):
        whole = measured("ds_read_b64", 64, 8, 1, table="one")
        split = measured("ds_read_b32 * 2", 64, 8, 2, table="one")
        rows = [whole, split, {**whole, "table": "two"}]
        ranks = self.write("ranks.csv", self.dsbench("list", "--rank-table").stdout)
        self.dsbench("report", self.write_rows("in.csv", rows), "-o", ".", "--ranks", ranks)
        self.assertIn("confirmed  0.50", svg_texts(self.dir / "gfx1030-measured-verdicts.svg"))

    def test_the_report_draws_a_few_strides_once(self):
        rows = [measured("ds_read_b32", 32, 4, 1.5, stride=stride) for stride in (4, 8, 128)]
        self.assertEqual(len(self.titles(rows)[0]), 2)
        self.dsbench("report", "in.csv", "-o", "report", env={"DSBENCH_LLC": "absent"})
        self.assertEqual(len(list(self.dir.glob("report/*-by-*.svg"))), 1)

    def test_cycles_at_the_nominal_clock_do_not_pass_for_counted_ones(self):
        rows = [
            measured("ds_read_b64", 64, align, 2, cycles_per_access=2, clock_source=clock)
            for align, clock in ((8, "counter"), (4, "nominal"))
        ]
        plot = ("plot", self.write_rows("in.csv", rows), "-o", ".", "--quantity", "cycles")
        texts = svg_texts(self.dir / self.dsbench(*plot).stdout.strip())
        self.assertIn("cycles per wave access, at the nominal clock", texts)
