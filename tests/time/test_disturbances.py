"""A shared GPU: pauses, a clock that moves, and a poor timer. `make bench` tries many more."""
import re

from support import CommandTest, parse_csv

ALL_AT_ONCE = (
    "pause-hz=144,pause-ms=2,pause-rate=50,slow-clock=0.3,dwell-ms=20,ramp-s=0.5,throttle=0.2,"
    "timer-us=10,jitter-us=10,noise=0.005"
)
RX_9070_XT = (
    "oldest-first,start-us=3,window-cycles=120,pause-hz=357,pause-ms=0.0011,boost=1.46,launch-us=7"
)
TWO_CASES = ("--sequence", "ds_read_b64", "--align", "4,8")


def column(rows, name):
    return [float(row[name]) for row in rows]


class DisturbanceTest(CommandTest):
    def measure(self, target, sim, *options, name="run.csv", status=0):
        command = ("run", "--simulate", target, "--seed", "1", "-o", name, *options)
        messages = self.dsbench(*command, sim=sim, status=status).stderr
        self.device_seconds = float(re.search(r"(\S+) s of simulated", messages)[1])
        self.messages = messages
        return parse_csv((self.dir / name).read_text())

    def assert_true_to(self, quiet, rows):
        self.assertEqual([row["status"] for row in rows], ["ok"] * len(quiet))
        self.assertLess(self.device_seconds, 10)
        truth = column(quiet, "cycles_per_access")
        seconds = column(rows, "seconds")
        for index, cycles in enumerate(column(rows, "cycles_per_access")):
            self.assertAlmostEqual(cycles / truth[index], 1, delta=0.01)
            ratio = seconds[index] / seconds[0]
            self.assertAlmostEqual(ratio / (truth[index] / truth[0]), 1, delta=0.01)

    def test_all_at_once_leave_the_30_rows_true_and_two_runs_equal(self):
        for target in ("gfx900", "gfx1030", "gfx1100", "gfx1201"):
            with self.subTest(target):
                quiet = self.measure(target, None, name="quiet.csv")
                self.assertLess(self.device_seconds, 0.5)
                self.assert_true_to(quiet, self.measure(target, ALL_AT_ONCE))
                self.dsbench("compare", "--check", "quiet.csv", "run.csv")
                self.assert_true_to(quiet, self.measure(target, RX_9070_XT))

    def test_each_habit_of_a_real_card_leaves_counted_cycles_true(self):
        for target in ("gfx1030", "gfx1100"):
            quiet = self.measure(target, None, *TWO_CASES)
            for sim in (
                "oldest-first",
                "start-us=8",
                "boost=2",
                "migrate,pause-hz=240",
                "cold-cycles=8000",
                "scatter=0.02",
                "stall-hz=2000,stall-us=15",
                "zero-event=0.05",
            ):
                with self.subTest(target=target, sim=sim):
                    rows = self.measure(target, sim, *TWO_CASES)
                    self.assert_true_to(quiet, rows)
                    self.assertEqual({row["clock_source"] for row in rows}, {"counter"})

    def test_groups_that_run_in_turn_never_make_a_false_row_ok(self):
        """Without its s_setprio, a younger group does not start until the older has ended."""
        compiler = self.script("compiler", 'sed -i /s_setprio/d kernels.hip && clang-22 "$@"')
        without_priority = {"HIPCC": str(compiler), "DSBENCH_KERNELS": "."}
        sweep = ("--sequence", "ds_read_b64", "--align", "8", "--waves", "2,4,8,32,64")
        truth = column(self.simulate("gfx1030", *sweep), "cycles_per_access")
        for env, last_status in (({}, "ok"), (without_priority, "noisy")):
            rows = self.simulate("gfx1030", *sweep, sim="oldest-first", env=env)
            self.assertEqual(rows[-1]["status"], last_status)
            for row, cycles in zip(rows, truth):
                if row["status"] == "ok" and "one-sided" not in row["flags"]:
                    self.assertAlmostEqual(float(row["cycles_per_access"]) / cycles, 1, delta=0.01)

    def test_each_alone_on_the_narrow_counter(self):
        quiet = self.measure("gfx1100", None)
        for sim in (
            "pause-hz=360,pause-ms=1.38",
            "pause-hz=60,pause-ms=8.3",
            # A paused window then counts a little less than an undisturbed one.
            "pause-hz=360,pause-ms=0.51",
            "throttle=0.5",
            "slow-clock=0.8,dwell-ms=100000,seed=3",
            "timer-us=100",
            "noise=0.02",
        ):
            with self.subTest(sim):
                rows = self.measure("gfx1100", sim)
                self.assert_true_to(quiet, rows)
                self.assertEqual({row["clock_source"] for row in rows}, {"counter"})

    def test_the_printed_rows_are_those_of_a_quiet_device(self):
        def printed(sim):
            lines = self.dsbench("run", "--simulate", "gfx1030", sim=sim).stdout.splitlines()
            return [line for line in lines if line.startswith("ds_")]

        self.assertEqual(printed("pause-hz=240,pause-ms=1,ramp-s=1"), printed(None))

    def test_pauses_that_no_window_escapes_leave_no_row_ok(self):
        for target in ("gfx900", "gfx1100"):
            rows = self.measure(target, "pause-hz=5000,pause-ms=0.15", *TWO_CASES, status=3)
            self.assertEqual({row["status"] for row in rows}, {"noisy"})
            self.assertTrue(all("implausible" in row["flags"] for row in rows))
            self.assertLess(float(rows[0]["seconds_low"]), 1)

    def test_a_slow_row_is_true_or_not_ok(self):
        """One pass takes 393,000 cycles, over a third of the counter's range."""
        slow = ("--sequence", "ds_read2_b64", "--align", "1", "--wave", "64")
        quiet = self.measure("gfx1100", None, *slow)
        self.assertEqual(column(quiet, "cycles_per_access"), [128])
        for sim in (ALL_AT_ONCE, RX_9070_XT + ",start-us=8,cold-cycles=8000"):
            self.assert_true_to(quiet, self.measure("gfx1100", sim, *slow))
        # Every pass holds a pause, and only the window with fewer waves shows it.
        (row,) = self.measure("gfx1100", "pause-hz=5000,pause-ms=0.08", *slow, status=3)
        self.assertIn("implausible", row["flags"])

    def test_each_die_has_a_real_time_counter_of_its_own(self):
        for target, options in (("gfx942", ()), ("gfx1250", ("--waves", "64"))):
            quiet = self.measure(target, None, *TWO_CASES, *options)
            for skew in (600, 21474836):
                rows = self.measure(target, f"die-skew-us={skew},start-us=3", *TWO_CASES, *options)
                self.assert_true_to(quiet, rows)
                self.assertEqual({row["units"] for row in rows}, {"16"})
                self.assertAlmostEqual(float(rows[0]["clock_mhz"]), 2000, delta=10)

    def test_a_window_longer_than_the_counter_is_timed_by_events(self):
        rows = self.measure("gfx1100", "cost=400", *TWO_CASES, status=3)
        quiet = self.measure("gfx1100", None, *TWO_CASES)
        for row, truth in zip(rows, column(quiet, "cycles_per_access")):
            self.assertIn("event-timed", row["flags"])
            self.assertAlmostEqual(float(row["cycles_per_access"]) / truth, 400, delta=4)

    def test_without_a_counter_events_time_the_rows_and_say_so(self):
        quiet = self.measure("gfx900", None, *TWO_CASES)
        rows = self.measure("gfx900", "counter=0.05,pause-hz=240", *TWO_CASES)
        self.assert_true_to(quiet, rows)
        self.assertEqual(
            {(row["flags"], row["clock_source"]) for row in rows}, {("event-timed", "nominal")}
        )
        self.assertIn("no usable cycle counter", self.messages)
        rows = self.measure("gfx900", "counter=0,timer-us=40", *TWO_CASES, "--budget", "1")
        self.assertEqual({row["status"] for row in rows}, {"noisy"})

    def test_events_give_the_clock_or_say_that_they_cannot(self):
        for sim, mhz in (("slow-clock=0.3,dwell-ms=1", 2000), ("throttle=0.2,cost=0.5", 1600)):
            (row,) = self.measure("gfx1030", sim, "--sequence", "ds_read_b32", "--align", "4")
            self.assertAlmostEqual(float(row["clock_mhz"]), mhz, delta=10)
        rows = self.measure("gfx900", "jitter-us=400", *TWO_CASES)
        self.assertIn("too uneven to give the clock", self.messages)
        self.assertEqual({row["clock_mhz"] for row in rows}, {"2000"})

    def test_settings_under_which_no_launch_would_end_are_refused(self):
        self.refused("99%", "devices", "--simulate", "gfx900", sim="pause-hz=1000,pause-ms=1")
        self.refused("fractions", "devices", "--simulate", "gfx900", sim="slow-clock=1")
