"""Interrupts, failures and outputs that cannot be written."""
import os
import resource
import signal
import subprocess

from support import DSBENCH, ENVIRONMENT, CommandTest, parse_csv

RUN = ("run", "--simulate", "gfx900", "--align", "16")


class FaultTest(CommandTest):
    def saved(self, name="out.csv"):
        return parse_csv((self.dir / name).read_text())

    def test_ctrl_c_keeps_what_was_measured(self):
        result = self.dsbench(*RUN, "-o", "out.csv", sim="interrupt=195", status=-signal.SIGINT)
        self.assertEqual([row["status"] for row in self.saved()], ["partial"] * 6)
        self.assertIn("partial, too few samples", result.stdout)
        verdicts = self.rows("ranks", "out.csv", "--allow-simulated")
        self.assertEqual({row["verdict"] for row in verdicts}, {"unmeasured"})

    def test_ctrl_c_before_any_sample_leaves_an_earlier_file_alone(self):
        path = self.write("out.csv", "earlier")
        self.dsbench(*RUN, "-o", path, sim="interrupt=3", status=-signal.SIGINT)
        self.assertEqual(path.read_text(), "earlier")

    def test_a_failed_launch_keeps_what_was_measured(self):
        self.dsbench(*RUN, "-o", "-", sim="log=calls")
        calls = (self.dir / "calls").read_text().splitlines()
        last = max(number for number, call in enumerate(calls, 1) if "Launch" in call)
        self.refused(
            "hipModuleLaunchKernel failed", *RUN, "-o", "out.csv", status=3, sim=f"fail-call={last}"
        )
        self.assertEqual(sorted(row["samples"] for row in self.saved())[1:], ["9"] * 5)

    def test_ctrl_c_during_a_compile_stops_the_compiler_and_cleans_up(self):
        compiler = self.script("compiler", "kill -INT $PPID; exec sleep 1000")
        self.dsbench(*RUN, "--latency", env={"HIPCC": str(compiler)}, status=-signal.SIGINT)

    def test_an_unwritable_path_is_found_before_measuring(self):
        for path in ("absent/out.csv", ".", "", "/proc/out.csv"):
            self.refused("cannot write", *RUN, "-o", path, status=3, sim="log=calls")
            self.assertNotIn("Launch", (self.dir / "calls").read_text())

    def test_default_names_never_overwrite(self):
        runs = [
            subprocess.Popen(
                [DSBENCH, *RUN],
                cwd=self.dir,
                env=ENVIRONMENT,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            for _ in range(4)
        ]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.assertEqual([len(self.saved(path)) for path in self.dir.glob("*.csv")], [6] * 4)

    def test_a_full_disk_leaves_the_earlier_file_and_still_prints_the_table(self):
        def fill_up():
            resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

        path = self.write("out.csv", "earlier")
        # Long enough in every row to pass a limit that the disassembly stays under.
        name = "name=" + "x" * 250
        wide = {
            variable: "0" * 200
            for variable in (
                "HSA_XNACK",
                "HSA_CU_MASK",
                "GPU_DEVICE_ORDINAL",
                "ROC_GLOBAL_CU_MASK",
                "AMD_SERIALIZE_KERNEL",
            )
        }
        result = self.refused(
            "cannot write",
            "run",
            "--simulate",
            "gfx900",
            "--offset",
            "0-300",
            "-o",
            path,
            status=3,
            sim="drop-low-bits," + name,
            env=wide,
            preexec_fn=fill_up,
        )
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
        self.write(
            "kill.c",
            "#include <signal.h>\n#include <unistd.h>\n"
            "int fsync(int file) { return lseek(file, 0, SEEK_CUR) > 2000 && "
            "raise(SIGKILL); }\n",
        )
        self.execute("cc", "-shared", "-fPIC", "kill.c", "-o", "kill.so")
        path = self.write("out.csv", "earlier")
        self.dsbench(
            *RUN,
            "-o",
            path,
            status=-signal.SIGKILL,
            env={"LD_PRELOAD": "./kill.so", "ASAN_OPTIONS": "verify_asan_link_order=0"},
        )
        self.assertEqual(path.read_text(), "earlier")
        (leftover,) = self.dir.glob(".dsbench-*")
        leftover.unlink()

    def test_replacing_keeps_a_link_and_the_mode(self):
        self.write("real.csv", "earlier").chmod(0o640)
        os.symlink("real.csv", self.dir / "out.csv")
        self.dsbench(*RUN, "-o", "out.csv")
        self.assertEqual(len(self.saved("real.csv")), 6)
        self.assertEqual((self.dir / "real.csv").stat().st_mode & 0o777, 0o640)
