"""scripts/bootstrap, on a PATH of stand-ins that only record how they were called."""
import os
import shutil

from support import ROOT, CommandTest

EVERYTHING = ("make", "cc", "gnuplot", "hipcc", "llc-22")


class BootstrapTest(CommandTest):
    def bootstrap(self, present, status=0, apt="true", options=(), has_libcsv=True):
        (self.dir / "bin").mkdir()
        shutil.copytree(ROOT / "scripts", self.dir / "scripts")
        shutil.copytree(ROOT / "data", self.dir / "data")
        for name in ("dirname", "id", "env", "nproc", "tail", "mktemp", "mkdir", "rm", "grep"):
            os.symlink(shutil.which(name), self.dir / "bin" / name)
        for name in present:
            self.script(f"bin/{name}", f'echo {name} "$@" >> {self.dir}/calls')
        if not has_libcsv:
            self.script("bin/cc", "! grep -q csv.h")
        self.script("bin/apt-get", f'echo apt-get "$@" >> {self.dir}/calls; {apt}')
        self.script("bin/sudo", 'exec "$@"')
        result = self.execute(
            self.dir / "scripts/bootstrap",
            *options,
            "run",
            status=status,
            env={"PATH": f"{self.dir}/bin", "ROCM_PATH": f"{self.dir}/rocm"},
        )
        return result.stderr, (self.dir / "calls").read_text()

    def test_nothing_is_installed_where_nothing_is_missing(self):
        said, calls = self.bootstrap(EVERYTHING)
        self.assertIn("nothing to install", said)
        self.assertNotIn("apt-get", calls)
        self.assertRegex(calls, r"make -j\d+ run\n$")

    def test_only_what_is_missing_is_installed(self):
        said, calls = self.bootstrap(("make", "cc", "llc-22"))
        self.assertIn("installing what is missing: gnuplot-nox hipcc\n", said)
        self.assertIn("--no-install-recommends gnuplot-nox hipcc\nmake", calls)

    def install_rocm(self, *files):
        for name in files:
            (self.dir / "rocm" / name).parent.mkdir(parents=True, exist_ok=True)
            self.script(f"rocm/{name}", "")

    def test_an_existing_rocm_is_left_alone(self):
        self.install_rocm("bin/hipcc", "llvm/bin/llc")
        said, calls = self.bootstrap(("make", "cc", "gnuplot"))
        self.assertIn("leaving it alone", said)
        self.assertNotIn("apt-get", calls)

    def test_a_rocm_built_by_therock_lacks_only_an_llc(self):
        self.install_rocm("core-10.0/lib/libamdhip64.so.7", "core-10.0/lib/llvm/bin/clang")
        said, _ = self.bootstrap(("make", "cc", "gnuplot"))
        self.assertIn("rocm/core-10.0, and leaving it alone", said)
        self.assertIn("installing what is missing: llvm-22\n", said)

    def test_a_runtime_with_no_compiler_gets_clang_and_no_second_hip(self):
        self.install_rocm("lib/libamdhip64.so.6")
        said, _ = self.bootstrap(("make", "cc", "gnuplot", "llc-22"))
        self.assertIn("installing what is missing: clang-22 lld-22 llvm-22\n", said)

    def test_a_run_goes_on_without_the_newest_llc(self):
        said, calls = self.bootstrap(EVERYTHING[:-1], apt="false")
        self.assertIn("going on without llvm-22", said)
        self.assertRegex(calls, r"make -j\d+ run\n$")

    def test_a_failed_installation_stops_before_make(self):
        said, calls = self.bootstrap(("make", "cc"), status=3, apt="false")
        self.assertIn("apt-get failed", said)
        self.assertNotIn("make", calls)

    def without_root(self, **options):
        self.install_rocm("bin/hipcc")
        present = ("make", "cc", "dpkg-deb")
        return self.bootstrap(present, options=["--no-root"], has_libcsv=False, **options)

    def test_without_root_libcsv_is_unpacked_and_nothing_is_installed(self):
        _, calls = self.without_root()
        self.assertRegex(calls, r"download libcsv-dev\ndpkg-deb --extract \S+ build/libcsv\nmake")
        self.assertNotIn("install", calls)

    def test_without_root_or_a_package_the_source_of_libcsv_is_asked_for(self):
        said, calls = self.without_root(apt="false", status=3)
        self.assertIn("as build/libcsv", said)
        self.assertNotIn("make", calls)
