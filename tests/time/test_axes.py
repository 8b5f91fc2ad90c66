"""Each axis has a known answer, and reaches the CSV, the tables, the plots and compare."""
import json

from support import CommandTest, format_csv, only

WORD = ("--sequence", "ds_read_b32")


def cycles(rows, column):
    return {row[column]: round(float(row["cycles_per_access"]), 2) for row in rows}


class AxesTest(CommandTest):
    def check_outputs(self, rows, words, axis):
        path = self.write("run.csv", format_csv(rows))
        for layout in ("commit", "markdown"):
            text = self.dsbench("table", path, "--format", layout).stdout
            self.assertIn(words, text)
            differences = self.rows("compare", path, "-", input=text)
            self.assertEqual(len(differences), len(rows))
            self.assertLessEqual({row["verdict"] for row in differences}, {"same", "cannot-tell"})
        self.assertIn(f"by-{axis}.svg", self.dsbench("plot", path, "-o", "plots").stdout)

    def test_an_address_with_three_decimals_may_be_thousands(self):
        run = "run --simulate gfx1030 --sequence ds_read_b32 --addresses a.txt --dry-run".split()
        for word, status in (("4.0", 0), ("4.000", 2), ("2000.000", 2)):
            self.write("a.txt", f"{word}\n" * 32)
            self.assertEqual(word in self.dsbench(*run, status=status).stderr, status == 2)

    def test_all_widths(self):
        rows = self.simulate("gfx1030", "--bits", "32,64,96,128")
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        for row in self.rows("table"):
            only(rows, label=row["label"], align=row["align"], offset=row["offset"])
        for label in ("ds_read2_b32 + ds_read_b32", "ds_write_b64 + ds_write_b32"):
            only(rows, label=label, align=8, offset=8, stride=0)

    def test_your_own_sequences(self):
        self.write("mine.txt", "\ufeff# mine\r\nds_store_2addr_stride64_b32 offset1:1\r\n\r\n")
        rows = self.simulate(
            "gfx900",
            "--offset",
            "0",
            "--sequences",
            "mine.txt",
            "--sequence",
            "ds_load_b64 v[0:1], v4; ds_load_b32 v2, v4 offset:12",
        )
        self.assertEqual(
            cycles(rows, "label"),
            {"ds_read_b64; ds_read_b32 offset:12": 8, "ds_write2st64_b32 offset1:1": 6},
        )
        self.check_outputs(rows, "ds_write2st64_b32 offset1:1", "alignment")
        self.write("bad.txt", "ds_read_b32\nds_read_b32; ds_nope\n")
        self.refused("bad.txt: line 2: column 14", "verify", "--sequences", "bad.txt")

    def test_alignment_is_that_of_the_first_byte(self):
        rows = self.simulate("gfx900", "--sequence", "ds_read_b64 offset:2")
        self.assertEqual(cycles(rows, "align"), {"8": 4, "1": 64, "2": 64, "4": 64})
        self.assertEqual(only(rows, align=2)["offset"], "0")
        self.check_outputs(rows, "ds_read_b64 offset:2", "alignment")

    def test_a_sequence_that_the_filters_leave_out_is_named(self):
        options = ("--sequence", "ds_read_b64", "--align", "8", "--dry-run")
        result = self.dsbench("run", "--simulate", "gfx900", *WORD, *options)
        self.assertIn("no case for ds_read_b32", result.stderr)

    def test_the_largest_sequences_build_for_each_family(self):
        for target in ("gfx900", "gfx90a", "gfx1030", "gfx1201"):
            self.dsbench(
                "verify",
                "--simulate",
                target,
                "--align",
                "1",
                "--sequence",
                "ds_read_b128 * 12",
                "--sequence",
                "ds_write_b8 * 32",
                "--sequence",
                "ds_write_b32 + ds_write_b96 + ds_write2_b64",
            )

    def test_rivals_are_added_on_request(self):
        listed = self.dsbench(
            "run", "--simulate", "gfx900", "--dry-run", *WORD, "--rivals", "--align", "4"
        ).stdout
        self.assertRegex(listed, r"ds_read_u8 \* 4 +aligned by  4\n\n3 cases")

    def test_every_byte_offset(self):
        rows = self.simulate("gfx900", "--sequence", "ds_read_b64", "--offset", "0-15")
        self.assertEqual([int(row["align"]) for row in rows], [8, 1, 2, 1, 4, 1, 2, 1] * 2)
        self.assertEqual(list(cycles(rows, "offset").values()), ([4] + [64] * 7) * 2)
        self.check_outputs(rows, "offset 3", "offset")

    def test_bank_conflicts(self):
        rows = self.simulate("gfx900", *WORD, "--stride", "0,2,8,128-132:4")
        slowdowns = {row["stride"]: round(float(row["slowdown"]), 2) for row in rows}
        self.assertEqual(slowdowns, {"4": 1, "0": 1, "2": 32, "8": 2, "128": 32, "132": 1})
        self.assertEqual(only(rows, stride=2)["align"], "2")
        self.check_outputs(rows, "stride 128", "stride")
        self.assertIn("32.00x dense", self.dsbench("table", "run.csv").stdout)

    def test_lanes_that_overlap_verify_and_still_catch_faults(self):
        command = ("verify", "--simulate", "gfx1030", "--stride", "0-5", "--direction", "write")
        self.dsbench(*command)
        self.dsbench(*command, sim="drop-low-bits", status=1)

    def test_a_pattern_may_fill_the_lds_and_no_more(self):
        command = ("run", "--simulate", "gfx900", *WORD, "--stride", "1040", "--offset")
        self.dsbench(*command, "12")
        self.refused("does not fit in the LDS", *command, "13")

    def test_addresses_from_a_file(self):
        self.write("column.txt", "\n".join(str(256 * lane) for lane in range(32)))
        self.write("swizzle.txt", ", ".join(hex(256 * lane ^ 4 * lane) for lane in range(32)))
        rows = self.simulate(
            "gfx1030", *WORD, "--addresses", "column.txt", "--addresses", "swizzle.txt"
        )
        self.assertEqual([round(float(row["slowdown"]), 2) for row in rows], [1, 32, 1])
        self.assertTrue(rows[2]["addresses"].startswith("0 260 520 "))
        self.check_outputs(rows, "pattern swizzle-h", "pattern")
        self.refused(
            "a wave has 64 lanes", "run", "--simulate", "gfx900", "--addresses", "column.txt"
        )
        self.write("bad.txt", "0\n4\n8.5\n")
        self.refused("bad.txt: line 3: '8.5'", "run", "--addresses", "bad.txt")

    def test_occupancy(self):
        rows = self.simulate("gfx900", "--sequence", "ds_read_b128", "--waves", "1,2,4,32")
        self.assertEqual(cycles(rows, "waves"), {"1": 16.45, "2": 16, "4": 8, "32": 8})
        self.assertEqual({row["clock_source"] for row in rows}, {"counter"})
        self.check_outputs(rows, "32 waves", "waves")
        self.refused("at most 32 waves", "run", "--simulate", "gfx900", "--waves", "36")

    def test_odd_waves_on_a_wgp_run_alone_and_say_so(self):
        rows = self.simulate("gfx1030", *WORD, "--waves", "3,4")
        self.assertEqual(
            [(row["groups"], row["lds_bytes"], row["flags"]) for row in rows],
            [("1", "65536", "one-sided few-waves"), ("16", "65536", "few-waves")],
        )

    def test_few_waves_and_a_wgps_peak_are_each_explained_once(self):
        result = self.dsbench("run", "--simulate", "gfx1201", *WORD, "--waves", "2,32", "--cycles")
        for words in ("1.57 cycles for a true 1.00", "only half of a WGP's peak"):
            self.assertEqual((result.stdout + result.stderr).count(words), 1)

    def test_latency(self):
        rows = self.simulate("gfx900", "--sequence", "ds_read_b64", "--latency", "--align", "4,8")
        self.assertEqual(cycles(rows, "align"), {"8": 48 + 4 + 1, "4": 48 + 64 + 1})
        self.assertEqual(
            {(row["groups"], row["group_size"], row["peak_share"]) for row in rows},
            {("1", "64", "")},
        )
        self.check_outputs(rows, "latency", "alignment")

    def test_wave_size_and_mode(self):
        for wave, mode, expected, peak in (
            (32, "wgp", 4, 128),
            (64, "wgp", 8, 128),
            (32, "cu", 4, 128),
            (64, "cu", 8, 128),
        ):
            (row,) = self.simulate(
                "gfx1030",
                "--sequence",
                "ds_read_b128",
                "--align",
                "16",
                "--wave",
                wave,
                "--mode",
                mode,
            )
            self.assertEqual(
                (row["wave_size"], row["mode"], row["bytes_per_clock"]),
                (str(wave), mode, str(peak)),
            )
            self.assertAlmostEqual(float(row["cycles_per_access"]), expected, delta=0.001)
        self.refused("needs RDNA", "run", "--simulate", "gfx900", "--wave", "32")

    def test_rows_that_differ_on_an_axis_never_share_a_cell(self):
        rows = self.simulate(
            "gfx900",
            "--bits",
            "32",
            "--direction",
            "read",
            "--stride",
            "8",
            "--offset",
            "0,4",
            "--waves",
            "4,8",
        )
        verdicts = self.rows("ranks", "--allow-simulated", self.write_rows("run.csv", rows))
        self.assertEqual(len(verdicts), 8)

    def test_cycles_come_from_the_counter_where_there_is_one(self):
        for target, sim, source in (
            ("gfx1201", None, "counter"),
            ("gfx1100", None, "counter"),
            ("gfx900", "counter=0.05", "nominal"),
        ):
            result = self.dsbench(
                "run",
                "--simulate",
                target,
                *WORD,
                "--align",
                "4",
                "--cycles",
                "-o",
                "run.csv",
                sim=sim,
            )
            self.assertEqual(self.rows("table", "run.csv")[0]["clock_source"], source)
            self.assertEqual("nominal clock" in result.stdout, source == "nominal")
            self.assertEqual("nominal clock" in result.stderr, source == "nominal")
            self.assertIn("100% of peak" if target == "gfx900" else "50% of peak", result.stdout)

    def test_a_result_above_the_peak_is_flagged(self):
        rows = self.simulate("gfx900", *WORD, sim="cost=0.5")
        self.assertEqual([row["flags"] for row in rows], ["above-peak", "", ""])
        rows = self.simulate("gfx900", *WORD, "--align", "4", sim="cost=0.5,counter=0")
        self.assertEqual([row["flags"] for row in rows], ["above-peak event-timed"])

    def test_a_dry_run_launches_nothing_and_predicts_the_duration(self):
        listed = self.dsbench("run", "--simulate", "gfx900", "--dry-run", sim="log=calls").stdout
        self.assertEqual(listed.count("aligned by"), 30)
        self.assertNotIn("Launch", (self.dir / "calls").read_text())
        self.simulate("gfx900", sim="log=calls")
        spent = float((self.dir / "calls").read_text().split()[-1])
        self.assertAlmostEqual(float(listed.split("duration: ")[1].split()[0]), spent, delta=0.06)

    def planned(self, *options, target="gfx900"):
        listed = self.dsbench("run", "--simulate", target, "--dry-run", *options).stdout
        return [" ".join(line.split()) for line in listed.splitlines()[:-1] if line]

    def test_only_a_run_of_the_published_tables_defaults_to_shared(self):
        for options, pattern in (
            ((), "shared"),
            (("--bits", "64", "--align", "4", "--direction", "read"), "shared"),
            (WORD, "dense"),
            (("--offset", "4"), "dense"),
            (("--waves", "4"), "dense"),
            (("--latency",), "dense"),
            (("--pattern", "dense"), "dense"),
            ((*WORD, "--pattern", "shared"), "shared"),
        ):
            self.assertIn(f"{pattern} pattern", self.planned(*options)[-1], options)

    def test_rivals_get_the_same_addresses(self):
        gapped = ("--sequence", "ds_read_b32; ds_read_b32 offset:8", "--rivals", "--align", "4")
        rows = self.simulate("gfx900", *gapped)
        self.assertEqual({(row["stride"], row["offset"]) for row in rows}, {("8", "4")})
        shifted = ("--sequence", "ds_read_b32 offset:2", "--rivals", "--stride", "8")
        self.assertEqual({row["align"] for row in self.simulate("gfx900", *shifted)}, {"2"})
        alone = ("--sequence", "ds_add_u32", "--rivals", "--dry-run")
        self.assertIn("no built-in rival", self.dsbench("run", *alone).stderr)

    def test_a_misaligned_atomic_is_refused_or_left_out_of_a_sweep(self):
        atomic = ("--sequence", "ds_add_u64")
        for options in (("--align", "4"), ("--offset", "1-7"), ("--stride", "12")):
            self.refused("misaligned atomic", "verify", *atomic, *options)
        self.assertEqual(self.planned(*atomic)[:-1], ["ds_add_u64 aligned by 8"])
        self.assertEqual(len(self.planned(*atomic, "--offset", "0-16")[:-1]), 3)
        result = self.dsbench("verify", "--simulate", "gfx900", *atomic, "--stride", "8-16:4")
        self.assertIn("1 misaligned case left out", result.stderr)

    def test_a_cost_grows_with_the_active_lanes(self):
        rows = self.simulate("gfx90a", "--sequence", "ds_add_f32", "--lanes", "1,8,64")
        self.assertEqual(cycles(rows, "lanes"), {"1": 4, "8": 24, "": 192})
        self.check_outputs(rows, "8 lanes", "lanes")
        self.refused("has 32 lanes", "run", "--simulate", "gfx1030", "--lanes", "33")

    def test_an_instruction_that_the_target_lacks_is_refused(self):
        self.refused("gfx950", "run", "--simulate", "gfx900", "--sequence", "ds_read_b64_tr_b8")

    def test_the_instruction_table_has_each_instruction_at_full_rate_and_waiting(self):
        listed = self.rows("list", "--instructions", "--target", "gfx900")
        atomics = sum(row["class"] == "atomic" for row in listed)
        self.assertEqual(len(self.planned("--instructions", "all")[:-1]), 2 * len(listed) + atomics)
        rows = self.simulate("gfx900", "--instructions", "crosslane")
        self.assertEqual([row["metric"] for row in rows], ["throughput", "latency"] * 3)
        predicted = self.rows("run", "--predict", "gfx900", "--instructions", "crosslane")
        self.assertEqual(cycles(rows[:4], "metric"), cycles(predicted[:4], "metric"))
        self.refused("do not go together", "run", "--instructions", "all", "--align", "4")

    def test_an_access_is_timed_beside_its_prediction(self):
        access = "ds_read_b128 @ (lane%16)*(128+pad) + lane/16*16"
        rows = self.simulate("gfx1030", "--sequence", access, "--vary", "pad=0-32:16", "--rivals")
        predicted = self.rows("conflicts", "--target", "gfx1030", access, "--vary", "pad=0-32:16")
        for guess in predicted:
            row = only(rows, label="ds_read_b128", pattern=guess["pattern"])
            rival = only(rows, label="ds_read_b64 * 2", pattern=guess["pattern"])
            self.assertEqual(row["addresses"], rival["addresses"])
            self.assertEqual(row["predicted_verdict"], guess["verdict"])
            base, extra = int(guess["base_cycles"]), int(guess["extra_cycles"])
            self.assertAlmostEqual(float(row["slowdown"]), (base + extra) / base, delta=0.001)
        self.assertEqual({guess["verdict"] for guess in predicted}, {"clean", "conflict"})
        self.check_outputs(rows, "predicted", "pattern")
        self.refused("needs an address", "run", *WORD, "--vary", "pad=0-4")
        self.refused("misaligned", "run", "--simulate", "gfx900", "--sequence", "ds_or_b32 @ lane")

    def test_json_has_the_names_and_rows_of_the_csv(self):
        for command in (
            ("list",),
            ("list", "--targets"),
            ("list", "--rank-table"),
            ("list", "--instructions", "--target", "gfx950"),
            ("devices", "--simulate", "gfx900"),
            ("run", "--simulate", "gfx900", *WORD, "-o", "-"),
        ):
            objects = json.loads(self.dsbench(*command, "--format", "json").stdout)
            self.assertEqual([list(item) for item in objects], list(map(list, self.rows(*command))))
