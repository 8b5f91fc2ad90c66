"""--suggest: each fix is applied, and must give what it promised."""
import random

from support import DEVICE_CLANG, ROOT, CommandTest, only

WIDTHS = {"u16": 2, "b32": 4, "b64": 8, "b128": 16}
TARGETS = ("gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201")


def mover(fix):
    """The expression as a function of the offset."""
    return eval("lambda offset: " + fix["expression"].replace("/", "//"))


def total(rows, kernel, cycles):
    return sum(int(row[cycles + "_cycles"] or 0) for row in rows if row["kernel"] == kernel)


PRELUDE = """
template <int Bytes> using Vector = unsigned __attribute__((ext_vector_type(Bytes / 4)));
#define KERNEL(threads) extern "C" __attribute__((global, amdgpu_flat_work_group_size(threads, \\
    threads))) void
"""
TILE_KERNEL = """
KERNEL(128) {name}(Vector<{unit}> *in, Vector<{size}> *out) {{
    __attribute__((shared, aligned(16))) char tile[{bytes}];
    auto at = [&](unsigned offset) {{ return tile + ({expression}); }};
    const unsigned tid = __builtin_amdgcn_workitem_id_x();
    for (unsigned place = tid; place < 32 * {row} / {unit}; place += 128)
        *(Vector<{unit}> *)at(place * {unit}) = in[place];
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
#pragma unroll {unroll}
    for (unsigned step = 0; step < 4; step++)
        out[step * 128 + tid] = *(Vector<{size}> *)at(
            (tid % {down} + step * {down}) % 32 * {row} + (tid / {down} * {size}) % {row});
}}
"""


