"""The measuring method, against the simulator's known costs."""
import os
import pty
import re

from support import DSBENCH, CommandTest, bare_table, only, parse_csv

ONE_CASE = ("--sequence", "ds_read_b64", "--align", "8")


def element_bytes(row):
    return {"b128": 16, "2_b64": 8, "2_b32 * 2": 4}[re.sub("^ds_(read|write)_?", "", row["label"])]


def known_cycles(row):
    """By the law in docs/costs.md, for 128 bits in each of gfx900's 64 lanes."""
    element, writes = element_bytes(row), row["direction"] == "write"
    if int(row["align"]) < element:
        splits_dwords = writes and element == 16 and int(row["align"]) < 4
        return 64 * 16 // element * (2 if splits_dwords else 1)
    banks = 8 * (16 // element if row["stride"] == "16" else 1)
    return max(banks, (12 if element == 4 else 10) if writes else 8)


class RunTest(CommandTest):
    def calls(self):
        lines = (self.dir / "calls").read_text().splitlines()
        return [(line.split()[0], float(line.split()[1])) for line in lines]

    def assert_ratios_within_one_percent(self, rows):
        for row in rows:
            ratio = float(row["seconds"]) / float(rows[0]["seconds"])
            self.assertAlmostEqual(
                ratio / (known_cycles(row) / known_cycles(rows[0])), 1, delta=0.01
            )

    def test_the_default_is_the_commits_30_rows_in_its_layout(self):
        printed = self.dsbench("run", "--simulate", "gfx1030", "-o", "out.csv").stdout
        shape = re.compile(r"^(ds_.*:) +\d+\.\d sec", re.M)
        self.assertEqual(shape.findall(printed), shape.findall(bare_table("d123634.txt"))[:30])
        self.assertEqual(printed.count("(simulated)"), 30)
        self.assertEqual(self.dsbench("table", "out.csv").stdout, printed)

    def test_a_quiet_device_gives_exact_costs_within_half_a_second(self):
        rows = self.simulate("gfx900", "--pattern", "both", sim="log=calls,launch-us=50")
        self.assertEqual([row["stride"] for row in rows], (["0"] * 15 + ["16"] * 15) * 2)
        for row in rows:
            self.assertAlmostEqual(float(row["seconds"]), known_cycles(row), delta=0.001)
            self.assertAlmostEqual(float(row["cycles_per_access"]), known_cycles(row), delta=0.001)
            self.assertEqual((row["status"], row["samples"], row["flags"]), ("ok", "9", ""))
        self.assertLess(self.calls()[-1][1], 0.5)
        dense = only(rows, label="ds_read_b128", align=16, stride=16)
        self.assertAlmostEqual(float(dense["gb_per_s"]), 16 * 128 * 2, delta=1)
        self.assertAlmostEqual(float(dense["ns_per_access"]), 4, delta=0.001)
        self.assertEqual((dense["bytes_per_clock"], dense["peak_share"]), ("128", "1"))

    def test_ratios_survive_noise_drift_and_launch_cost(self):
        rows = self.simulate(
            "gfx900",
            "--direction",
            "read",
            "--seed",
            "1",
            sim="noise=0.02,drift=0.02,launch-us=200",
        )
        self.assert_ratios_within_one_percent(rows)

    def test_drift_is_flagged_and_leaves_ratios_alone(self):
        result = self.dsbench(
            "run",
            "--simulate",
            "gfx900",
            "-o",
            "-",
            "--direction",
            "read",
            "--seed",
            "1",
            "--budget",
            "2",
            sim="drift=5",
        )
        rows = parse_csv(result.stdout)
        self.assertIn("the clock sagged", result.stderr)
        self.assertEqual({row["flags"] for row in rows}, {"drift clock-sag"})
        self.assert_ratios_within_one_percent(rows)

    def test_a_spent_budget_marks_rows_noisy(self):
        (row,) = self.simulate("gfx900", *ONE_CASE, "--budget", "0.1", sim="noise=0.2")
        self.assertEqual(row["status"], "noisy")
        self.assertLess(float(row["seconds_low"]), float(row["seconds"]) * 0.995)

    def test_the_units_that_run_at_once_are_counted_from_one_upward(self):
        for target, sim, units, cycles in (
            ("gfx900", "absent-units=1", "15", 4),
            ("gfx900", "absent-units=10,pause-hz=240,slow-clock=0.3,dwell-ms=1", "6", 4),
            ("gfx900", "absent-units=15", "1", 4),
            ("gfx1100", "absent-units=3", "5", 2),
            ("gfx1100", "absent-units=7", "1", 2),
        ):
            result = self.dsbench("run", "--simulate", target, *ONE_CASE, "-o", "-", sim=sim)
            (row,) = parse_csv(result.stdout)
            self.assertIn(f"only {units} of the", result.stderr)
            self.assertEqual(row["units"], units)
            self.assertAlmostEqual(float(row["seconds"]), cycles, delta=0.02)

    def test_a_very_slow_device_keeps_to_the_budget_and_gets_no_verdict(self):
        run = ("run", "--simulate", "gfx900")
        self.refused("far longer", *run, "--budget", "1", sim="cost=100,log=calls", status=3)
        self.assertLess(self.calls()[-1][1], 1.2)
        rows = self.simulate("gfx900", "--budget", "0.3", sim="cost=1000", status=3)
        self.assertEqual([row["status"] for row in rows], ["partial"] * 30)
        self.assertIn("", [row["seconds"] for row in rows])
        rows = self.simulate("gfx900", "--align", "16", sim="cost=20", status=3)
        self.assertEqual({f"{row['status']} {row['flags']}" for row in rows}, {"noisy implausible"})
        verdicts = self.rows("ranks", "--allow-simulated", self.write_rows("slow.csv", rows))
        self.assertEqual({row["verdict"] for row in verdicts}, {"unmeasured"})

    def test_a_run_with_no_usable_time_ends_early_and_names_the_cause(self):
        for sim, cause in (
            ("pause-hz=2000,pause-ms=0.45", "pauses fall into every launch"),
            ("cost=100", "far longer than any LDS"),
            ("zero-event=1", "event times are all 0"),
        ):
            with self.subTest(sim):
                run = ("run", "--simulate", "gfx900", "--align", "1")
                result = self.refused(cause, *run, sim=sim + ",log=calls", status=3)
                self.assertNotIn("--budget", result.stderr)
                self.assertLess(self.calls()[-1][1], 5)

    def test_prebuilt_code_is_inspected_when_it_is_loaded(self):
        compiler = self.script(
            "compiler",
            """sed -i 's/".rept " #repeats/".rept 2*" #repeats/' kernels.hip && """
            f'clang-22 "$@" && cp kernels.co "{self.dir}/gfx900.co"',
        )
        command = ("run", "--simulate", "gfx900", *ONE_CASE)
        kernels = {"DSBENCH_KERNELS": "."}
        self.dsbench(*command, env={**kernels, "HIPCC": str(compiler)}, status=3)
        self.refused("cannot use ./gfx900.co", *command, env=kernels, status=3)

    def test_a_missing_disassembler_is_not_blamed_on_the_code(self):
        absent = {"DSBENCH_OBJDUMP": "absent-objdump"}
        result = self.refused("install", "run", "--simulate", "gfx900", env=absent, status=3)
        self.assertNotIn("delete", result.stderr)

    def test_the_seed_fixes_the_order_of_the_rounds(self):
        def last_rounds(seed):
            """The order of the six kernels in each of the last five rounds."""
            rows = self.simulate("gfx900", "--align", "4", "--seed", seed, sim="log=calls")
            self.assertEqual(rows[0]["seed"], seed)
            calls = (self.dir / "calls").read_text().splitlines()
            samples = [call.split()[2] for call in calls if "Launch" in call][-120::4]
            return [tuple(samples[first : first + 6]) for first in range(0, 30, 6)]

        rounds = last_rounds("5")
        self.assertEqual([len(set(order)) for order in rounds], [6] * 5)
        self.assertEqual(len(set(rounds)), 5)
        self.assertEqual(rounds, last_rounds("5"))
        self.assertNotEqual(rounds, last_rounds("6"))

    def test_no_launch_is_long_beside_a_much_faster_case(self):
        rows = self.simulate(
            "gfx900",
            "--sequence",
            "ds_read_b32",
            "--stride",
            "4,128",
            sim="log=calls",
        )
        seconds = [float(row["seconds"]) for row in rows]
        self.assertGreater(max(seconds) / min(seconds), 30)
        times = [time for _, time in self.calls()]
        self.assertLess(max(after - before for before, after in zip(times, times[1:])), 0.01)

    def test_verify_is_one_launch_per_case_and_no_timer(self):
        printed = self.dsbench("verify", "--simulate", "gfx900", sim="log=calls").stdout
        self.assertIn("30 of 30 cases moved the right bytes on gfx900:xnack- (simulated)", printed)
        names = [name for name, _ in self.calls()]
        self.assertEqual(names.count("hipModuleLaunchKernel"), 30)
        self.assertEqual([name for name in names if "Event" in name], [])

    def test_dropped_low_address_bits_get_no_time(self):
        rows = self.simulate("gfx1030", sim="drop-low-bits", status=1)
        for row in rows:
            wrong = int(row["align"]) < element_bytes(row)
            self.assertEqual(row["status"], "wrong-data" if wrong else "ok")
            self.assertEqual(row["seconds"] == "", wrong)
        self.refused(
            "try --mode cu", "verify", "--simulate", "gfx1010", sim="drop-low-bits", status=1
        )

    def test_a_negative_event_time_is_repeated_and_a_run_of_them_is_fatal(self):
        result = self.dsbench(
            "run", "--simulate", "gfx900", *ONE_CASE, "-o", "-", sim="bad-event=100"
        )
        self.assertIn("1 negative event time", result.stderr)
        self.assertAlmostEqual(float(parse_csv(result.stdout)[0]["seconds_high"]), 4, delta=0.001)
        self.refused(
            "timer cannot be trusted",
            "run",
            "--simulate",
            "gfx900",
            *ONE_CASE,
            sim="bad-event=1,bad-events=1000",
            status=3,
        )

    def test_a_timer_that_ignores_the_work_is_caught(self):
        self.refused(
            "do not grow", "run", "--simulate", "gfx900", *ONE_CASE, sim="cost=0", status=3
        )

    def test_each_hip_call_is_checked(self):
        command = ("run", "--simulate", "gfx900", *ONE_CASE, "-o", "-")
        self.dsbench(*command, sim="log=calls")
        names = [name for name, _ in self.calls()]
        # The middle of a run only repeats its first timed launch.
        numbers = [*range(names.index("hipEventElapsedTime") + 3), *range(len(names))[-8:]]
        self.assertEqual({names[number] for number in numbers}, set(names))
        self.assertEqual(len(set(names)), 17)
        for number in numbers:
            self.refused(
                names[number].removesuffix("R0600") + " failed",
                *command,
                status=3,
                sim=f"fail-call={number + 1}",
            )

    def test_provenance_is_in_every_row(self):
        result = self.dsbench(
            "run",
            "--simulate",
            "gfx900",
            *ONE_CASE,
            "-o",
            "-",
            env={"HSA_OVERRIDE_GFX_VERSION": "9.0.0"},
        )
        (row,) = parse_csv(result.stdout)
        self.assertIn("may not really be a gfx900", result.stderr)
        for column, pattern in {
            "source": "simulated",
            "target": "gfx900",
            "target_id": "gfx900:xnack-",
            "device": "simulated device",
            "wave_size": "64",
            "groups": "16",
            "group_size": "1024",
            "compiler": ".*clang version.*",
            "seed": r"\d+",
            "code_hash": "fnv1a-[0-9a-f]{16}",
            "date": r"20\d\d-\d\d-\d\dT.*Z",
            "dsbench_version": r"\d+\.\d+\.\d+",
            "platform": "dsbench simulator",
            "overrides": "HSA_OVERRIDE_GFX_VERSION=9.0.0",
        }.items():
            self.assertRegex(row[column], f"^{pattern}$")

    def test_only_a_terminal_shows_progress(self):
        command = ("run", "--simulate", "gfx900", *ONE_CASE)
        self.assertNotIn("%\r", self.dsbench(*command).stderr.replace("\n", "\r"))
        ours, theirs = pty.openpty()
        self.execute(DSBENCH, *command, stderr=theirs)
        os.close(theirs)
        self.assertIn(b"\rtiming: 0%", os.read(ours, 1 << 16))
        os.close(ours)
