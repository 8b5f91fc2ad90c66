"""Runs the cmocka programs and the command-line tests, most of them sanitized, and counts them.

Usage: tests/run.py BUILD_DIRECTORY
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
# The rest run under the sanitizers. These drive make and the compilers, which no sanitizer
# watches, or go many times over the same code as others.
UNSANITIZED = {
    "test_banks",
    "test_bootstrap",
    "test_build",
    "test_compilers",
    "test_disturbances",
    "test_examples",
}
# Longest first, so that no core is left with a long job at the end.
SLOWEST = [
    "test_build",
    "test_audit",
    "test_fix_safety",
    "test_run",
    "test_axes",
    "test_compilers",
    "test_choices",
    "test_scan_command",
    "test_arithmetic",
]
REMEMBERED_TOOLS = ("llc-14", "llc-15", "llc-22", "llvm-objdump-22")


def count_cmocka(output):
    passed = len(re.findall(r"^\[       OK \]", output, re.M))
    return passed, len(re.findall(r"^\[ RUN      \]", output, re.M)) - passed, 0


def count_unittest(output):
    ran = re.search(r"^Ran (\d+) test", output, re.M)
    failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\w+)", output, re.M)))
    skipped = sum(map(int, re.findall(r"skipped=(\d+)", output)))
    return (int(ran[1]) if ran else failed) - failed - skipped, failed, skipped


def run(job):
    name, command, build, count = job
    started = time.monotonic()
    result = subprocess.run(
        command,
        cwd=TESTS / name.split("/")[0],
        text=True,
        errors="replace",
        env={**os.environ, "DSBENCH_BUILD": str(build), "PYTHONPATH": str(TESTS / "support")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    passed, failed, skipped = count(result.stdout)
    if result.returncode != 0 or passed + skipped == 0:
        failed = max(failed, 1)
        print(result.stdout)
    verdict = "FAILED" if failed else "ok"
    seconds = time.monotonic() - started
    print(f"{verdict:6} {name}: {passed} of {passed + failed}, {seconds:.0f} s", flush=True)
    return passed, failed, skipped


def remember_tools(directory):
    """Puts a stand-in for each tool first on PATH."""
    for tool in filter(shutil.which, REMEMBERED_TOOLS):
        words = [str(TESTS / "support/remembering-tool"), directory, shutil.which(tool)]
        stand_in = Path(directory, tool)
        stand_in.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        stand_in.chmod(0o755)
    os.environ["PATH"] = f"{directory}:{os.environ['PATH']}"


def place_in_queue(source):
    return SLOWEST.index(source.stem) if source.stem in SLOWEST else len(SLOWEST), source


def main():
    plain = Path(sys.argv[1]).resolve()
    jobs = []
    for source in sorted(TESTS.glob("*/test_*.*"), key=place_in_queue):
        sanitized = source.stem not in UNSANITIZED
        build = plain / "sanitized" if sanitized else plain
        name = f"{source.parent.name}/{source.name}" + " (ASan, UBSan)" * sanitized
        if source.suffix == ".c":
            program = build / "tests" / source.parent.name / source.stem
            jobs.append((name, [program], build, count_cmocka))
        else:
            command = [sys.executable, "-B", "-m", "unittest", source.stem]
            jobs.append((name, command, build, count_unittest))
    # One more than the cores, since some tests only wait for a time limit.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 1) as pool:
        passed, failed, skipped = map(sum, zip(*pool.map(run, jobs)))
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed else 0


with tempfile.TemporaryDirectory() as memory:
    remember_tools(memory)
    sys.exit(main())
