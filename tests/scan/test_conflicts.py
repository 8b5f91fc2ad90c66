"""The bank model against what others measured, and the conflicts command around it."""
import json
import random
import re
from collections import Counter

from support import AWKWARD, ROOT, CommandTest, format_csv, only, parse_csv

TILE = "ds_read_b128 @ (lane%16)*(128+pad) + lane/16*16"
HEADER = "target,instruction,banks,groups,evidence,credit\n"


def cycles(row):
    return int(row["llvm_pieces_cycles"] or int(row["base_cycles"]) + int(row["extra_cycles"]))


def ranked_cycles(row):
    return float(row["llvm_pieces_lds_cycles"] or row["lds_cycles"])


class PredictingTest(CommandTest):
    def predict(self, target, *arguments, **options):
        return self.rows("conflicts", "--target", target, *arguments, **options)

    def cost(self, target, *arguments):
        (row,) = self.predict(target, *arguments)
        names = ("verdict", "ways", "base_cycles", "extra_cycles")
        return " ".join(row[name] or "-" for name in names)

    def text(self, target, *arguments, **options):
        return self.dsbench("conflicts", "--target", target, *arguments, **options).stdout


class ConflictsTest(PredictingTest):
    def test_counter_readings(self):
        readings = parse_csv((ROOT / "tests/fixtures/bank-counters.csv").read_text())
        self.assertGreater(len(readings), 36)
        for reading in readings:
            with self.subTest(**reading):
                (row,) = self.predict(
                    reading["target"], "--wave", reading["wave_size"], "--lanes", reading["lanes"],
                    f"{reading['instruction']} @ {reading['address']}")
                if reading["misaligned"] == "yes":
                    self.assertEqual((row["verdict"], row["extra_cycles"]), ("misaligned", ""))
                else:
                    self.assertEqual(row["extra_cycles"], reading["counter"])

    def test_cases_from_public_reports(self):
        """The addresses are reconstructed from each thread on github.com."""
        llama = {72: "1", 80: "2", 96: "4", 64: "8", 68: ""}
        rocm, iree, at = {96: "2", 80: "1"}, {272: "2", 264: "1"}, " @ (lane%16)*row"
        for report, target, wave, access, ways in (
            ("ROCm/rocm-libraries#10891", "gfx1151", 32, "ds_load_b128" + at, rocm),
            ("iree-org/iree#17010", "gfx942", 64, "ds_read_b64" + at + " + lane/16*8", iree),
            ("halo-box/llama.cpp#14", "gfx1151", 64, "ds_load_b64" + at, llama),
            ("ROCm/rocm-libraries#3668", "gfx950", 64, "ds_write_b32 @ lane*row", {128: "32"}),
        ):
            varied = "row=" + ",".join(map(str, ways))
            rows = self.predict(target, "--wave", wave, access, "--vary", varied)
            self.assertEqual({int(row["row"]): row["ways"] for row in rows}, ways, report)

    def test_kinds_of_instruction(self):
        for target, access, expected in (
            ("gfx950", "ds_read_b64 @ lane*8", "clean 1 2 0"),
            ("gfx950", "ds_read_b128 @ lane*128", "conflict 8 4 28"),
            ("gfx950", "ds_read_b96 @ lane*128", "conflict 8 8 56"),
            ("gfx950", "ds_read2_b64 offset1:64 @ lane*8", "clean 1 8 0"),
            ("gfx950", "ds_read_b96_tr_b6 @ lane*16", "clean 1 4 0"),
            ("gfx950", "ds_read_b64_tr_b16 @ lane*16", "conflict 2 2 2"),
            ("gfx950", "ds_pk_add_f16 @ lane*4", "serial - 192 -"),
            ("gfx90a", "ds_add_f64 @ lane*8", "clean 1 8 0"),
            ("gfx90a", "ds_max_f32 @ 0", "conflict 32 2 62"),
            ("gfx90a", "ds_cmpst_rtn_b32 @ lane*8", "conflict 2 4 4"),
            ("gfx90a", "ds_read_u8 @ lane", "clean 1 2 0"),
            ("gfx90a", "ds_read_b96 @ lane*12", "misaligned - 8 -"),
            ("gfx90a", "ds_read_b64 offset:4 @ lane*8 + 4", "clean 1 4 0"),
            ("gfx90a", "ds_read_b32; ds_write_b64 offset:4 @ lane*8", "misaligned - 6 -"),
            ("gfx1100", "ds_load_b32 * 4 @ lane*16", "conflict 4 4 12"),
            ("gfx1100", "ds_load_addtid_b32 @ lane*128", "clean 1 1 0"),
            ("gfx1100", "ds_bpermute_b32 @ lane*4", "unknown - - -"),
            ("gfx1250", "ds_load_b32 @ lane*4", "unknown - - -"),
        ):
            self.assertEqual(self.cost(target, access), expected, f"{target}: {access}")
        self.assertEqual(self.cost("gfx90a", "ds_add_f32 @ 0", "--lanes", 5), "serial - 15 -")

    def test_random_patterns_follow_the_rule_as_it_is_stated(self):
        """Here every dword is counted, where the model looks only at each lane's first."""
        generator = random.Random(1)
        for name, size in (("read_u16", 2), ("write_b96", 12), ("read_b128", 16), ("add_u64", 8)):
            lanes = generator.sample(range(64), 64)
            groups = [lanes[:5], lanes[5:30], lanes[30:31], lanes[31:]]
            listed = "|".join(" ".join(map(str, group)) for group in groups)
            self.write("b.csv", f"{HEADER}gfx900,ds_{name},16,{listed},timing,a test\n")
            pitch = 16 if size == 12 else size
            access = f"ds_{name} @ (lane*lane*k + lane/3) % 97 * {pitch}"
            for row in self.predict("gfx900", access, "--vary", "k=0-40", "--banks", "b.csv"):
                extra = 0
                for group in groups:
                    starts = [(n * n * int(row["k"]) + n // 3) % 97 * pitch for n in group]
                    dwords = [(start + byte) // 4 for start in starts for byte in range(0, size, 4)]
                    counted = dwords if "add" in name else set(dwords)
                    extra += max(Counter(dword % 16 for dword in counted).values()) - 1
                self.assertEqual(int(row["extra_cycles"]), extra, row)

    def test_every_instruction_has_a_layout_except_on_gfx1250(self):
        for target in (row["target"] for row in self.rows("list", "--targets")):
            listed = self.rows("list", "--instructions", "--target", target)
            accesses = [row["instruction"] + "@0" for row in listed if row["class"] != "crosslane"]
            unknown = {row["verdict"] == "unknown" for row in self.predict(target, *accesses)}
            self.assertEqual(unknown, {target.startswith("gfx125")}, target)

    def test_evidence_is_for_that_chip_and_instruction(self):
        for target, name, evidence, words in (
            ("gfx90a", "ds_write_b128", "counter", "omniprobe"),
            ("gfx942:xnack-", "ds_read_b128", "timing", "Found by timing on gfx942"),
            ("gfx942", "ds_write_b128", "stated", "Only stated"),
            ("gfx942", "ds_read_b96", "assumed", "Only assumed"),
            ("gfx906", "ds_read_b128", "timing", "kzwrime/gpu_shm_microbench"),
            ("gfx906", "ds_write_b128", "assumed", "Only assumed"),
            ("gfx900", "ds_read_b32", "assumed", "dsbench banks --sequence ds_read_b32"),
            ("gfx1030", "ds_xor_b32", "assumed", "Only assumed"),
            ("gfx1250", "ds_read_b32", "", "dsbench banks --sequence ds_load_b32"),
        ):
            self.assertEqual(self.predict(target, name + " @ 0")[0]["evidence"], evidence)
            self.assertIn(words, self.text(target, name + " @ 0"))

    def test_one_command_measures_every_missing_layout(self):
        """A second command would overwrite the first one's file."""
        accesses = ("ds_load_b32 @ 0", "ds_store_b64; ds_load_b32 @ 0", "ds_swizzle_b32 @ 0")
        for form in ("text", "csv"):
            result = self.dsbench("conflicts", "--target", "gfx1250", *accesses, "--format", form)
            self.assertEqual(
                re.findall("'dsbench (banks.*?)'", result.stdout + result.stderr),
                ["banks --sequence ds_load_b32 --sequence ds_store_b64 -o banks.csv"],
            )

    def test_a_conflict_is_explained(self):
        text = self.text("gfx942", TILE, "--vary", "pad=0-64:16")
        for words in (
            "predicted, not measured",
            "Best is pad=32, in 2464 bytes of LDS",
            "4 ways, 32 bank cycles against a base of 8. It takes 32 LDS cycles, against 8 if",
            "lanes 0-3 20-23, lanes 0-3 meet in banks 0-3 (addresses 0, 128, 256, 384)",
        ):
            self.assertIn(words, text)
        text = self.text("gfx942", "ds_read_b64 @ lane*68")
        self.assertIn("lane 1's address 68 is no multiple of 8", text)

    def test_the_words_that_meet_are_named_once_each(self):
        text = self.text("gfx942", "ds_read_u16 @ lane/16*128 + lane%2*2")
        self.assertIn("lanes 0-31 meet in bank 0 (addresses 0, 128).", text)

    def test_lds_cycles(self):
        for target, access, expected, words in (
            ("gfx942", "ds_write_b32 @ lane*4", "4", "It takes 4 LDS cycles"),
            ("gfx942", "ds_write_b32 @ lane*8", "4", "The conflict costs nothing"),
            ("gfx942", "ds_write_b32 @ lane*16", "8", "8 LDS cycles, against 4 if clean"),
            ("gfx942", "ds_write_b128 @ lane*16", "13.5", "13.5 LDS cycles"),
            ("gfx942", "ds_read_b32 * 2 @ lane*8 if wave == 0", "8", "against 4 if clean"),
            ("gfx950", "ds_read_b64 @ lane*8 + 2", "64", "64 LDS cycles, against 2 if aligned"),
            ("gfx942", "ds_read_b64 @ lane*8 + 2", "64", "64 LDS cycles (assumed)"),
            ("gfx1201", "ds_bpermute_b32 @ lane*4", "3", "It takes 3 LDS cycles"),
            ("gfx1250", "ds_load_b32 @ lane*4", "", "No layout is known"),
            ("gfx1250", "ds_load_b64 @ lane*4", "", "an amount that the model lacks"),
        ):
            self.assertEqual(self.predict(target, access)[0]["lds_cycles"], expected, access)
            self.assertIn(words, self.text(target, access))
        self.assertNotIn("--suggest", self.text("gfx942", "ds_write_b32 @ lane*8"))

    def test_candidates_are_ranked_by_lds_cycles(self):
        """A free conflict ties, and a misalignment can beat a bad conflict."""
        def order(target, access, varied, *options):
            return [row["n"] for row in self.predict(target, access, "--vary", varied, *options)]

        self.assertEqual(order("gfx942", "ds_write_b32 @ lane*n", "n=16,12,8"), ["8", "12", "16"])
        self.assertEqual(order("gfx942", "ds_read_b32 @ lane*n", "n=16,12,8"), ["12", "8", "16"])
        self.assertEqual(order("gfx942", "ds_read_b32 @ lane*n", "n=128,2", "--lanes", 32),
                         ["2", "128"])
        access = "ds_add_u32 @ lane*n"
        self.assertEqual(order("gfx1201", access, "n=0,2"), ["2", "0"])
        self.write("b.csv", HEADER + "gfx1250,ds_add_u32,32,0-31,timing,a test\n")
        self.assertEqual(order("gfx1250", access, "n=2,0", "--banks", "b.csv"), ["0", "2"])

    def test_accesses_are_ranked_together(self):
        write = "ds_write_b32 @ lane/8*(128+pad) + (lane%8^lane/8&mask)*16"
        varied = ("--vary", "pad=64,0-48:8,0", "--vary", "mask=0,7")
        rows = self.predict("gfx942", TILE, write, *varied)
        self.assertEqual(len(rows), 2 * 8 * 2)
        self.assertEqual(rows[0]["pattern"], f"(lane%16)*(128+pad)+lane/16*16 pad={rows[0]['pad']}")
        keys = [
            (sum(map(ranked_cycles, pair)), max(int(row["lds_bytes"]) for row in pair))
            for pair in zip(rows[::2], rows[1::2])
        ]
        self.assertEqual(keys, sorted(keys))
        self.assertEqual(self.predict("gfx942", TILE, write, *varied, "--brief"), rows[:2])
        data = json.loads(self.text("gfx942", TILE, write, *varied, "--format", "json"))
        split = only(data, label="ds_read_b128", pad=8, mask=0)
        self.assertEqual((split["extra_cycles"], split["base_cycles"]), (None, 8))
        self.assertEqual(split["source"], "predicted")

    def test_check(self):
        for target, access, status in (
            ("gfx942", "ds_read_b32 @ lane*4", 0),
            ("gfx942", "ds_read_b32 @ lane*8", 1),
            ("gfx942", "ds_read_b32 @ lane*4 + 2", 1),
            ("gfx942", "ds_add_f32; ds_read_b32 @ lane*8", 1),
            ("gfx1250", "ds_read_b32 @ lane*4", 2),
        ):
            self.assertIn("predicted", self.text(target, access, "--check", status=status))
        self.text("gfx942", "ds_read_b32 @ lane*k", "--vary", "k=4,8", "--check", status=1)

    def test_refusals(self):
        word = "ds_read_b32 @ "
        for message, *arguments in (
            ("give an access",),
            ("SEQUENCE @ ADDRESS", "ds_read_b32"),
            ("column 20: unknown name 'row'", word + "lane*row"),
            ("with k=0: lane 0, column 19: division by zero", word + "lane/k", "--vary", "k=1,0"),
            ("lane 3: the address -4 is negative", word + "8 - lane*4"),
            ("lane 63: the access at 65536 ends past the 65536 bytes", word + "65284 + lane*4"),
            ("nesting is deeper than the limit", word + "(" * 101 + "0" + ")" * 101),
            ("longer than the limit", word + "0+" * 1000 + "0"),
            ("more candidates than the limit", word + "0", "--vary", "a=0-4294967295"),
            ("more candidates", word + "0", "--vary", "a=0-1000", "--vary", "b=0-999"),
            ("given twice", word + "a", "--vary", "a=0", "--vary", "a=4"),
            ("the lane's number", word + "0", "--vary", "lane=1"),
            ("a column of the output", word + "ways", "--vary", "ways=4"),
            ("'8-4' is not a number", word + "a", "--vary", "a=8-4"),
            ("without a leading 0", word + "a", "--vary", "a=0-010"),
            ("--sum a=4: 'a' is given twice", word + "a", "--vary", "a=0", "--sum", "a=4"),
            ("at most 1024 threads", word + "0", "--block", "65536,65536,1"),
            ("--block", word + "0", "--block", "0"),
            ("with k=9 wave=1: lane 0", word + "wave*k*8000", "--block", 128, "--sum", "k=1,9"),
            ("times steps make 1600000", word + "k", "--block", 1024, "--sum", "k=1-100000"),
            ("times combinations", word + "0", "--sum", "k=0-9999", "--vary", "a=0-9999"),
            ("give each --vary one value", word + "a", "--vary", "a=0,4", "--suggest"),
            ("did you mean ds_read_b64_tr_b16", "ds_read_tr16_b64 @ 0"),
            ("--lanes must be from 1", word + "0", "--lanes", 65),
            ("gfx950", "ds_read_b64_tr_b16 @ 0"),
            ("--wave", word + "0", "--wave", 32),
        ):
            result = self.refused(message, "conflicts", "--target", "gfx942", *arguments)
            self.assertEqual(result.stdout, "")
        self.refused("--target", "conflicts", word + "0")
        self.assertEqual(self.predict("gfx942", word + "65280 + lane*4")[0]["lds_bytes"], "65536")

    def test_a_bank_file_overrides_only_its_own_rows(self):
        row = dict(Credit=AWKWARD, Target="GFX1100", Instruction="ds_load_b32", Banks="16.0")
        row.update(Groups="0-30:2 | 1-31:2", Evidence="Timing")
        self.write("b.csv", "\ufeff" + format_csv([row], delimiter=";", lineterminator="\r\n"))
        accesses = ("ds_read_b32 @ lane*4", "ds_write_b32 @ lane*4", "--banks", "b.csv")
        rows = self.predict("gfx1100", *accesses, "--wave", 64)
        cycles = [(row["base_cycles"], row["extra_cycles"]) for row in rows]
        self.assertEqual(cycles, [("4", "4"), ("2", "0")])
        self.assertNotIn("<i>", self.text("gfx1100", *accesses, "--format", "markdown"))
        other = self.dsbench("conflicts", "--target", "gfx1101", *accesses)
        self.assertIn("b.csv has no row for these instructions on gfx1101", other.stderr)

    def test_a_bank_file_s_numbers_may_have_decimals_if_they_are_whole(self):
        def predict(banks, **options):
            self.write("b.csv", HEADER + f"gfx1100,ds_load_b32,{banks},0-31,timing,a test\n")
            access = ("ds_read_b32 @ lane*4", "--banks", "b.csv", "--format", "csv")
            return self.dsbench("conflicts", "--target", "gfx1100", *access, **options)

        for banks in ("16.000", "1.6e1"):  # no layout has 16,000 banks
            self.assertEqual(predict(banks).stdout, predict("16").stdout)
        for banks in ("16.5", "2", "512", "-16"):
            self.assertIn(f"banks: '{banks}' is not", predict(banks, status=2).stderr)

    def test_signed_and_d16_forms_share_the_plain_form_s_row(self):
        self.write("b.csv", HEADER + "gfx1250,ds_load_i8_d16,64,0-31,timing,a test\n")
        accesses = ("ds_load_u8 @ lane*16", "ds_load_i8; ds_load_i8_d16 offset:1 @ lane*16")
        rows = self.predict("gfx1250", *accesses, "--banks", "b.csv")
        self.assertEqual([row["extra_cycles"] for row in rows], ["1", "2"])

    def test_bad_bank_files(self):
        good = "gfx942,ds_read_b32,32,0-31,timing,me\n"
        command = ("conflicts", "--target", "gfx942", "ds_read_b32 @ 0")
        for message, text in (
            ("this is no bank file", "hello\n"),
            ("there are no rows", HEADER),
            ("line 2: the header has no column", HEADER.replace("credit", "x") + good),
            ("line 2: groups: lane 31 is in no group", HEADER + good.replace("0-31", "0-30")),
            ("line 2: groups: lane 9 is listed twice", HEADER + good.replace("0-31", "0-31|9")),
            ("line 2: banks: '24' is not a power", HEADER + good.replace(",32,", ",24,")),
            ("line 2: evidence: 'guess'", HEADER + good.replace("timing", "guess")),
            ("line 2: target: 'mi999'", HEADER + good.replace("gfx942", "MI999")),
            ("line 2: instruction: 'ds_read_b33'", HEADER + good.replace("b32", "b33")),
            ("line 2: instruction: 'ds_raed*'", HEADER + good.replace("read_b32", "raed*")),
            ("line 3: line 2 gives", HEADER + good + good.replace(",32,", ",64,")),
        ):
            self.write("b.csv", text)
            result = self.dsbench(*command, "--banks", "b.csv", status=2)
            self.assertIn("b.csv: " + message, result.stderr)

    def test_plot(self):
        self.text("gfx942", TILE, "--vary", "pad=0,32", "--plot", "tile.svg")
        image = (self.dir / "tile.svg").read_text()
        self.assertEqual((image.count(">4 ways<"), image.count(">clean<")), (8, 8))
        self.assertIn("not measured", image)
        self.text("gfx1100", "ds_write_b32 @ tid*wave*4", "--block", 96, "--plot", "waves.svg")
        image = (self.dir / "waves.svg").read_text()
        self.assertIn("ds_store_b32 @ tid*wave*4, worst at wave=2", image)
        unknown = ("--target", "gfx1250", "ds_load_b32 @ 0")
        self.refused("nothing to draw", "conflicts", *unknown, "--plot", "none.svg")


class AuthorsTermsTest(PredictingTest):
    def test_waves_steps_and_conditions_are_summed(self):
        """For b32 reads, which go 32 lanes at a time. The last wave is not full."""
        address = "(threadIdx.x*k + threadIdx.y*7 + threadIdx.z*blockDim.y + wave*lane) * 4"
        for target, size in (("gfx942", 64), ("gfx1100", 32)):
            base = extra = top = 0
            for step in (2, 8, 8, 3):
                for wave in range((180 + size - 1) // size):
                    dwords = {
                        tid: tid % 12 * step + tid // 12 % 5 * 7 + tid // 60 * 5
                        + wave * (tid % size)
                        for tid in range(wave * size, min(180, wave * size + size))
                        if tid % 5 and wave != 1
                    }
                    base += size // 32 if dwords else 0
                    top = max([top, *dwords.values()])
                    for group in {tid // 32 for tid in dwords}:
                        served = {dword for tid, dword in dwords.items() if tid // 32 == group}
                        extra += max(Counter(dword % 32 for dword in served).values()) - 1
            (row,) = self.predict(target, f"ds_read_b32 @ {address} if tid % 5 && wave != 1",
                                  "--block", "12,5,3", "--sum", "k=2,8,8,3")
            found = [int(row[name]) for name in ("base_cycles", "extra_cycles", "lds_bytes")]
            self.assertEqual(found, [base, extra, top * 4 + 4])

    def test_known_answers(self):
        """AMDResearch/intellikit counted 992 for each group of this kernel on an MI300X."""
        column = "ds_read_b32 @ (threadIdx.x*32 + threadIdx.y)*4"
        self.assertEqual(self.cost("MI300X", column, "--block", "32,32"), "conflict 32 32 992")
        self.assertEqual(self.cost("gfx942", "ds_read_b32 @ tid*128"), "conflict 32 2 62")
        swizzled = "ds_read_b32 @ swizzle(5, 2, 5, tid*128)"
        self.assertEqual(self.cost("gfx942", swizzled), "clean 1 2 0")
        guarded = "ds_read_b32 @ 128/lane*128 - 128 if lane && lane < 4"
        self.assertEqual(self.cost("gfx942", guarded), "conflict 3 2 2")

    def test_a_varied_name_keeps_its_meaning(self):
        names = ("--vary", "wave=8", "--vary", "swizzle=2", "--vary", "if=1", "--block", 128)
        self.assertEqual(self.cost("gfx942", "ds_read_b32 @ lane*wave*swizzle*if", *names),
                         "conflict 4 4 12")

    def test_the_worst_wave_and_step_are_named(self):
        text = self.text("gfx942", "ds_read_b32 @ lane*(wave==2 ? k : 4)", "--block", 256,
                         "--sum", "k=4,32,8")
        self.assertIn("summed over 4 waves and 3 steps", text)
        self.assertIn("Worst at wave=2 k=32. In the group of lanes 0-31, lanes 0 4 8", text)

    def test_warnings(self):
        for words, access, *options in (
            ("every lane the same address", "ds_read_b32 @ tid*128", "--vary", "tid=0-63"),
            ("leave it out and give --block", "ds_read_b32 @ lane*4+wave*4", "--vary", "wave=0-3"),
            ("'(lane*(32+pad))*4'", "ds_read_b32 @ lane*(32+pad)", "--vary", "pad=0-2", "--brief"),
            ("index of elements", "ds_read_b128 @ lane*4"),
            ("leaves no lane on", "ds_read_b32 @ tid*128 if tid > 64"),
            ("with no --block", "ds_read_b32 @ threadIdx.y*128 + lane*4"),
            ("only repeats", "ds_read_b32 @ lane*4", "--sum", "k=0-3"),
            ("", "ds_read_b128 @ lane*132 + 2"),
            ("", "ds_read_u8 @ lane"),
            ("", "ds_write_b32 @ wave*4 if lane == 0", "--block", 256),
        ):
            said = self.dsbench("conflicts", "--target", "gfx942", access, *options).stderr
            self.assertIn(words, said)
            self.assertEqual(bool(words), bool(said), said)

    def test_a_transposed_read_needs_whole_waves(self):
        read = ("conflicts", "--target", "gfx950", "--block", 128)
        self.refused("needs every lane", *read, "ds_read_b64_tr_b16 @ tid*8 if tid < 96")
        self.dsbench(*read, "ds_read_b64_tr_b16 @ tid*8 if wave == 0")

    def test_run_takes_one_wave(self):
        accesses = ("lane*8 - -4", "tid*8", "threadIdx.x*16", "swizzle(2,2,5,tid*128) if tid < 8")
        sequences = [word for at in accesses for word in ("--sequence", "ds_read_b32 @ " + at)]
        printed = self.dsbench("run", "--simulate", "gfx1030", *sequences, "-o", "a.csv").stdout
        rows = parse_csv((self.dir / "a.csv").read_text())
        swizzled = only(rows, pattern="swizzle(2,2,5,tid*128)", lanes=8)
        self.assertEqual(swizzled["addresses"].split()[:5], ["0", "132", "264", "396", "512"])
        only(rows, pattern="", lanes=8)
        self.write("a.txt", printed)
        self.assertEqual({row["pattern"] for row in self.rows("table", "a.txt")},
                         {"", "lane*8-(-4)", "tid*8", "threadIdx.x*16", swizzled["pattern"]})

    def test_run_refuses_the_rest_by_name(self):
        for message, address, *options in (
            ("'wave' needs a work-group", "lane*4 + wave*256"),
            ("'threadIdx.y' needs a work-group", "threadIdx.y*4"),
            ("'if' and --lanes", "lane*4 if lane < 2", "--lanes", 4),
            ("--block", "tid*4", "--block", 256),
            ("--sum", "lane*k", "--sum", "k=4,8"),
        ):
            self.refused(message, "run", "--simulate", "gfx1030", "--dry-run",
                         "--sequence", "ds_read_b32 @ " + address, *options)

    def test_run_reads_a_listing_and_knows_a_permute_from_an_atomic(self):
        run = ("run", "--simulate", "gfx1030", "--dry-run", "--sequence")
        listing = "f:                 ; @f\n; %bb.0:\n\tds_read_b64 v[0:1], v0\n\ts_endpgm\n"
        self.assertIn("ds_read_b64", self.dsbench(*run, listing).stdout)
        for name, is_atomic in (("ds_bpermute_b32", False), ("ds_add_u32", True)):
            said = self.dsbench(*run, name, "--offset", "0-3").stderr
            self.assertIn("3 misaligned cases left out", said)
            self.assertEqual("atomic" in said, is_atomic, said)


class PiecesTest(PredictingTest):
    def test_a_padding_that_llvm_splits_can_be_best(self):
        """Kaden-Schutt/hipfire saw stalls with 32 on an MI50, and none with 33."""
        arguments = ("ds_read_b128 @ lane*s*4", "--vary", "s=32,33")
        best = self.predict("gfx906", *arguments)[0]
        self.assertEqual((best["s"], best["verdict"], best["llvm_pieces"], cycles(best)),
                         ("33", "misaligned", "ds_read2_b32 * 2", 8))
        text = self.text("gfx906", *arguments, "--brief")
        self.assertIn("Best is s=33", text)
        self.assertIn("alignment must be declared as 4", text)

    def test_the_alignment_holds_for_every_wave_and_step(self):
        access = "ds_read_b128 offset:4 @ lane*136 + 4 + k"
        for steps, pieces in (("0,8", "ds_read2_b64"), ("0,4", "ds_read2_b32 * 2"), ("0,2", "")):
            (row,) = self.predict("gfx942", access, "--sum", "k=" + steps)
            self.assertEqual(row["llvm_pieces"], pieces)
        self.assertEqual(self.predict("gfx942", "ds_add_u64 @ lane*12")[0]["llvm_pieces"], "")

    def test_the_pieces_are_those_of_llc(self):
        cases = [(way, bits, align) for way in ("read", "write") for bits in (64, 96, 128)
                 for align in (4, 8) if align * 8 < bits]
        bodies = {"read": "%r = load {0}, ptr addrspace(3) %p, align {1}\nret {0} %r",
                  "write": "store {0} %v, ptr addrspace(3) %p, align {1}\nret {0} %v"}
        module = "".join(
            f"define {{0}} @f{number}(ptr addrspace(3) %p, {{0}} %v) {{{{\n{bodies[way]}\n}}}}\n"
            .format(f"<{bits // 32} x i32>", align)
            for number, (way, bits, align) in enumerate(cases))
        for target in ("gfx906", "gfx950", "gfx1201"):
            listing = self.execute("llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target,
                                   input=module).stdout
            emitted = ["; ".join(re.findall(r"ds_.*", text)) for text in listing.split("; @f")[1:]]
            wholes = self.predict(target, *(f"ds_{w}_b{b} @ lane*{64 + a}" for w, b, a in cases))
            parts = self.predict(target, *(f"{text} @ lane*{64 + case[2]}"
                                           for text, case in zip(emitted, cases)))
            self.assertEqual([(row["llvm_pieces"], cycles(row)) for row in wholes],
                             [(row["label"], cycles(row)) for row in parts])


class AddressFileTest(CommandTest):
    ADDRESSES = [lane * 128 + lane % 8 * 16 for lane in range(32)]
    RUN = ("run", "--simulate", "gfx1030", "--sequence", "ds_read_b32", "--dry-run", "--addresses")

    def name(self, text):
        """It holds a hash of the addresses."""
        self.write("a.txt", text)
        words = self.dsbench(*self.RUN, "a.txt").stdout.split()
        return only([{"word": word, "named": word.startswith("a-h")} for word in words], named=True)

    def test_pastes_give_the_same_addresses(self):
        numbers, pairs = self.ADDRESSES, list(enumerate(self.ADDRESSES))
        expected = self.name(" ".join(map(str, numbers)))
        for text in (
            str(tuple(numbers)),
            f"array({numbers},\n      dtype=int32)",
            f"tensor({numbers}, device='cuda:0', dtype=torch.int32)",
            "[" + ", ".join(f"np.int64({number})" for number in numbers) + "]",
            "[" + " ".join(f"{number}." for number in numbers) + "]",
            "".join(f"{number:.18e}\n" for number in numbers),
            str([numbers[index : index + 2] for index in range(0, 32, 2)]),
            "".join(f"{lane},{number}\r\n" for lane, number in pairs),
            "address;lane\n" + "".join(f"{number};{lane}\n" for lane, number in reversed(pairs)),
            "".join(f"lane {lane + 1}: {number:#x}\n" for lane, number in pairs),
            "[" + ", ".join(f"({lane}, np.int64({number}))" for lane, number in pairs) + "]",
            str(dict(pairs)),
            "```\n" + "".join(f"{lane + 32}\t{number}\n" for lane, number in pairs) + "```",
        ):
            self.assertEqual(self.name(text), expected, text)

    def test_consecutive_bytes_are_addresses_where_nothing_suggests_lanes(self):
        expected = self.name(str(list(range(32))))
        for header, row in (("", "{0}\n"), ("address\n", "{0}\n"), ("lane,address\n", "{0},{0}\n")):
            self.assertEqual(self.name(header + "".join(map(row.format, range(32)))), expected)

    def test_doubtful_files_are_refused(self):
        rows = [f"{lane},{number}\n" for lane, number in enumerate(self.ADDRESSES)]
        for message, text in (
            ("it has 16 addresses", "".join(rows[:16])),
            ("some lane is missing or repeated", "".join(rows[:31] + rows[:1])),
            ("lane numbers", "lane,address\n" + "".join(f"{lane},\n" for lane in range(32))),
            ("lane numbers", "".join(f"\t{64 - lane}\r\n" for lane in range(64))),
            ("lane numbers", "Lane Address\n" + "".join(f"{lane}\n" for lane in range(32))),
            ("lane numbers", format_csv([dict(enumerate(self.ADDRESSES), lane="address")])),
            ("thousands separator", "".join(f'"{1024 + number:,}"\n' for number in self.ADDRESSES)),
            ("'...' is not an LDS address", "array([0, 4, 8, ..., 120, 124])"),
            ("'1.024' is not an LDS address", "1.024\n" * 32),
        ):
            self.write("a.txt", text)
            self.refused(message, *self.RUN, "a.txt")
