"""The whole instruction set, and pasted listings, through real kernels on the simulator."""
from support import CommandTest, only, parse_csv

OBJDUMP = (
    "\tds_read2_b32 v[2:3], v0 offset0:2 offset1:3     // 000000000020: D8DC0302 02000000\n"
    "\tds_read2_b32 v[0:1], v0 offset1:1               // 000000000028: D8DC0100 00000000\n"
)


def placed(name, index):
    """The instruction with offsets that put it in a 2 KB block of its own, if they reach."""
    if "st64" in name or "stride64" in name:
        first = index * (4 if name.endswith("b64") else 8)
        return f"{name} offset0:{first} offset1:{first + 2}"
    if "2_" in name or "2addr" in name:
        return f"{name} offset1:64"
    return f"{name} offset:{index * 2048}"


class InstructionTest(CommandTest):
    def test_a_target_lists_its_instructions_in_its_own_spelling(self):
        old = self.rows("list", "--instructions", "--target", "gfx90a:xnack-")
        new = self.rows("list", "--instructions", "--target", "gfx1201")
        self.assertEqual(only(old, instruction="ds_cmpst_rtn_b32")["class"], "atomic")
        self.assertEqual(only(new, instruction="ds_cmpstore_rtn_b32")["class"], "atomic")
        self.assertEqual({row["class"] for row in new}, {"read", "write", "atomic", "crosslane"})
        self.refused("go together", "list", "--instructions")
        self.refused("'gfx803' is not one of", "list", "--instructions", "--target", "gfx803")

    def test_every_instruction_assembles_passes_inspection_and_verifies(self):
        """Several share a kernel, each on bytes of its own, which is much quicker to compile."""
        for target in ("gfx950", "gfx1030", "gfx1100", "gfx1250"):
            listed = self.rows("list", "--instructions", "--target", target)
            names = [row["instruction"] for row in listed]
            lines = [
                "; ".join(placed(name, index) for index, name in enumerate(names[first::16]))
                for first in range(16)
            ]
            path = self.write("all.txt", "\n".join(lines))
            result = self.dsbench(
                "verify", "--simulate", target, "--sequences", path, "--offset", "0"
            )
            self.assertIn("16 of 16 cases", result.stdout)

    def test_a_mixed_sequence_runs_in_the_order_written(self):
        text = (
            "ds_write_b64 offset:8; ds_add_rtn_u32 offset:8; ds_read_i8_d16_hi offset:9; "
            'ds_write_addtid_b32; ds_swizzle_b32 offset:swizzle(BITMASK_PERM,"01pip"); '
            "ds_cmpst_b64; ds_permute_b32 offset:4"
        )
        for target, *more in (["gfx900"], ["gfx1100", "--wave", "64", "--lanes", "40"]):
            row = only(self.simulate(target, "--sequence", text, "--offset", "0", *more))
            self.assertEqual(
                (row["sequence"], row["direction"], row["status"]), (text, "mixed", "ok")
            )

    def test_the_simulator_takes_its_conflicts_from_the_bank_layouts(self):
        def cycles(sequence, *more, sim=None):
            rows = self.simulate("gfx900", "--sequence", sequence, "--align", "4", *more, sim=sim)
            return round(float(only(rows)["cycles_per_access"]), 1)

        self.write(
            "few.csv",
            "target,instruction,banks,groups,evidence,credit\ngfx900,ds_read_b32,8,0-31,timing,\n",
        )
        self.assertEqual(cycles("ds_read_b32"), 2)
        self.assertEqual(cycles("ds_read_b32", sim="banks=few.csv"), 8)
        self.assertEqual(cycles("ds_read_b32", sim="floor=5"), 5)
        self.assertEqual(cycles("ds_add_u32", "--pattern", "shared"), 64)
        self.assertEqual(cycles("ds_add_f32", "--lanes", "10"), 30)

    def test_what_is_left_out_is_refused_with_the_reason(self):
        for text, message in (
            ("ds_gws_barrier v0 gds", "leaves out ds_gws_barrier: it synchronises"),
            ("ds_add_u32 v0, v1 gds", "leaves out the GDS"),
            ("ds_bvh_stack_rtn_b32", "ray-tracing"),
            ("ds_pk_add_f16", "gfx900 has no ds_pk_add_f16; it is on gfx942, gfx950"),
        ):
            self.refused(message, "verify", "--simulate", "gfx900", "--sequence", text)

    def pasted(self, *arguments):
        result = self.dsbench(
            "run", "--simulate", "gfx900", "-o", "-", "--offset", "0", *arguments
        )
        return [row["sequence"] for row in parse_csv(result.stdout)], result.stderr

    def test_a_listing_is_one_sequence_but_a_file_has_one_on_each_line(self):
        sequences, notes = self.pasted("--sequence", OBJDUMP)
        self.assertEqual(sequences, ["ds_read2_b32 offset1:1; ds_read2_b32 offset0:2 offset1:3"])
        self.assertNotIn("skipped", notes)
        sequences, notes = self.pasted("--sequences", self.write("listing.s", OBJDUMP))
        self.assertEqual(len(sequences), 2)
        self.assertIn("to time a listing as one", notes)

    def test_a_sequence_that_is_not_timed_as_written_says_so(self):
        for text, taken in (
            ("ds_read_i8", "ds_read_u8"),
            ("ds_write_b16_d16_hi", "ds_write_b16"),
            ("ds_read_b32 offset:4; ds_read_b32", "ds_read_b32 * 2"),
        ):
            self.assertIn(f"'{text}' is taken as '{taken}':", self.pasted("--sequence", text)[1])
        listed = self.write("list.txt", "ds_read_b64\nds_read_i16\nds_read_i8\n")
        notes = self.pasted("--sequences", listed)[1]
        self.assertIn("'ds_read_i16' is taken as 'ds_read_u16', and others likewise", notes)
        for text in ("ds_load_b32", "ds_read2_b32 * 2", "ds_add_u32 offset:4; ds_add_u32"):
            self.assertNotIn("address order", self.pasted("--sequence", text)[1])

    def test_what_a_paste_loses_is_said(self):
        text = (
            "\tds_read_b64 v[0:1], v4 ; 8-byte Folded Reload\r\n"
            "\ts_waitcnt lgkmcnt(0)\r\n"
            ";\tds_read_b64 v[2:3], v4 offset:16\r\n"
            "\tds_read_b64 v[2:3], v5 offset:010\r\n"
        )
        sequences, notes = self.pasted("--sequence", text)
        self.assertEqual(sequences, ["ds_read_b64; ds_read_b64 offset:8"])
        for note in ("skipped s_waitcnt", "skipped 1 commented-out", "timed from one base"):
            self.assertIn(note, notes)
