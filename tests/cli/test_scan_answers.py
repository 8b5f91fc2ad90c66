"""`scan` against answers from elsewhere: kernels' own source, and what others measured."""
import os
import random
from collections import Counter, defaultdict

from random_kernels import PRELUDE, Kernel
from support import ROOT, CommandTest

WIDTH, HEIGHT, ARGUMENT = 24, 5, 77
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


def extra_cycles(visit):
    """Of a dword write: 32 lanes at a time, on 32 banks."""
    banks = defaultdict(set)
    for lane, dword in visit.items():
        banks[lane // 32, dword % 32].add(dword)
    halves = {half for half, _ in banks}
    return sum(max(len(banks[half, bank]) for bank in range(32)) - 1 for half in halves)


class AnswersTest(CommandTest):
    def compile(self, source, target, *flags):
        device = ("-x", "hip", "-nogpuinc", "-nogpulib", "--cuda-device-only", "-gline-tables-only")
        self.execute("clang-22", *device, "--offload-arch=" + target, *flags, source, "-o", "k.co")

    def check_random_kernels(self, seed, target, wave_size, level, env=None):
        """Returns how many lines had each verdict."""
        generator = random.Random(seed)
        source = PRELUDE.splitlines()
        kernels = [Kernel(f"k{index}", generator, source, index % 2) for index in range(6)]
        self.write("k.hip", "\n".join(source))
        self.compile("k.hip", target, level, *["-mwavefrontsize64"] * (wave_size == 64))
        options = ("--block", f"{WIDTH},{HEIGHT}", "--arg", f"1={ARGUMENT}")
        by_line = defaultdict(list)
        for row in self.rows("scan", "k.co", *options, env=env):
            by_line[int(row["location"].split(":")[-1])].append(row)

        data = [generator.getrandbits(32) for _ in range(WIDTH)]
        lanes = [
            dict(
                id=at % wave_size, x=at % WIDTH, y=at // WIDTH, n=ARGUMENT, loaded=data[at % WIDTH]
            )
            for at in range(WIDTH * HEIGHT)
        ]
        verdicts = Counter()
        for index, kernel in enumerate(kernels):
            for first in range(0, len(lanes), wave_size):
                kernel.run_wave(lanes[first : first + wave_size])
            for line, visits in kernel.visits.items():
                rows = by_line[line]
                where = (seed, target, level, source[line - 1], rows)
                extra = sum(map(extra_cycles, visits))
                found = {row["verdict"] for row in rows} - {"unreached"}
                verdicts.update(found)
                if all(row["exact"] == "yes" for row in rows):
                    self.assertEqual(
                        sum(int(row["extra_cycles"] or 0) for row in rows), extra, where
                    )
                    self.assertEqual(
                        sum(int(row["executions"]) for row in rows), len(visits), where
                    )
                else:
                    # -O0 spills masks of which some bits are undefined, and they are then lost.
                    self.assertTrue(index % 2 == 1 or level == "-O0", where)
                    self.assertTrue(found or not visits, where)
                    self.assertTrue(found - {"clean"} or extra == 0, where)
        return verdicts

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
