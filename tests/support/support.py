"""Runs real command lines in a directory of their own."""
import csv
import io
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DSBENCH_BUILD", ROOT / "build"))
DSBENCH = BUILD / "dsbench"
# For a long simulation that goes over no new code.
UNSANITIZED = (BUILD.parent if BUILD.name == "sanitized" else BUILD) / "dsbench"
PUBLISHED = ROOT / "results" / "published"
FIXTURE = ROOT / "tests" / "fixtures" / "format-1.csv"
HAS_GPU = Path("/dev/kfd").exists()
AWKWARD = "=a \"b\" 'c' `touch hit` $(touch hit) | <i>x</i> _y_ @z\nRUN: touch hit END."
# Compiles the device side of a HIP file, with no ROCm.
DEVICE_CLANG = "clang-22 -x hip -nogpuinc -nogpulib --cuda-device-only".split()

ENVIRONMENT = {
    **{
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("DSBENCH_", "HIP", "HSA_", "GPU_", "ROCR_", "MAKE", "MFLAGS"))
    },
    "HIPCC": "clang-22",  # several times quicker than hipcc, which the build and test_compilers use
    "COLUMNS": "100000",  # so that a sentence can be looked for whole
    "ASAN_OPTIONS": "exitcode=99:handle_sigill=1",  # not a status that dsbench has
}
MINIMAL_COLUMNS = "format_version source target label direction bits align offset status seconds"

# A script's background job starts with Ctrl-C ignored, which dsbench would inherit and respect.
signal.signal(signal.SIGINT, signal.default_int_handler)


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def format_csv(rows, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def bare_table(name):
    """A published table as its commit has it, without dsbench's line of credit."""
    lines = (PUBLISHED / name).read_text().splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("dsbench source:"))


def measured(label, bits, align, seconds, target="gfx1030", **columns):
    """A row with the required columns. No seconds means wrong data."""
    direction = "write" if "write" in label else "read"
    values = (
        1,
        "measured",
        target,
        label,
        direction,
        bits,
        align,
        "",
        "ok" if seconds else "wrong-data",
        seconds or "",
    )
    return {**dict(zip(MINIMAL_COLUMNS.split(), values)), **columns}


def only(rows, **wanted):
    found = [
        row for row in rows if all(str(row[name]) == str(value) for name, value in wanted.items())
    ]
    assert len(found) == 1, f"{len(found)} rows match {wanted}"
    return found[0]


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.dir = Path(directory.name)
        self.temporary = self.dir / "tmp"
        self.temporary.mkdir()

    def tearDown(self):
        self.assertEqual(list(self.dir.rglob("hit")), [], "a user's text was run")
        self.assertEqual(list(self.dir.rglob(".dsbench-*")), [])
        self.assertEqual(list(self.temporary.iterdir()), [])

    def execute(self, *command, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.dir, **options}
        result = subprocess.run(
            [str(word) for word in command],
            encoding="utf-8",
            errors="replace",
            env={**ENVIRONMENT, "TMPDIR": str(self.temporary), **(env or {})},
            timeout=1200,
            **options,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, f"{command}\n{result.stderr}")
        return result

    def dsbench(self, *arguments, sim=None, env=None, program=DSBENCH, **options):
        env = {**(env or {}), **({"DSBENCH_SIM": sim} if sim else {})}
        return self.execute(program, *arguments, env=env, **options)

    def refused(self, message, *arguments, status=2, **options):
        result = self.dsbench(*arguments, status=status, **options)
        self.assertIn(message, result.stderr)
        return result

    def screen(self, *arguments, env=None, **options):
        """The output of a command, which must fit 24 lines of 100 columns."""
        output = self.dsbench(*arguments, env={"COLUMNS": "", **(env or {})}, **options).stdout
        self.assertLessEqual(len(output.splitlines()), 24, output)
        self.assertLessEqual(max(map(len, output.splitlines())), 100, output)
        return output

    def rows(self, *arguments, **options):
        return parse_csv(self.dsbench(*arguments, "--format", "csv", **options).stdout)

    def simulate(self, target, *arguments, **options):
        return self.rows("run", "--simulate", target, "-o", "-", *arguments, **options)

    def write(self, name, contents):
        path = self.dir / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def write_rows(self, name, rows):
        return self.write(name, format_csv(rows))

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path
