"""Interrupts, failures and outputs that cannot be written."""
import os
import signal
import subprocess
import time

from support import DSBENCH, ENVIRONMENT, CommandTest, parse_csv

RUN = ("run", "--simulate", "gfx900", "--align", "16", "--seed", "1")


class FaultTest(CommandTest):
    def saved(self, name="out.csv"):
        return parse_csv((self.dir / name).read_text())

    def launches(self):
        self.dsbench(*RUN, "-o", "-", sim="log=calls")
        calls = (self.dir / "calls").read_text().splitlines()
        return [(number, call) for number, call in enumerate(calls, 1) if "Launch" in call]

    def launches_before_round(self, rounds):
        """A round is four launches of each of the six cases, and a quiet run has 28."""
        return len(self.launches()) - (28 - rounds) * 4 * 6

    def failing_fsync(self, action):
        """An environment in which writing a file of some size ends in `action`."""
        self.write(
            "fail.c",
            "#include <errno.h>\n#include <signal.h>\n#include <unistd.h>\n"
            f"int fsync(int file) {{ return lseek(file, 0, SEEK_CUR) > 2000 ? ({action}) : 0; }}\n",
        )
        self.execute("cc", "-shared", "-fPIC", "fail.c", "-o", "fail.so")
        return {"LD_PRELOAD": "./fail.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}

    def start(self, *arguments, sim=""):
        return subprocess.Popen(
            [DSBENCH, *arguments],
            cwd=self.dir,
            env={**ENVIRONMENT, "DSBENCH_SIM": sim},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def test_a_hung_device_costs_no_samples_and_needs_no_ctrl_c(self):
        _, late_launch = self.launches()[-100]
        sim = f"hang-s={late_launch.split()[1]}"
        result = self.dsbench(*RUN, "-o", "out.csv", sim=sim, status=3)
        self.assertIn("the device hangs", result.stderr)
        self.assertEqual(
            [float(row["cycles_per_access"]) for row in self.saved()], [10, 10, 12, 8, 8, 8]
        )
        self.assertIn("ds_read_b128", result.stdout)

    def test_a_second_ctrl_c_ends_a_run_that_the_first_cannot(self):
        """The first comes with the launch that hangs. Alone, it would wait for the watchdog."""
        launches = self.launches()
        starts, ends = (call.split()[1] for _, call in launches[-100:-98])
        midway = (float(starts) + float(ends)) / 2
        sim = f"hang-s={midway},interrupt={len(launches) - 99},log=hung"
        run = self.start(*RUN, "-o", "out.csv", sim=sim)
        self.addCleanup(run.kill)
        log = self.dir / "hung"
        while run.poll() is None and not (log.exists() and ends in log.read_text()):
            time.sleep(0.01)
        self.assertRaises(subprocess.TimeoutExpired, run.wait, 0.1)
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(60), -signal.SIGINT)
        self.assertFalse((self.dir / "out.csv").exists())

    def test_a_long_run_is_saved_as_it_goes(self):
        run = ("run", "--simulate", "gfx900", "--align", "16", "--budget", "6")
        noisy = "noise=0.3,launch-us=500"
        self.dsbench(*run, sim=noisy)
        (whole,) = self.dir.glob("*.csv")
        self.assertEqual({row["status"] for row in self.saved(whole)}, {"noisy"})
        killing = self.failing_fsync('access("out.csv", F_OK) == 0 && raise(SIGKILL)')
        self.dsbench(*run, "-o", "out.csv", sim=noisy, env=killing, status=-signal.SIGKILL)
        self.assertEqual([row["status"] for row in self.saved()], ["partial"] * 6)
        (leftover,) = self.dir.glob(".dsbench-*")
        leftover.unlink()

    def test_ctrl_c_keeps_what_was_measured(self):
        sim = f"interrupt={self.launches_before_round(3)}"
        result = self.dsbench(*RUN, "-o", "out.csv", sim=sim, status=-signal.SIGINT)
        self.assertEqual([row["status"] for row in self.saved()], ["partial"] * 6)
        self.assertIn("partial, too few samples", result.stdout)
        verdicts = self.rows("ranks", "out.csv", "--allow-simulated")
        self.assertEqual({row["verdict"] for row in verdicts}, {"unmeasured"})

    def test_ctrl_c_before_any_sample_leaves_an_earlier_file_alone(self):
        path = self.write("out.csv", "earlier")
        self.dsbench(*RUN, "-o", path, sim="interrupt=3", status=-signal.SIGINT)
        self.assertEqual(path.read_text(), "earlier")

    def test_a_failed_launch_keeps_what_was_measured(self):
        last, _ = self.launches()[-1]
        self.refused(
            "hipModuleLaunchKernel failed", *RUN, "-o", "out.csv", status=3, sim=f"fail-call={last}"
        )
        self.assertEqual(sorted(row["samples"] for row in self.saved())[1:], ["28"] * 5)

    def test_ctrl_c_during_a_compile_stops_the_compiler_and_cleans_up(self):
        compiler = self.script("compiler", "kill -INT $PPID; exec sleep 1000")
        self.dsbench(*RUN, "--latency", env={"HIPCC": str(compiler)}, status=-signal.SIGINT)

    def test_an_unwritable_path_is_found_before_measuring(self):
        for path in ("absent/out.csv", ".", "", "/proc/out.csv"):
            self.refused("cannot write", *RUN, "-o", path, status=3, sim="log=calls")
            self.assertNotIn("Launch", (self.dir / "calls").read_text())

    def test_default_names_never_overwrite(self):
        runs = [self.start(*RUN) for _ in range(4)]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.assertEqual([len(self.saved(path)) for path in self.dir.glob("*.csv")], [6] * 4)

    def test_a_full_disk_leaves_the_earlier_file_and_still_prints_the_table(self):
        path = self.write("out.csv", "earlier")
        full = self.failing_fsync("errno = ENOSPC, -1")
        result = self.refused("cannot write", *RUN, "-o", path, status=3, env=full)
        self.assertEqual(path.read_text(), "earlier")
        self.assertIn("ds_read_b128", result.stdout)
        self.refused("No space left", *RUN, "-o", "/dev/full", status=3)
        with open("/dev/full", "w") as full:
            self.refused("No space left", "table", status=3, stdout=full)

    def test_a_closed_pipe_does_not_cost_the_results(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.dsbench(*RUN, "-o", "out.csv", stdout=writer, status=3)
        self.dsbench("table", stdout=writer, status=3)
        os.close(writer)
        self.assertEqual(len(self.saved()), 6)

    def test_a_kill_during_the_write_leaves_the_earlier_file_whole(self):
        path = self.write("out.csv", "earlier")
        killing = self.failing_fsync("raise(SIGKILL)")
        self.dsbench(*RUN, "-o", path, status=-signal.SIGKILL, env=killing)
        self.assertEqual(path.read_text(), "earlier")
        (leftover,) = self.dir.glob(".dsbench-*")
        leftover.unlink()

    def test_replacing_keeps_a_link_and_the_mode(self):
        self.write("real.csv", "earlier").chmod(0o640)
        os.symlink("real.csv", self.dir / "out.csv")
        self.dsbench(*RUN, "-o", "out.csv")
        self.assertEqual(len(self.saved("real.csv")), 6)
        self.assertEqual((self.dir / "real.csv").stat().st_mode & 0o777, 0o640)
