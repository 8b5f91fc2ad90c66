"""No output erases a log or an input, none fails without a word, and a pipe is read whole."""
import json
import os
import shutil
import signal
import subprocess
from xml.etree import ElementTree

from support import DSBENCH, ENVIRONMENT, FIXTURE, CommandTest, bare_table, measured, parse_csv

RUN = ("run", "--simulate", "gfx1030", "--align", "16")
EARLIER = "an earlier line\n"


class OutputTest(CommandTest):
    def shell(self, line, status=0):
        return self.execute("sh", "-c", f'"$0" {line}', DSBENCH, status=status)

    def test_a_stream_that_the_shell_opened_is_appended_to(self):
        os.symlink("/dev/stdout", self.dir / "link")
        for redirection in (
            "/dev/stdout >>log",
            "/dev/stderr 2>>log",
            "/dev/fd/3 3>>log",
            "/proc/self/fd/1 >>log",
            "link >>log",
            "log >>log",
        ):
            with self.subTest(redirection):
                log = self.write("log", EARLIER)
                self.shell(f"{' '.join(RUN)} -o {redirection}")
                self.assertTrue(log.read_text().startswith(EARLIER))
                self.assertEqual(log.read_text().count("format_version"), 1)

    def test_a_file_that_is_merely_held_open_is_still_replaced(self):
        results = self.write("results.csv", EARLIER)
        self.shell(f"{' '.join(RUN)} -o results.csv 9>>results.csv")
        self.assertEqual(len(parse_csv(results.read_text())), 6)

    def test_a_stream_that_cannot_be_written_is_refused_before_measuring(self):
        kept = self.write("kept", EARLIER)
        said = self.shell(f"{' '.join(RUN)} -o /dev/fd/3 3<kept", status=3).stderr
        self.assertIn("cannot write /dev/fd/3", said)
        self.assertNotIn("device time", said)
        self.assertEqual(kept.read_text(), EARLIER)

    def test_no_output_overwrites_an_input(self):
        kept = self.write("kept.svg", "ds_read_b32\n")
        os.link(kept, self.dir / "twin.svg")
        for line in (
            "run --simulate gfx900 --sequences - -o kept.svg <kept.svg",
            "run --simulate gfx900 --sequences /dev/stdin -o kept.svg <kept.svg",
            "run --simulate gfx900 --addresses - -o twin.svg <kept.svg",
            "run --runtime ./kept.svg -o kept.svg",
            "audit - --missing kept.svg <kept.svg",
            "conflicts --target gfx942 'ds_read_b32 @ 0' --banks kept.svg --plot kept.svg",
            "conflicts --target gfx942 'ds_read_b32 @ 0' --banks - --plot twin.svg <kept.svg",
            "banks --simulate gfx900 --runtime ./kept.svg -o kept.svg",
            "audit --llc ./kept.svg --missing kept.svg",
        ):
            with self.subTest(line):
                self.assertIn("would overwrite the input", self.shell(line, status=2).stderr)
                self.assertEqual(kept.read_text(), "ds_read_b32\n")

    def test_a_pipe_of_any_length_is_read_whole(self):
        rows = FIXTURE.read_text()
        whole = self.rows("table", FIXTURE)
        for size in (256 << 10, (256 << 10) + 1, 400 << 10):
            header, rest = rows.split("\n", 1)
            padded = header + "\n" * (size - len(rows.encode()) + 1) + rest
            found = self.rows("table", "-", input=padded)
            self.assertEqual([row["seconds"] for row in found], [row["seconds"] for row in whole])

    def test_a_full_disk_is_named_however_much_was_printed(self):
        shutil.copy(FIXTURE, self.dir / "rows.csv")
        for line in (f"{' '.join(RUN)} -o -", "table rows.csv", "ranks", "--version"):
            with self.subTest(line):
                said = self.shell(f"{line} >/dev/full", status=3).stderr
                self.assertIn("cannot write to standard output: No space left", said)

    def test_a_name_that_is_not_utf8_gives_valid_output(self):
        name = os.fsdecode(b"caf\xe9.txt")
        self.write(name, bare_table("d123634.txt"))
        for form in ("commit", "markdown", "csv", "json"):
            with open(self.dir / form, "wb") as out:
                self.dsbench("table", name, "--format", form, stdout=out)
            (self.dir / form).read_bytes().decode("utf-8")
        self.assertIn("caf?", json.loads((self.dir / "json").read_text())[0]["table"])
        self.assertEqual(len(self.rows("table", "csv")), 60)

    def test_a_label_cannot_break_an_svg(self):
        labels = ("a]]>b", "c\ufffed", "e\uffff<&")
        self.write_rows("in.csv", [measured(label, 64, 8, 1.5) for label in labels])
        self.dsbench("plot", "in.csv", "-o", "plots")
        (picture,) = (self.dir / "plots").iterdir()
        self.assertIn("c\ufffdd", "".join(ElementTree.parse(picture).getroot().itertext()))

    def test_one_signal_ends_a_command_that_has_nothing_to_save(self):
        """It waits on a full pipe, so output far past a pipeful shows that it ran on."""
        line = [DSBENCH, "conflicts", "--target", "gfx942", "ds_read_b32 @ lane*4+p*4"]
        line += ["--vary", "p=0-15999", "--format", "csv"]
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen(line, stdout=subprocess.PIPE, env=ENVIRONMENT) as child:
                child.stdout.read(1)
                child.send_signal(number)
                self.assertLess(len(child.stdout.read().splitlines()), 4000)
                self.assertEqual(child.wait(), -number)
