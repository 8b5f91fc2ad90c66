"""A shared GPU: pauses, a clock that moves, and a poor timer. `make bench` tries many more."""
from support import CommandTest, parse_csv

ALL_AT_ONCE = (
    "pause-hz=144,pause-ms=2,pause-rate=50,slow-clock=0.3,dwell-ms=20,ramp-s=0.5,throttle=0.2,"
    "timer-us=10,jitter-us=10,noise=0.005"
)
TWO_CASES = ("--sequence", "ds_read_b64", "--align", "4,8")


def column(rows, name):
    return [float(row[name]) for row in rows]


class DisturbanceTest(CommandTest):
    def measure(self, target, sim, *options, name="run.csv"):
        command = ("run", "--simulate", target, "--seed", "1", "-o", name, *options)
        messages = self.dsbench(*command, sim=sim).stderr
        self.device_seconds = float(messages.splitlines()[-1].split()[1])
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
            rows = self.measure(target, "pause-hz=5000,pause-ms=0.1", *TWO_CASES, "--budget", "1")
            self.assertEqual({row["status"] for row in rows}, {"noisy"})
            self.assertTrue(all("implausible" in row["flags"] for row in rows))
            self.assertLess(float(rows[0]["seconds_low"]), 1)

    def test_a_window_longer_than_the_counter_is_timed_by_events(self):
        rows = self.measure("gfx1100", "cost=400", *TWO_CASES)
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