class WrittenAccessesTest(CommandTest):
    def suggest(self, target, *arguments):
        return self.rows("conflicts", "--target", target, "--suggest", *arguments)

    def page(self, target, *arguments):
        return self.dsbench("conflicts", "--target", target, "--suggest", *arguments).stdout

    def extra(self, target, *arguments):
        """Fails on a misaligned access, which has no count."""
        rows = self.rows("conflicts", "--target", target, *arguments)
        return sum(int(row["extra_cycles"]) for row in rows)

    def cycles(self, target, *arguments):
        rows = self.rows("conflicts", "--target", target, *arguments)
        return sum(float(row["lds_cycles"]) for row in rows)

    def test_fixes_of_random_tiles_keep_their_promises(self):
        generator = random.Random(17)
        kinds = set()
        for _ in range(25):
            target, row = generator.choice(TARGETS), generator.choice((64, 96, 128, 192, 256, 384))
            read, size = generator.choice(list(WIDTHS.items()))
            write, unit = generator.choice(list(WIDTHS.items())[1:])
            start, down = generator.choice((0, 48, 4096)), generator.choice((8, 16, 32))
            accesses = {
                f"ds_write_{write}": f"(tid + k*128) * {unit} % {32 * row}",
                f"ds_read_{read}": f"tid%{down}*{row} + (tid/{down} + k) * {size} % {row}",
            }
            group = ("--block", 128, "--sum", "k=0-3")
            before = [f"{name} @ {start} + {at}" for name, at in accesses.items()]
            fixes = self.suggest(target, *before, *group)
            extra = self.extra(target, *before, *group)
            order = [(float(fix["lds_cycles_after"]), int(fix["bytes_after"])) for fix in fixes]
            self.assertEqual(order, sorted(order))
            self.assertLessEqual(bool(fixes), extra > 0, before)
            for fix in fixes:
                if fix["piece_bytes"]:
                    continue  # test_fix_safety applies those
                kinds.add(fix["fix"])
                self.assertEqual((int(fix["first_byte"]), int(fix["extra_before"])), (start, extra))
                after = [
                    f"{name} @ {start} + ({fix['expression'].replace('offset', f'({at})')})"
                    for name, at in accesses.items()
                ]
                self.assertEqual(self.extra(target, *after, *group), int(fix["extra_after"]), after)
                promised = float(fix["lds_cycles_after"])
                self.assertEqual(self.cycles(target, *after, *group), promised, after)
                self.assertLessEqual(promised, 0.95 * self.cycles(target, *before, *group))
                moved = list(map(mover(fix), range(int(fix["last_byte"]) - start + 1)))
                self.assertEqual(
                    (len(set(moved)), max(moved) + 1),
                    (int(fix["bytes_before"]), int(fix["bytes_after"])),
                )
                widest = max(size, unit)
                self.assertTrue(
                    all(to == moved[at - at % widest] + at % widest for at, to in enumerate(moved)),
                    fix,
                )
        self.assertEqual(kinds, {"swizzle", "pad"})

    def test_no_swizzle_or_padding_of_the_rows_is_better(self):
        """--vary tries them all, one by one."""
        tile = {
            "ds_write_b64": "(tid*8 + k*1024)",
            "ds_read_b64": "(tid%8*256 + tid/8%4*64 + k*8)",
            "ds_read_b32": "(tid%16*128 + tid/16*8)",
        }
        group = ("--block", 128, "--sum", "k=0,1")
        fixes = self.suggest("gfx942", *(f"{name} @ {at}" for name, at in tile.items()), *group)
        for kind, form, *lists in (
            ("swizzle", "swizzle(b, m, b + s, {0})", "b=1-5", "m=3-6", "s=0-6"),
            ("pad", "{0} + ({0} >> r) * p", "r=5-10", "p=8-120:8"),
        ):
            varied = [word for values in lists for word in ("--vary", values)]
            accesses = [f"{name} @ {form.format(at)}" for name, at in tile.items()]
            best = next(fix for fix in fixes if fix["fix"] == kind and not fix["piece_bytes"])
            self.assertEqual(
                float(best["lds_cycles_after"]),
                self.cycles("gfx942", *accesses, *group, *varied, "--brief"),
            )

    def test_cases_from_public_reports(self):
        """test_conflicts names them. The last is misaligned, and was fastest in rows of 72."""
        for target, wave, access, row, pad in (
            ("gfx1151", 32, "ds_load_b128 @ lane%16*96", 96, 16),
            ("gfx942", 64, "ds_read_b64 @ lane%16*272 + lane/16*8", 272, 8),
            ("gfx950", 64, "ds_write_b32 @ lane*128", 128, 4),
            ("gfx1151", 64, "ds_load_b64 @ lane%16*64", 64, 8),
            ("gfx1151", 64, "ds_load_b64 @ lane%16*68", 68, 4),
        ):
            fixes = self.suggest(target, "--wave", wave, access)
            padded = only(fixes, expression=f"offset + offset / {row} * {pad}")
            self.assertEqual(padded["extra_after"], "0")
            self.assertEqual(
                {fix["lds_cycles_after"] for fix in fixes}, {padded["lds_cycles_after"]}
            )

    def test_rows_are_found_when_lanes_also_go_along_them(self):
        for address in ("lane/12*384 + lane%12*4", "lane/16*384 + lane%16*8"):
            text = self.page("gfx942", "ds_read_b32 @ " + address)
            self.assertIn("Pad each row of 384 bytes", text)

    def test_each_region_gets_its_own_fix(self):
        fixes = self.suggest(
            "gfx1100",
            "ds_load_b64 @ lane*64",
            "ds_load_b32 @ 4096 + lane*4",
            "ds_load_b32 @ 8192 + lane*128",
            "ds_store_b32 @ 8192 + lane*4",
            "--brief",
        )
        self.assertEqual(
            [(fix["first_byte"], fix["last_byte"], fix["expression"]) for fix in fixes],
            [
                ("8192", "12163", "offset ^ ((offset >> 5) & 0x7c)"),
                ("0", "1991", "offset ^ ((offset >> 4) & 0x38)"),
            ],
        )

    def test_the_page(self):
        text = self.page(
            "MI300X",
            "--block",
            256,
            "--sum",
            "k=0-7",
            "ds_write_b128 @ tid*16 + k*4096",
            "ds_read_b128 @ tid*128 + k*16",
        )
        for words in (
            "predicted, not measured",
            "Bytes 0 to 32767 (1 write, 1 read): 1792 extra cycles on a base of 512; 2480 LDS",
            "Swizzle<3,4,3> on bytes: saves 1792 LDS cycles (72%) and leaves no conflict.",
            "On 2-byte elements it is Swizzle<3,3,3>",
            "Adds no LDS.",
            "Pad each row of 128 bytes by 16",
            "Adds 4080 bytes of LDS, which lowers the groups that fit on a CU from 2 to 1.",
            "Triton's swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8}>",
        ):
            self.assertIn(words, text)
        self.assertNotIn("Split", text)

    def test_a_swizzle_that_only_other_waves_show_is_found_whole(self):
        store = "ds_write_b64 @ swizzle(3, 3, 5, tid/8*128 + tid%8*16)"
        place = "lane%4*8 + lane/4%4*128 + lane/16%2*32 + lane/32*512"
        load = f"ds_read_b64 @ swizzle(3, 3, 5, {place})"
        text = self.page("gfx950", "--block", 256, store, load)
        self.assertIn("in place of the Swizzle<3,3,5> that it has", text)

    def test_caveats(self):
        for words, target, *accesses in (
            (
                "1 two-address instruction would have to be split",
                "gfx942",
                "ds_read2_b32 offset1:1 @ lane*128",
            ),
            ("No fix helps", "gfx942", "ds_add_u32 @ lane/32*4"),
            ("The conflict costs nothing", "gfx942", "ds_write_b32 @ lane*8"),
            ("aligns them all", "gfx942", "ds_read_b64 @ lane*8 + lane%3"),
            (
                "No fix is known to be safe: ds_load_addtid_b32 at access 2",
                "gfx1100",
                "ds_load_b32 @ lane*8",
                "ds_load_addtid_b32 @ 0",
            ),
            ("1 instruction could not be judged", "gfx1250", "ds_load_b32 @ lane*128"),
            ("Nothing to fix", "gfx942", "ds_read_b32 @ lane*4"),
        ):
            self.assertIn(words, self.page(target, *accesses))

    def test_a_pair_is_split_only_if_its_distance_varies_or_is_too_far(self):
        """Padded, the second pair would be 264 dwords apart; an offset reaches 255."""
        for pair, swizzled, padded in (
            ("ds_read2_b32 offset1:1", "1", "0"),
            ("ds_read2st64_b32 offset1:4", "1", "1"),
            ("ds_read2st64_b32 offset1:16", "0", "1"),
        ):
            fixes = self.suggest("gfx942", pair + " @ lane*128")
            self.assertEqual(
                [(fix["fix"], fix["splits"]) for fix in fixes][:2],
                [("swizzle", swizzled), ("pad", padded)],
            )

    def test_an_access_of_several_instructions_stays_together(self):
        for fix in self.suggest("gfx942", "ds_read_b64 * 2 @ lane*128"):
            move = mover(fix)
            self.assertEqual({move(at + 15) - move(at) for at in range(0, 8192, 128)}, {15})

    def test_a_fix_must_fit_in_the_lds(self):
        (fix,) = self.suggest(
            "gfx942", "--block", 512, "ds_read_b32 @ tid*128 + k", "--sum", "k=0,124"
        )
        self.assertEqual((fix["fix"], fix["bytes_after"]), ("swizzle", "65536"))


