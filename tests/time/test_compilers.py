"""Whatever a compiler makes of the template must pass inspection and run on the simulator."""
from support import BUILD, CommandTest

EVERY_WIDTH = ("--bits", "32,64,96,128")
# One of each way in which the template or the code around its loop differs.
MACHINES = (
    "gfx900",
    "gfx942",
    "gfx1010",
    "gfx1030 --wave 64",
    "gfx1100",
    "gfx1201 --mode cu",
    "gfx1250",
)


class CompilerTest(CommandTest):
    def test_the_builds_own_code_runs_on_the_simulator(self):
        targets = [path.stem for path in BUILD.glob("kernels/*.co")]
        self.assertLessEqual({"gfx900", "gfx1030"}, set(targets))
        for target in targets:
            self.dsbench("verify", "--simulate", target, *EVERY_WIDTH, env={"HIPCC": "false"})

    def test_banks_needs_no_compiler(self):
        self.dsbench("banks", "--simulate", "gfx1030", "-o", "-", env={"HIPCC": "false"})

    def test_a_target_that_the_disassembler_lacks_is_read_as_one_of_its_family(self):
        old = self.script(
            "old",
            'case "$*" in *gfx1036*|*gfx1250*) echo "not a recognized processor" >&2; exit 1 ;; '
            'esac; exec llvm-objdump-22 "$@"',
        )
        command = "verify --sequence ds_read_b32 --align 4 --simulate".split()
        env = {"DSBENCH_OBJDUMP": str(old), "HIPCC": "clang-22"}
        self.dsbench(*command, "gfx1036", env=env)
        self.refused("does not know gfx1250", *command, "gfx1250", env=env, status=3)

    def test_every_level_of_optimisation(self):
        for level in "1sz":
            compiler = self.script("compiler", f'exec clang-22 "$@" -O{level}')
            for machine in MACHINES:
                with self.subTest(level=level, machine=machine):
                    self.dsbench(
                        *f"verify --simulate {machine} --align 4 --lanes 5".split(),
                        *("--sequence", "ds_write2_b64 * 2", "--sequence", "ds_read_b96"),
                        env={"HIPCC": str(compiler), "DSBENCH_KERNELS": "."},
                    )
