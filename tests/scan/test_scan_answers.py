"""`scan` against answers from elsewhere: kernels' own source, and what others measured."""
import os
import random
from collections import Counter, defaultdict

from random_kernels import PRELUDE, UNIFORM, Kernel
from support import DEVICE_CLANG, ROOT, CommandTest

WIDTH, HEIGHT, ARGUMENT = 24, 5, 77
LAUNCHES = 16
BUILDS = (
    ("gfx900", 64, "-O2"),
    ("gfx90a", 64, "-O0"),
    ("gfx942", 64, "-O3"),
    ("gfx950", 64, "-O1"),
    ("gfx1030", 32, "-O3"),
    ("gfx1030", 64, "-O0"),
    ("gfx1100", 32, "-O2"),
    ("gfx1201", 32, "-O0"),
    ("gfx1201", 64, "-Os"),
)


def ways(visit):
    """Of a dword write, for each 32 lanes that it serves at a time on 32 banks."""
    banks = defaultdict(set)
    for lane, dword in visit.items():
        banks[lane // 32, dword % 32].add(dword)
    halves = {half for half, _ in banks}
    return [max(len(banks[half, bank]) for bank in range(32)) for half in halves]


def extra_cycles(visit):
    return sum(count - 1 for count in ways(visit))


def run_group(kernel, wave_size, width, height, data, **values):
    """Returns the visits of each line."""
    lanes = [
        dict(values, id=at % wave_size, x=at % width, y=at // width, loaded=data[at % width])
        for at in range(width * height)
    ]
    for visits in kernel.visits.values():
        visits.clear()
    for first in range(0, len(lanes), wave_size):
        kernel.run_wave(lanes[first : first + wave_size])
    return kernel.visits


class AnswersTest(CommandTest):
    def compile(self, source, target, *flags):
        clang = (*DEVICE_CLANG, "-gline-tables-only")
        self.execute(*clang, "--offload-arch=" + target, *flags, source, "-o", "k.co")

    def scan_lines(self, source, target, wave_size, level, *options, env=None):
        """The rows of each line."""
        self.write("k.hip", "\n".join(source))
        store = "flat_store_b32" if target >= "gfx11" and len(target) == 7 else "flat_store_dword"
        flags = [f'-DFLAT_STORE="{store}"'] + ["-mwavefrontsize64"] * (wave_size == 64)
        self.compile("k.hip", target, level, *flags)
        by_line = defaultdict(list)
        for row in self.rows("scan", "k.co", *options, env=env):
            by_line[int(row["location"].split(":")[-1])].append(row)
        return by_line

    def check_claims(self, rows, visits, where):
        """What a row claims holds in every run, whatever was not given."""
        found = {row["verdict"] for row in rows} - {"unreached"}
        self.assertTrue(found or not visits, where)
        if all(row["judged"] == "yes" for row in rows):
            stated = max((int(row["ways"] or 0) for row in rows), default=0)
            self.assertLessEqual(
                max((max(ways(each)) for each in visits), default=0), stated, where
            )
            self.assertEqual("conflict" in found, stated > 1, where)

    def check_random_kernels(self, seed, *build, env=None):
        """Returns how many lines had each verdict."""
        generator = random.Random(seed)
        source = PRELUDE.splitlines()
        kernels = [
            Kernel(f"k{index}", generator, source, ["y", "n"] + ["loaded"] * (index % 2))
            for index in range(6)
        ]
        options = ("--block", f"{WIDTH},{HEIGHT}", "--arg", f"1={ARGUMENT}")
        by_line = self.scan_lines(source, *build, *options, env=env)
        data = [generator.getrandbits(32) for _ in range(WIDTH)]
        verdicts = Counter()
        for index, kernel in enumerate(kernels):
            for line, visits in run_group(
                kernel, build[1], WIDTH, HEIGHT, data, n=ARGUMENT
            ).items():
                rows = by_line[line]
                where = (seed, build, source[line - 1], rows)
                verdicts.update({row["verdict"] for row in rows} - {"unreached"})
                self.check_claims(rows, visits, where)
                if all(row["exact"] == "yes" for row in rows):
                    self.assertEqual(
                        sum(int(row["extra_cycles"] or 0) for row in rows),
                        sum(map(extra_cycles, visits)),
                        where,
                    )
                    self.assertEqual(
                        sum(int(row["executions"]) for row in rows), len(visits), where
                    )
                else:
                    # -O0 spills masks of which some bits are undefined, and they are then lost.
                    self.assertTrue(index % 2 == 1 or "-O0" in build, where)
        return verdicts

    def check_any_launch(self, seed, *build, env=None):
        """Scans with no option, and holds that against many launches. Counts the kinds of row."""
        generator = random.Random(seed)
        source = PRELUDE.splitlines()
        kernels = [
            Kernel(f"k{index}", generator, source, generator.sample(UNIFORM, 2), index % 2)
            for index in range(6)
        ]
        by_line = self.scan_lines(source, *build, env=env)
        numbers = (0, 1, 2, 3, 4, 7, 31, 32, 33, 64, 1000, 4095, 2**31, 2**32 - 1)
        for kernel in kernels:
            for block in generator.choices((1, 24, 32, 64, 96, 130), k=LAUNCHES):
                values = {name: generator.choice(numbers) for name in ("n", "m")}
                values.update(block=block, group=generator.choice(numbers[:-2]))
                for line, visits in run_group(
                    kernel, build[1], block, 1, [0] * block, **values
                ).items():
                    where = (seed, build, values, source[line - 1], by_line[line])
                    self.check_claims(by_line[line], visits, where)
        return Counter(
            (row["instruction"].split("_")[0], row["verdict"])
            for rows in by_line.values()
            for row in rows
            if row["judged"] == "yes" and row["exact"] == "no"
        )

    def test_what_is_said_with_nothing_given_holds_for_any_launch(self):
        kinds = Counter()
        builds = [build for build in BUILDS if "-O0" not in build]
        for seed in range(int(os.environ.get("KERNEL_SEEDS", len(builds)))):
            with self.subTest(seed):
                kinds += self.check_any_launch(seed, *builds[seed % len(builds)])
        self.assertLessEqual(
            {("ds", "clean"), ("ds", "conflict"), ("flat", "conflict")}, set(kinds)
        )

    def test_random_kernels_cost_what_their_source_says(self):
        """Half of them read data. There, what is called exact, clean or unreached must be so."""
        verdicts = Counter()
        for seed in range(int(os.environ.get("KERNEL_SEEDS", len(BUILDS)))):
            with self.subTest(seed):
                verdicts += self.check_random_kernels(seed, *BUILDS[seed % len(BUILDS)])
        self.assertEqual(set(verdicts), {"clean", "conflict", "unknown"})

    def test_an_opcode_with_another_meaning_fails_them(self):
        objdump = self.script("objdump", 'llvm-objdump-22 "$@" | sed s/v_xor_b32/v_or_b32/')
        with self.assertRaisesRegex(AssertionError, "TOUCH"):
            self.check_random_kernels(0, *BUILDS[0], env={"DSBENCH_OBJDUMP": str(objdump)})

    def test_a_branch_that_is_never_taken_fails_the_claims(self):
        objdump = self.script("objdump", 'llvm-objdump-22 "$@" | sed s/s_cbranch_scc./s_branch/')
        with self.assertRaisesRegex(AssertionError, "TOUCH"):
            self.check_any_launch(0, *BUILDS[0], env={"DSBENCH_OBJDUMP": str(objdump)})

    def known_cycles(self, target, name, block):
        self.compile(ROOT / "tests/fixtures/known.hip", target, "-O3")
        extra = Counter()
        rows = self.rows("scan", "k.co", "--kernel", name, "--block", block)
        for row in rows:
            self.assertEqual(row["exact"], "yes")
            extra[int(row["kernel"].split("ILj")[1].split("E")[0])] += int(row["extra_cycles"])
        return extra, {row["evidence"] for row in rows if "read" in row["instruction"]}

    def test_a_square_tile_as_counted_on_an_mi300x(self):
        """AMDResearch/intellikit, ubench/bank_conflict: 1,015,808 for 1,024 groups; 0 padded."""
        extra, evidence = self.known_cycles("gfx942", "square", "32,32")
        self.assertEqual((extra[32] * 1024, extra[33], evidence), (1015808, 0, {"counter"}))

    def test_interleaved_reads_as_timed_on_an_mi50(self):
        """kzwrime/gpu_shm_microbench. With no conflict, the two waves' reads take 16 cycles."""
        extra, evidence = self.known_cycles("gfx906", "interleave", "128")
        self.assertEqual((extra, evidence), ({1: 0, 2: 16, 4: 48, 8: 48, 16: 48}, {"timing"}))
        for ways, time in {2: 1.9, 4: 3.7, 8: 3.7, 16: 3.7}.items():
            self.assertAlmostEqual((16 + extra[ways]) / 16 / time, 1, delta=0.1)