class CompiledKernelsTest(CommandTest):
    def scan(self, target, tiles, *options):
        kernels = [TILE_KERNEL.format(name=name, **tile) for name, tile in tiles.items()]
        self.write("tiles.hip", PRELUDE + "".join(kernels))
        self.execute(*DEVICE_CLANG, "-O2", "--offload-arch=" + target, "tiles.hip", "-otiles.co")
        return self.rows("scan", "tiles.co", "--block", 128, *options)

    def test_pasted_fixes_give_the_cycles_that_they_promised(self):
        generator = random.Random(5)
        for target in ("gfx942", "gfx950", "gfx1201"):
            tiles = {}
            for number in range(8):
                row = generator.choice((64, 96, 128, 192, 256, 272, 512))
                tiles[f"tile{number}"] = dict(
                    row=row,
                    bytes=32 * row,
                    expression="offset",
                    unroll=generator.choice((1, 4)),
                    unit=generator.choice((4, 8, 16)),
                    size=generator.choice((4, 8, 16)),
                    down=generator.choice((8, 16, 32)),
                )
            before = self.scan(target, tiles)
            fixes = self.scan(target, tiles, "--suggest")
            self.assertEqual({fix["fix"] for fix in fixes}, {"swizzle", "pad"})
            mended = {
                f"fix{number}": dict(
                    tiles[fix["kernel"]], expression=fix["expression"], bytes=fix["bytes_after"]
                )
                for number, fix in enumerate(fixes)
            }
            after = self.scan(target, mended)
            self.assertEqual({row["exact"] for row in after}, {"yes"})
            for name, fix in zip(mended, fixes):
                saved = total(before, fix["kernel"], "base") - total(after, name, "base")
                excess = total(after, name, "extra") - int(fix["extra_after"])
                # On gfx950, two reads that the compiler no longer pairs have half the base cycles.
                allowed = range(saved + 1) if target == "gfx950" else [0]
                self.assertIn(excess, allowed, (target, mended[name], fix))


