"""The examples of --help, run by a shell as they stand, on a simulated GPU."""
import re

from support import BUILD, DEVICE_CLANG, PUBLISHED, ROOT, CommandTest


class ExamplesTest(CommandTest):
    def prepare_files(self):
        rocm = self.dir / "rocm"
        (rocm / "lib").mkdir(parents=True)
        (rocm / "lib" / "libamdhip64.so.7").symlink_to(BUILD / "libdsbench-sim.so")
        self.script("git", f"cat '{PUBLISHED}/d123956.txt'")
        self.execute(
            *(*DEVICE_CLANG, "-O2"),
            *("--offload-arch=gfx1030", "-Dtranspose=csrmm", ROOT / "examples/transpose.hip"),
            *("-o", "transpose.o"),
        )
        (self.dir / "old").mkdir()
        for name in ("matmul.hsaco", "old/matmul.hsaco", "librocsparse.so"):
            (self.dir / name).symlink_to(self.dir / "transpose.o")
        return {"ROCM_PATH": str(rocm), "DSBENCH_SIM": "target=gfx1030"}

    def test_each_example_runs(self):
        env = self.prepare_files()
        results = [{**row, "source": "measured"} for row in self.simulate("gfx1030")]
        commands = re.findall(r"^  ([a-z]+) +[A-Z]", self.dsbench("--help").stdout, re.M)
        for command in commands:
            for name in ("mine.csv", "before.csv", "after.csv"):
                self.write_rows(name, results)
            examples = self.dsbench(command, "--help").stdout.split("Examples:\n")[1]
            for example in examples.splitlines():
                # These name a ROCm that is not here, or take long and are tested elsewhere.
                example = re.sub(r"ROCM_PATH=\S+ (.*) --device 1", r"\1", example)
                example += " --dry-run" * ("--instructions all" in example)
                with self.subTest(example):
                    line = f'PATH="{BUILD}:.:$PATH"; {example}'
                    result = self.execute("sh", "-c", line, env=env, status=None)
                    allowed = (0, 1) if "--check" in example else (0,)
                    self.assertIn(result.returncode, allowed, result.stderr)
