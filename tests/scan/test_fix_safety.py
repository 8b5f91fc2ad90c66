"""--suggest must never change what a kernel computes. Each fix is applied as its page words it to a
model of the kernel that moves bytes, and every read must get what it got before."""
import itertools
import os
import random
import re
from typing import NamedTuple

from support import DEVICE_CLANG, CommandTest

THREADS, WAVE = 128, 64
TRAITS = ("direct", "split", "gather", "border", "in turn")
PRELUDE = """#define LDS __attribute__((address_space(3)))
template <int Bytes> using Words = unsigned __attribute__((ext_vector_type(Bytes / 4)));
template <int Bytes> struct Of { using Type = Words<Bytes>; };
template <> struct Of<2> { using Type = unsigned short; };
#define AT(bytes, offset) (*(Of<bytes>::Type *)(lds + (offset)))
#define MEMORY(bytes, line, k) ((Of<bytes>::Type *)(memory + line * 65536))[k * 128 + tid]
#define SYNC __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); __builtin_amdgcn_s_barrier();
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(128, 128))) void
"""


class Access(NamedTuple):
    """One line of a kernel. `offset` and `condition` are both C and Python, but for `/`."""

    kind: str  # write, read, or direct: a load straight into the LDS
    size: int
    start: int  # of its array
    offset: str
    steps: int
    condition: str = "1"
    unrolled: bool = True

    def source(self, line):
        place, memory = f"{self.start} + {self.offset}", f"MEMORY({self.size}, {line}, k)"
        statement = {
            "write": f"AT({self.size}, {place}) = {memory};",
            "read": f"{memory} = AT({self.size}, {place});",
            "direct": f"__builtin_amdgcn_global_load_lds(&{memory}, (LDS void *)(lds + "
            f"__builtin_amdgcn_readfirstlane({place})), {self.size}, 0, 0);",
        }[self.kind]
        pragma = "unroll" if self.unrolled else "nounroll"
        return (
            f'if ({self.condition}) {{ _Pragma("{pragma}") '
            f"for (unsigned k = 0; k < {self.steps}; k++) {statement} }} "
            'asm volatile("" ::: "memory");'  # so that no line reuses what another read
        )

    def addresses(self, **values):
        """For each step and thread."""
        if not eval(self.condition, values):
            return []
        at = eval("lambda k, tid, loaded: " + self.offset.replace("/", "//"))
        threads = itertools.product(range(self.steps), range(THREADS))
        return [self.start + at(k, tid, tid * 37 + 11) for k, tid in threads]


class Fix(NamedTuple):
    first: int
    last: int
    lines: set
    expression: str
    added: int
    piece: int = 16
    split_lines: set = frozenset()
    swizzles_global: bool = False


NO_FIX = Fix(0, -1, set(), "offset", 0)


def run(kernel, fix, **values):
    """What each read gets. A byte's value names the write that stored it. `kernel` maps line
    numbers to accesses."""
    move = eval("lambda offset: " + fix.expression.replace("/", "//"))
    lds, got = {}, []

    def moved(line, address):
        if line in fix.lines and fix.first <= address <= fix.last:
            return fix.first + move(address - fix.first)
        return address + fix.added * (address > fix.last)

    for line, access in kernel.items():
        addresses = access.addresses(**values)
        for index, address in enumerate(addresses):
            piece = fix.piece if line in fix.split_lines else access.size
            places = [
                moved(line, address + byte - byte % piece) + byte % piece
                for byte in range(access.size)
            ]
            if access.kind == "read":
                got.append([lds.get(place) for place in places])
                continue
            source = address
            if access.kind == "direct":
                lane = index % WAVE
                chunk = addresses[index - lane]
                if fix.swizzles_global and line in fix.lines:
                    source = moved(line, address)
                    assert source in addresses[index - lane : index - lane + WAVE]
                else:
                    chunk = moved(line, chunk)
                places = range(chunk + lane * access.size, chunk + (lane + 1) * access.size)
            lds.update((place, (line, source + byte)) for byte, place in enumerate(places))
    return got


LAUNCHES = (dict(group=0, flag=0), dict(group=1, flag=1))


def wrong_reads(kernel, fix, expected=None):
    expected = expected or [run(kernel, NO_FIX, **values) for values in LAUNCHES]
    return sum(
        before != after
        for reads, values in zip(expected, LAUNCHES)
        for before, after in zip(reads, run(kernel, fix, **values))
    )


