"""The build, the tarball and the installed program."""
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from support import BUILD, ENVIRONMENT, HAS_GPU, ROOT, CommandTest

JOBS = f"-j{len(os.sched_getaffinity(0))}"
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
# Unoptimised, because building is what takes the time here.
MAKE = ("make", JOBS, "CC=clang-22", "CFLAGS=-O0", "HIPCC=clang-22")
ALL_TARGETS = re.findall(r"(?m)^TARGET\(([-\w]+)", (ROOT / "host/gpu/isa/targets.def").read_text())
# The others are in the main build, whose code test_compilers runs.
TARGETS = [
    target
    for target in ALL_TARGETS
    if target in ("gfx900", "gfx1030") or not (BUILD / f"kernels/{target}.co").exists()
]


class BuildTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        """Builds the tarball once. A test that changes the tree works on a copy."""
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        home = Path(directory.name)
        options = {"env": ENVIRONMENT, "capture_output": True, "text": True}
        subprocess.run(["make", "-C", ROOT, "dist", f"BUILD={home}"], check=True, **options)
        with tarfile.open(next(home.glob("dsbench-*.tar.gz"))) as archive:
            archive.extractall(home / "source")
        cls.built = next((home / "source").iterdir())
        make = (*MAKE, f"TARGETS={' '.join(TARGETS)}")
        cls.first_build = subprocess.run(make, cwd=cls.built, umask=0o077, **options)
        assert cls.first_build.returncode == 0, cls.first_build.stderr

    def copy_tree(self):
        return shutil.copytree(self.built, self.dir / "source", symlinks=True)

    def make(self, source, *arguments, **options):
        return self.execute(*MAKE, *arguments, cwd=source, **options)

    def ds_shares(self, code_object):
        """Counted from the disassembly, independently of the build's own inspection."""
        listing = self.execute("llvm-objdump-22", "-d", code_object).stdout
        # A latency kernel waits after every access.
        for function in re.findall(r"<time_\w+>:\n((?:.+\n)+)", listing):
            lines = re.findall(r"\t(\w+).*// ([0-9A-F]+):", function)
            end = (
                next(
                    index
                    for index, line in enumerate(lines[:-1])
                    if line[0].startswith("s_sub") and lines[index + 1][0] == "s_cbranch_scc0"
                )
                + 1
            )
            words = int(re.search(rf"scc0 (\d+) +// {lines[end][1]}", function)[1]) - 0x10000
            start = int(lines[end][1], 16) + 4 + 4 * words
            loop = [name for name, address in lines[: end + 1] if int(address, 16) >= start]
            yield sum(name.startswith("ds_") for name in loop) / len(loop)

    def test_clang_builds_the_targets_that_hipcc_lacks_and_each_runs_on_the_simulator(self):
        self.assertEqual(self.first_build.stderr, "")
        self.assertEqual([row["target"] for row in self.rows("list", "--targets")], ALL_TARGETS)
        known = self.execute("clang-22", "--target=amdgcn", "-mcpu=help").stderr.split()
        self.assertIn("gfx1250", known)
        self.assertEqual(
            "".join(re.findall("Skipped.*:(.*)", self.first_build.stdout)).split(),
            [target for target in TARGETS if target not in known],
        )
        kernels = self.built / "build/kernels"
        for target in set(TARGETS) & set(known):
            self.dsbench(
                *f"verify --simulate {target} --bits 32,64,96,128".split(),
                env={"HIPCC": "false", "DSBENCH_KERNELS": str(kernels)},
            )
            self.assertGreaterEqual(min(self.ds_shares(kernels / f"{target}.co")), 0.95)

    def test_the_build_is_incremental_names_skipped_targets_and_fails_on_a_wrong_loop(self):
        source = self.copy_tree()
        old = self.script(
            "old",
            'case "$*" in *gfx950*) echo "error: invalid target ID" >&2; '
            'exit 1 ;; esac; exec clang-22 "$@"',
        )
        settings = ("TARGETS=gfx900 gfx950", f"HIPCC={old}")
        self.assertRegex(self.make(source, *settings).stdout, "Skipped.*: gfx950\n")
        self.assertNotRegex(self.make(source, *settings).stdout, "CC|LINK")
        unit = self.make(source, "build/tests/judge/test_probe", *settings).stdout
        self.assertNotIn("CC      host/", unit)
        (source / "data/llvm-ranks.csv").touch()
        self.assertEqual(
            re.findall("CC +(.*)", self.make(source, "-j1", *settings).stdout),
            ["host/gpu/isa/rank_table.c", "gfx900", "gfx950"],
        )
        template = source / "kernels/template.hip"
        template.write_text(template.read_text().replace('".endr', '"s_nop 0\\n.endr'))
        self.assertIn("fails inspection", self.make(source, *settings, status=2).stderr)
        self.assertEqual(list(source.glob("build/kernels/gfx9[05]0.co")), [])

    def test_make_run_with_and_without_a_device(self):
        source = self.copy_tree()
        settings = ("run", "TARGETS=gfx900 gfx1030")
        printed = self.make(source, *settings, "RUN_FLAGS=--simulate gfx1030").stdout
        report = source / printed.split()[-1]
        self.assertIn("simulated", printed)
        self.assertIn("gfx1030 times fit best with 8 lanes on", " ".join(printed.split()))
        self.assertLessEqual(
            {".md", ".csv", ".txt", ".svg"}, {path.suffix for path in report.parent.iterdir()}
        )
        if not HAS_GPU:
            (source / "build/objects/host/cli/main.o").unlink()
            printed = self.make(source, *settings, stderr=subprocess.STDOUT, env={"COLUMNS": ""})
            printed = printed.stdout
            self.assertLessEqual(len(printed.splitlines()), 55, printed)  # bootstrap adds a few
            self.assertNotIn("main.c", printed)
            self.assertEqual(len(re.findall(r"\b([1-9]\d+) of \1 cases", printed)), 2)
            self.assertRegex(printed, r"(?s)3\.30.*gfx950, .*\(predicted.*Try next:")
            self.assertIn("not measured here", (source / printed.split()[-1]).read_text())
        (source / "host/cli/main.c").write_text("#error broken on purpose")
        self.assertIn("broken on purpose", self.make(source, *settings, status=2).stderr)

    def test_installed_from_the_tarball_it_works_for_anyone_without_the_source(self):
        source = self.copy_tree()
        settings = (
            "TARGETS=gfx1030",
            f"DESTDIR={self.dir}/stage dir",
            "PREFIX=/opt/x",
        )
        self.make(source, "install", *settings, umask=0o077)
        self.make(source, "uninstall", *settings)
        self.assertEqual(
            [path for path in self.dir.glob("stage dir/**/*") if not path.is_dir()], []
        )
        self.make(source, "install", *settings, umask=0o077)
        shutil.rmtree(source)
        prefix = self.dir / "stage dir/opt/x"
        for directory in (self.dir, self.temporary):
            directory.chmod(0o777)
        for line in (
            "list",
            "devices --simulate gfx1030",
            "doctor --simulate gfx1030",
            "verify --simulate gfx900 --latency",
            "run --simulate gfx1030 -o run.csv",
            "table run.csv",
            "plot run.csv -o plots",
            "ranks",
            "audit --target gfx1030",
            "compare published run.csv",
            "report run.csv -o report",
        ):
            self.execute(prefix / "bin/dsbench", *line.split(), **NOBODY)

        manual = self.execute(
            "groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/dsbench.1"
        )
        self.assertEqual(manual.stderr, "")
        self.assertIn("--emit-tests DIR", manual.stdout)
        for words, offered in (
            ("ra", "ranks"),
            ("audit --em", "--emit-tests"),
            ("table --format m", "markdown"),
            ("run --simulate gfx95", "gfx950"),
        ):
            result = self.execute(
                "bash",
                "-c",
                f'. "$0"; COMP_WORDS=(dsbench {words}); COMP_CWORD={len(words.split())}; '
                '_dsbench; echo "${COMPREPLY[@]}"',
                prefix / "share/bash-completion/completions/dsbench",
            )
            self.assertEqual(result.stdout, offered + "\n")

    def test_our_declarations_of_hip_match_its_header(self):
        finder = (ROOT / "scripts/find-in-rocm", "header", "hip/hip_runtime_api.h")
        header = self.execute(*finder, status=None).stdout

        def check(host, status):
            self.execute(
                "cc",
                "-std=c11",
                "-D__HIP_PLATFORM_AMD__",
                "-isystem",
                header.strip().removesuffix("/hip/hip_runtime_api.h") or "/usr/include",
                f"-I{host}",
                ROOT / "tests/time/hip_abi_check.c",
                "-o",
                "check",
            )
            self.execute("./check", status=status)

        check(ROOT / "host", 0)
        (self.dir / "time/device").mkdir(parents=True)
        ours = (ROOT / "host/time/device/hip_abi.h").read_text()
        wrong = ours.replace("396}", "400}").replace("1160}", "1164}")
        self.write("time/device/hip_abi.h", wrong)
        check(self.dir, 1)
