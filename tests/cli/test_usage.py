"""The command line itself."""
import os
import pty
import re

from support import DSBENCH, ROOT, CommandTest

BAD_USAGE = (
    ("frobnicate", "is not a command"),
    ("run --nonsense", "--nonsense is not an option"),
    ("table --simulate gfx900", "is not an option"),
    ("run -x", "-x is not an option"),
    ("run -o", "-o needs a value"),
    ("run stray", "unexpected 'stray'"),
    ("run --bits 48", "no sequence moves 48 bits"),
    ("run --bits 64,", "is not a number"),
    ("run --align 3", "use --offset"),
    ("run --bits 32 --align 16", "leave no case"),
    ("run --align 4 --offset 1", "do not go together"),
    ("run --offset 9-3", "is not a number"),
    ("run --stride 20 --align 8", "cannot hold for every lane"),
    ("run --direction up", "one of write, read"),
    ("run --wave 16", "one of 32, 64"),
    ("run --latency --waves 2", "do not go together"),
    ("run --budget -1", "0 or more"),
    ("run --stride 0-1000 --offset 0-1000", "limit of 20000"),
    ("run --stride 0-1000000", "limit of 20000"),
    ("run --simulate rtx4090", "cannot simulate"),
    ("devices --simulate gfx900 --runtime x.so", "do not go together"),
    ("table absent.csv", "absent.csv: cannot open"),
    ("table .", "Is a directory"),
    ("table --format html", "one of commit, markdown, csv"),
    ("table --target gfx906", "no rows"),
    ("plot", "-o DIR"),
    ("report", "-o DIR"),
    ("compare one.csv", "two files"),
)


class UsageTest(CommandTest):
    def test_bad_usage_is_named_before_any_device_is_sought(self):
        for line, message in BAD_USAGE:
            with self.subTest(line):
                self.assertEqual(self.refused(message, *line.split()).stdout, "")
        self.refused("Usage:")
        self.refused("no setting 'nois'", "devices", "--simulate", "gfx900", sim="nois=1")

    def test_every_command_has_help(self):
        self.assertRegex(self.dsbench("--version").stdout, r"^dsbench \d+\.\d+\.\d+\n$")
        commands = re.findall(r"^  ([a-z]+) +[A-Z]", self.dsbench("--help").stdout, re.M)
        self.assertEqual(len(commands), len(list(ROOT.glob("host/**/command_*.c"))))
        for command in commands:
            text = self.dsbench(command, "--help").stdout
            self.assertEqual(self.dsbench("help", command).stdout, text)
            self.assertGreater(text.split("Examples:")[1].count(f"dsbench {command}"), 1)

    def test_colour_is_for_terminals_and_no_color_turns_it_off(self):
        self.write(
            "in.txt",
            "Using device: gfx900 ds_read_b64 aligned by 8: 1.0 sec "
            "ds_read_b32 * 2 aligned by 8: 2.0 sec",
        )
        self.assertNotIn("\033", self.dsbench("ranks", "in.txt").stdout)
        for no_color in ("", "1"):
            ours, theirs = pty.openpty()
            self.execute(
                DSBENCH,
                "ranks",
                "in.txt",
                stdout=theirs,
                env={"NO_COLOR": no_color, "TERM": "xterm"},
            )
            self.assertEqual(b"\033[" in os.read(ours, 1 << 16), no_color == "")
            os.close(ours)
            os.close(theirs)

    def test_prose_wraps_and_keeps_quoted_commands_and_products_whole(self):
        line = ("conflicts", "--target", "gfx900", "ds_read_b32 * 2 @ lane*128+2")
        whole = self.dsbench(*line).stdout
        for columns in range(40, 60):
            wrapped = self.dsbench(*line, env={"COLUMNS": str(columns)}).stdout
            self.assertEqual(wrapped.split(), whole.split())
            self.assertLessEqual(max(map(len, wrapped.split("\n\n")[-1].splitlines())), columns)
            self.assertNotRegex(wrapped, r"\*\n|\n *\*")
        self.assertGreater(max(map(len, whole.split("\n\n")[-1].splitlines())), 60)

    def test_a_product_stands_for_its_target(self):
        def instructions(name):
            return self.rows("list", "--instructions", "--target", name)

        for name in ("MI355X", "amd instinct mi350x"):
            self.assertEqual(instructions(name), instructions("gfx950"))
        self.assertNotEqual(instructions("MI300X"), instructions("gfx950"))
        self.assertEqual(instructions("gfx1250-strict"), instructions("gfx1250"))
        for name in ("RX 7900 XTX", "7900xtx", "Radeon PRO W7900"):
            self.assertIn("gfx1100", self.dsbench("devices", "--simulate", name).stdout)
        self.assertEqual(
            self.rows("table", "--target", "RX 6800"), self.rows("table", "--target", "gfx1030")
        )
        self.refused("list --targets", "list", "--instructions", "--target", "RX")

    def test_list(self):
        rows = self.rows("list")
        self.assertEqual(
            [row["label"] for row in rows if row["default"] == "yes"][:3],
            ["ds_write_b128", "ds_write2_b64", "ds_write2_b32 * 2"],
        )
        prebuilt = {
            row["target"] for row in self.rows("list", "--targets") if row["prebuilt"] == "yes"
        }
        self.assertLessEqual({"gfx900", "gfx1030"}, prebuilt)