def fill(kind, size, start, length, **options):
    return Access(kind, size, start, f"(k*128 + tid) * {size}", length // 128 // size, **options)


def random_tile(generator, start, length, may_keep):
    """Its writes, and its reads. With `may_keep`, some launches leave bytes as they were."""
    choice = generator.choice
    row, unrolled = choice((64, 128, 128, 256)), choice((True, False))
    manner = choice(("plain", "border", "direct") + ("flagged", "partial") * may_keep)
    writes = [
        fill(
            "direct" if manner == "direct" else "write",
            choice((4, 16) if manner == "direct" else (4, 8)),
            start,
            length // (2 if manner == "partial" else 1),
            unrolled=unrolled,
            condition={"border": "group == 0", "flagged": "flag"}.get(manner, "1"),
        )
    ]
    if manner == "border":
        writes.append(fill("write", 16, start, length, condition="group != 0"))
    reads = []
    for _ in range(choice((1, 1, 2))):
        size, down = choice((2, 4, 4, 8, 16)), choice((8, length // row))
        reads.append(
            Access(
                "read",
                size,
                start,
                f"(tid % {down} + k*{down}) % {length // row} * "
                f"{row} + (tid/{down} + k*5) * {size} % {row}",
                4,
                unrolled=unrolled,
            )
        )
    if choice((True, False, False, False)):
        size = choice((4, 8, 16))
        reads.append(Access("read", size, start, f"loaded * {size} % {length}", 1))
    return writes, reads


def random_phases(generator):
    """A tile and its neighbour; then often another tile in the first one's bytes."""
    writes, reads = random_tile(generator, 0, 4096, False)
    more_writes, more_reads = random_tile(generator, 4096, 2048, False)
    phases = [writes + more_writes, reads + more_reads]
    if generator.random() < 0.7:
        writes, reads = random_tile(generator, 0, 4096, True)
        phases += [writes, reads + more_reads * generator.choice((0, 1))]
    return phases


def lines_in(text):
    return {int(line) for line in re.findall(r"tiles\.hip:(\d+)", text)}


class SafetyTest(CommandTest):
    def build(self, all_phases):
        """Returns each kernel as a map from lines to accesses."""
        lines, kernels = PRELUDE.splitlines(), []
        for number, phases in enumerate(all_phases):
            lines.append(
                f"KERNEL tile{number}_(char *memory, unsigned *indexes, int flag) {{ "
                "__attribute__((shared, aligned(16))) char lds[6144]; "
                "const unsigned tid = __builtin_amdgcn_workitem_id_x(), loaded = indexes[tid], "
                "group = __builtin_amdgcn_workgroup_id_x();"
            )
            kernels.append({})
            for phase in phases:
                for access in phase:
                    lines.append(access.source(len(lines) + 1))
                    kernels[-1][len(lines)] = access
                lines.append("__builtin_amdgcn_s_waitcnt(0); SYNC")
            lines.append("}")
        self.compile(lines)
        return kernels

    def compile(self, lines):
        self.write("tiles.hip", "\n".join(lines))
        flags = ("-O2", "-gline-tables-only", "--offload-arch=gfx950")
        self.execute(*DEVICE_CLANG, *flags, "tiles.hip", "-o", "tiles.co")

    def fixes(self, number, kernel):
        """The steps are read from the page, and the lines that it may cut short from the CSV."""
        command = (
            "scan",
            "tiles.co",
            "--suggest",
            "--block",
            THREADS,
            "--kernel",
            f"tile{number}_",
        )
        rows = self.rows(*command)
        points = re.findall(r"^- .*\n(?:  - .*\n)+", self.dsbench(*command).stdout, re.MULTILINE)
        self.assertEqual(len(points), len(rows))
        gathers = {line for line, access in kernel.items() if "loaded" in access.offset}
        for row, point in zip(rows, points):
            self.assertIn(f"  - {row['expression']}\n", point)
            split = re.search(r"Split (.*) into pieces of (\d+) bytes", point)
            lines = lines_in(row["locations"])
            # The compiler may leave the border's other write without a line. It is then named by
            # its address.
            if "0x" in row["locations"]:
                lines |= {line + 1 for line in lines if kernel[line].condition == "group == 0"}
            # An author knows which array a gather reads, where the page says that it may be this.
            for line in gathers:
                tile = max(
                    write
                    for write, access in kernel.items()
                    if write < line and access.kind != "read" and access.start == kernel[line].start
                )
                lines |= {line} if tile in lines else set()
            yield row, Fix(
                int(row["first_byte"]),
                int(row["last_byte"]),
                lines,
                row["expression"],
                -(-(int(row["bytes_after"]) - int(row["bytes_before"])) // 16) * 16,
                *((int(split[2]), lines_in(split[1])) if split else ()),
                swizzles_global="swizzle its global one" in point,
            )

    def check_random_tiles(self, seed):
        """Returns the kinds of fix that it met, each with a trait of its tile."""
        generator = random.Random(seed)
        seen = set()
        for number, kernel in enumerate(self.build([random_phases(generator) for _ in range(16)])):
            expected = [run(kernel, NO_FIX, **values) for values in LAUNCHES]
            for row, fix in self.fixes(number, kernel):
                self.assertEqual(wrong_reads(kernel, fix, expected), 0, (seed, kernel, fix))
                self.assertLess(fix.last, 6144)
                accesses = [kernel[line] for line in fix.lines]
                in_turn = any(
                    access.start == fix.first and line not in fix.lines
                    for line, access in kernel.items()
                )
                traits = (
                    row["direct_loads"] != "0",
                    fix.split_lines,
                    row["unjudged"] != "0",
                    any("group" in access.condition for access in accesses),
                    in_turn,
                )
                seen |= {(row["fix"], name) for name, holds in zip(TRAITS, traits) if holds}
        return seen

    def test_no_fix_changes_what_a_read_gets(self):
        seeds = range(int(os.environ["TILE_SEEDS"])) if "TILE_SEEDS" in os.environ else (7, 11, 24)
        seen = set().union(*map(self.check_random_tiles, seeds))
        self.assertEqual(seen, set(itertools.product(("swizzle", "pad"), TRAITS)))

    def test_the_check_catches_fixes_that_tear_or_misplace(self):
        """Those that dsbench 0.3.0 gave for `border` and `direct` of fixtures/fixes.hip."""
        columns = Access("read", 4, 0, "(tid%32*32 + tid/32 + k*4) * 4", 8)
        border = {
            1: fill("write", 4, 0, 4096, condition="group == 0"),
            2: fill("write", 16, 0, 4096, condition="group != 0"),
            3: columns,
        }
        tears = Fix(0, 4095, {1, 2, 3}, "offset ^ ((offset >> 5) & 0x7c)", 0)
        self.assertGreater(wrong_reads(border, tears), 400)
        self.assertEqual(wrong_reads(border, tears._replace(piece=4, split_lines={2})), 0)
        direct = {
            1: fill("direct", 16, 0, 4096),
            2: Access("read", 16, 0, "((tid/64*16 + tid%16) * 8 + tid%64/16) * 16", 1),
        }
        misplaces = Fix(0, 4095, {1, 2}, "offset + offset / 256 * 32", 480)
        self.assertGreater(wrong_reads(direct, misplaces), 100)
        between_chunks = misplaces._replace(expression="offset + offset / 1024 * 32")
        self.assertEqual(wrong_reads(direct, between_chunks), 0)

    def test_a_loop_does_not_join_its_last_buffer_to_one_that_is_read_before_it(self):
        """As in Triton's attention, where Q is read once, and K and V take its bytes in turn."""
        q, k, v = (
            [[fill("write", 4, 0, size)], [Access("read", 4, 0, f"tid%16*{row} + k*4", 4)]]
            for size, row in ((4096, 256), (2048, 128), (2048, 64))
        )
        self.build([q + k + v])
        lines = (self.dir / "tiles.hip").read_text().splitlines()
        lines[-10] = "for (int trip = 0; trip < flag; trip++) { memory += 8; " + lines[-10]
        lines[-2] = "}"
        self.compile(lines)
        rows = self.rows("scan", "tiles.co", "--suggest", "--brief", "--block", THREADS)
        self.assertEqual([len(lines_in(row["locations"])) for row in rows], [2, 2, 2])

    def test_a_padding_does_not_grow_into_an_array_whose_addresses_are_unknown(self):
        tile = [[fill("write", 4, 0, 4096)], [Access("read", 4, 0, "tid%32*128 + k*4", 4)]]
        table = [Access(kind, 4, 4096, "loaded * 4 % 2048", 1) for kind in ("write", "read")]
        later = [[fill("write", 8, 0, 4096)], [fill("read", 16, 0, 4096)]]
        self.build([[tile[0] + table[:1], tile[1] + table[1:], *later]])
        page = self.dsbench("scan", "tiles.co", "--suggest", "--block", THREADS).stdout
        self.assertRegex(page, r"use these bytes in turn(.|\n)*Adds \d+ bytes of LDS")
        self.assertNotIn("only other turns use", page)

    def test_a_buffer_is_apart_only_if_it_is_surely_written_anew(self):
        first = [[fill("write", 4, 0, 4096)], [Access("read", 4, 0, "tid%32*128 + k*4", 4)]]
        reread = [Access("read", 8, 0, "tid%16*256 + (tid/16 + k*8) * 8", 4)]
        cases = (
            (2, fill("write", 8, 0, 4096)),
            (2, fill("write", 8, 0, 4096, unrolled=False)),
            (2, fill("direct", 16, 0, 4096)),
            (1, fill("write", 8, 0, 2048)),
            (1, fill("write", 8, 0, 4096, condition="flag")),
            (1, fill("write", 8, 0, 4096, condition="group == 0")),
            (1, fill("write", 8, 0, 4096, condition="tid < flag")),
            (1, fill("write", 8, 0, 4096, condition="tid < 64")),
            (1, fill("write", 8, 0, 4096, unrolled=False)._replace(steps="(flag & 3) + 1")),
            (1, Access("write", 8, 0, "(k*128 + tid) * 8 + (flag & 1) * 2048", 2)),
        )
        self.build(
            [first + [[write], reread] for _, write in cases]
            + [first[:1] + [first[1] + [cases[0][1]], reread]]
        )
        rows = self.rows("scan", "tiles.co", "--suggest", "--brief", "--block", THREADS)
        self.assertEqual(
            [sum(row["kernel"] == f"tile{number}_" for row in rows) for number in range(11)],
            [regions for regions, _ in cases] + [1],
        )