class AuthorsFixesTest(CommandTest):
    """The kernels of fixtures/fixes.hip."""

    def compile(self, *flags):
        clang = (*DEVICE_CLANG, "-gline-tables-only")
        source = ROOT / "tests/fixtures/fixes.hip"
        self.execute(*clang, "-O3", "--offload-arch=gfx950", *flags, source, "-ok.co")

    def suggest(self, kernel, *options):
        return self.rows("scan", "k.co", "--suggest", "--kernel", kernel, *options)

    def test_what_other_groups_and_direct_loads_move_stays_whole(self):
        self.compile()
        for kernel, whole in (("border", 16), ("direct", 16)):
            fixes = self.suggest(kernel)
            self.assertEqual({fix["fix"] for fix in fixes}, {"swizzle", "pad"})
            for fix in fixes:
                move = mover(fix)
                size = 1024 if kernel == "direct" and fix["fix"] == "pad" else whole
                for at in range(0, int(fix["bytes_before"]), 4):
                    self.assertEqual(move(at), move(at - at % size) + at % size, fix)
                self.assertEqual(fix["direct_loads"] != "0", kernel == "direct")

    def test_a_region_lies_in_its_own_array(self):
        self.compile()
        regions = {(fix["first_byte"], fix["last_byte"]) for fix in self.suggest("some_rows")}
        self.assertEqual(regions, {("0", "8191")})

    def test_the_fix_is_the_one_that_a_person_finds(self):
        for kernel, options, expression, change in (
            ("stencil", (), "offset + offset / 168 * 120", "-DPITCH=72"),
            ("tree", (), "offset + offset / 128 * 4", "-DAT(i)=((i) + (i) / 32)"),
            ("tree", ("--arg", "1=512"), "offset + offset / 128 * 4", "-DAT(i)=((i) + (i) / 32)"),
        ):
            self.compile()
            best = self.suggest(kernel, *options)[0]
            self.assertEqual(best["expression"], expression)
            self.assertEqual(best["groups_after"] < best["groups_before"], kernel == "stencil")
            self.compile(change)
            self.dsbench("scan", "k.co", "--kernel", kernel, "--arg", "1=512", "--check")
