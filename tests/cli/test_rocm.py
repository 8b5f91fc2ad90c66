"""Mock trees of every ROCm layout, in which make and the program must find the same files."""
import os
import re
import shutil

from support import BUILD, ROOT, CommandTest

PIP = "venv/lib/python3.12/site-packages/_rocm_sdk_core"
# The directories of the runtime and of LLVM. A distribution's runtime is on the library path.
LAYOUTS = {
    "AMD": ("rocm[1] x/lib", "rocm[1] x/llvm/bin"),
    "TheRock": ("rocm[1] x/core-10.0/lib", "rocm[1] x/core-10.0/lib/llvm/bin"),
    "pip": (f"{PIP}/lib", f"{PIP}/lib/llvm/bin"),
    "pip, by rocm-sdk": ("sdk/lib", "sdk/lib/llvm/bin"),
    "Fedora": ("usr/lib64", "usr/lib64/rocm/llvm/bin"),
    "Ubuntu": ("usr/lib/x86_64-linux-gnu", "usr/lib/rocm/llvm/bin"),
}


class RocmTest(CommandTest):
    def make_tree(self, name):
        """Returns the tree, and an environment that sees nothing else of this machine's."""
        tree = self.dir / name
        for directory in ("usr/bin", "venv/bin"):
            (tree / directory).mkdir(parents=True)
        for tool in ("dirname", "sort", "sed", "make"):
            os.symlink(shutil.which(tool), tree / "usr/bin" / tool)
        return tree, {
            "PATH": f"{tree}/venv/bin:{tree}/usr/bin",
            "HIPCC": "",
            "ROCM_PATH": f"{tree}/rocm[1] x",
            "LD_LIBRARY_PATH": f"{tree}/usr/lib64:{tree}/usr/lib/x86_64-linux-gnu",
        }

    def install(self, libraries, programs):
        for directory in (libraries, programs):
            directory.mkdir(parents=True, exist_ok=True)
        os.symlink(BUILD / "libdsbench-sim.so", libraries / "libamdhip64.so.7")
        for tool in ("clang", "llvm-objdump", "llc"):
            self.script(programs / tool, 'echo "this is $0" >&2; exit 1')

    def assert_found(self, libraries, programs, env):
        checks = self.dsbench("doctor", env=env, status=3).stdout
        self.assertRegex(checks, r"device +ok .*simulator")
        runtime = re.search("runtime +ok +(.*)", checks)[1]
        self.assertEqual((libraries / runtime).parent.resolve(), libraries)
        for check, tool in (("code object", "llvm-objdump"), ("compiler", "clang"), ("llc", "llc")):
            line = next(line for line in checks.splitlines() if line.startswith(check))
            self.assertEqual(os.path.realpath(line.split("this is ")[1]), f"{programs}/{tool}")
        chosen = self.execute(
            "make", "-s", "--eval=show: ; $(info $(HIPCC))", "show", cwd=ROOT, env=env
        ).stdout
        self.assertEqual(os.path.realpath(chosen.strip()), f"{programs}/clang")

    def test_every_layout(self):
        for name, (libraries, programs) in LAYOUTS.items():
            with self.subTest(name):
                tree, env = self.make_tree(name)
                self.install(tree / libraries, tree / programs)
                self.script(
                    tree / "venv/bin/rocm-sdk", f'[ "$*" = "path --root" ] && echo "{tree}/sdk"'
                )
                self.assert_found(tree / libraries, tree / programs, env)

    def test_the_newest_of_several_wins_by_number(self):
        tree, env = self.make_tree("several")
        cores = [tree / f"rocm[1] x/core-{version}" for version in ("7.9", "10.2", "10.10")]
        for core in cores:
            self.install(core / "lib", core / "lib/llvm/bin")
        self.assert_found(cores[-1] / "lib", cores[-1] / "lib/llvm/bin", env)

    def test_a_compiler_names_its_own_disassembler(self):
        tree, env = self.make_tree("bare")
        command = ("verify", "--simulate", "gfx1030", "--align", "16")
        self.refused("no llvm-objdump", *command, env=env, status=3)
        os.symlink(shutil.which("clang-22"), tree / "usr/bin/clang")
        self.dsbench(*command, env=env)
