"""The build, the tarball and the installed program."""
import os
import re
import shutil
import tarfile

from support import BUILD, HAS_GPU, ROOT, CommandTest

JOBS = f"-j{len(os.sched_getaffinity(0))}"
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}


class BuildTest(CommandTest):
    def unpack(self):
        self.execute("make", "-C", ROOT, "dist", f"BUILD={self.dir}")
        with tarfile.open(next(self.dir.glob("dsbench-*.tar.gz"))) as archive:
            archive.extractall(self.dir / "source")
        return next((self.dir / "source").iterdir())

    def make(self, source, *arguments, **options):
        return self.execute("make", JOBS, *arguments, cwd=source, **options)

    def ds_shares(self, code_object):
        """Counted from the disassembly, independently of the build's own inspection."""
        listing = self.execute("llvm-objdump-22", "-d", code_object).stdout
        for function in listing.split(">:\n")[1:]:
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

    def test_clang_builds_every_target_and_each_runs_on_the_simulator(self):
        source = self.unpack()
        result = self.make(source, "HIPCC=clang-22", "CC=clang-22")
        self.assertEqual(result.stderr, "")
        self.assertNotIn("Skipped", result.stdout)
        targets = [row["target"] for row in self.rows("list", "--targets")]
        self.assertEqual(len(targets), 31)
        for target in targets:
            self.execute(
                source / "build/dsbench",
                "verify",
                "--simulate",
                target,
                "--bits",
                "32,64,96,128",
                env={"HIPCC": "false"},
            )
            self.assertGreaterEqual(
                min(self.ds_shares(source / f"build/kernels/{target}.co")), 0.95
            )

    def test_hipccs_code_runs_on_the_simulator_too(self):
        for path in BUILD.glob("kernels/*.co"):
            self.dsbench("verify", "--simulate", path.stem, "--bits", "32,64,96,128")

    def test_the_build_is_incremental_names_skipped_targets_and_fails_on_a_wrong_loop(self):
        source = self.unpack()
        old = self.script(
            "old",
            'case "$*" in *gfx950*) echo "error: invalid target ID" >&2; '
            'exit 1 ;; esac; exec clang-22 "$@"',
        )
        settings = ("TARGETS=gfx900 gfx950", f"HIPCC={old}", "CFLAGS=-O0")
        self.assertRegex(self.make(source, *settings).stdout, "Skipped.*: gfx950\n")
        self.assertNotRegex(self.make(source, *settings).stdout, "CC|LINK")
        (source / "plots/bars.gp").touch()
        self.assertEqual(
            re.findall("CC +(.*)", self.make(source, *settings).stdout), ["host/render/gnuplot.c"]
        )
        template = source / "kernels/template.hip"
        template.write_text(template.read_text().replace('".endr', '"s_nop 0\\n.endr'))
        self.assertIn("fails inspection", self.make(source, *settings, status=2).stderr)
        self.assertEqual(list(source.glob("build/kernels/*")), [])

    def test_make_run_with_and_without_a_device(self):
        source = self.unpack()
        settings = ("run", "TARGETS=gfx900 gfx1030", "CFLAGS=-O0")
        printed = self.make(source, *settings, "RUN_FLAGS=--simulate gfx1030 --bits 64").stdout
        report = source / printed.split()[-1]
        self.assertIn("LLVM's speed ranks:", printed)
        self.assertLessEqual(
            {".md", ".csv", ".txt", ".svg"}, {path.suffix for path in report.parent.iterdir()}
        )
        if not HAS_GPU:
            printed = self.make(source, *settings).stdout
            self.assertEqual(printed.count("198 of 198 cases"), 2)
            self.assertIn("37 confirmed", printed)
            self.assertIn("not measured here", (source / printed.split()[-1]).read_text())

    def test_installed_from_the_tarball_it_works_for_anyone_without_the_source(self):
        source = self.unpack()
        settings = (
            "TARGETS=gfx1030",
            "CFLAGS=-O0",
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
        def check(host, status):
            self.execute(
                "cc",
                "-std=c11",
                "-D__HIP_PLATFORM_AMD__",
                "-isystem",
                os.environ.get("ROCM_PATH", "/opt/rocm") + "/include",
                f"-I{host}",
                ROOT / "tests/hip_abi_check.c",
                "-o",
                "check",
            )
            self.execute("./check", status=status)

        check(ROOT / "host", 0)
        (self.dir / "device").mkdir()
        header = (ROOT / "host/device/hip_abi.h").read_text()
        self.write("device/hip_abi.h", header.replace("396}", "400}").replace("1160}", "1164}"))
        check(self.dir, 1)
