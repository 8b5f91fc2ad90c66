"""Finding a runtime and a device, and saying why there is none."""
import os
import re
import unittest

from support import BUILD, HAS_GPU, ROOT, CommandTest, only, parse_csv

SIMULATOR = BUILD / "libdsbench-sim.so"
HIP_FUNCTIONS = set(re.findall(r"\((hip\w+),", (ROOT / "host/time/device/hip_abi.h").read_text()))
# The real runtime keeps its allocations to the end.
REAL_RUNTIME = {"LSAN_OPTIONS": "detect_leaks=0"}


class DevicesTest(CommandTest):
    def without_symbol(self, symbol, path):
        self.assertIn(symbol, SIMULATOR.read_bytes())
        return self.write(path, SIMULATOR.read_bytes().replace(symbol, symbol[:-1] + b"_"))

    @unittest.skipIf(HAS_GPU, "this machine has a GPU")
    def test_the_real_runtime_without_a_gpu(self):
        for command in ("devices", "verify", "run"):
            self.refused("no AMD GPU", command, status=3, env=REAL_RUNTIME)
        result = self.dsbench("doctor", status=3, env=REAL_RUNTIME)
        self.assertRegex(result.stdout, r"runtime +ok .*libamdhip64")
        self.assertRegex(result.stdout, r"permissions +failed .*amdgpu driver")
        self.assertIn("30 cases", self.dsbench("run", "--dry-run", env=REAL_RUNTIME).stdout)
        self.assertEqual([path.name for path in self.dir.iterdir()], ["tmp"])

    def test_a_runtime_that_is_missing_or_incomplete(self):
        self.refused("no HIP runtime", "devices", "--runtime", "./absent.so", status=3)
        library = self.without_symbol(b"hipEventRecord", "partial.so")
        self.refused("lacks hipEventRecord", "devices", "--runtime", library, status=3)

    def test_both_layouts_of_the_device_properties(self):
        old = self.without_symbol(b"hipGetDevicePropertiesR0600", "rocm5.so")
        for library, symbol in ((old, "Properties "), (SIMULATOR, "PropertiesR0600 ")):
            (device,) = self.rows("devices", "--runtime", library, sim="target=gfx942,log=calls")
            self.assertEqual(
                (device["target_id"], device["cus"], device["nominal_mhz"]),
                ("gfx942:xnack-", "16", "2000"),
            )
            self.assertIn(symbol, (self.dir / "calls").read_text())

    def test_rocm_path_is_searched_and_the_simulator_cannot_pass_for_a_gpu(self):
        (self.dir / "rocm" / "lib").mkdir(parents=True)
        os.symlink(SIMULATOR, self.dir / "rocm" / "lib" / "libamdhip64.so.7")
        rows = self.rows("run", "--align", "16", "-o", "-", env={"ROCM_PATH": "rocm"})
        self.assertEqual({row["source"] for row in rows}, {"simulated"})

    def test_the_chosen_device_gets_its_own_code(self):
        both = "gfx1036,gfx900"
        self.assertIn("gfx900", self.dsbench("verify", "--simulate", both, "--device", "1").stdout)
        self.assertIn("device 0 of 2", self.dsbench("verify", "--simulate", both).stderr)
        self.refused("no device 2", "verify", "--simulate", both, "--device", "2", status=3)
        visible = self.rows("devices", "--simulate", both, env={"HIP_VISIBLE_DEVICES": "1"})
        self.assertEqual(only(visible, device=0)["target_id"], "gfx900:xnack-")
        self.refused(
            "HIP_VISIBLE_DEVICES='-1'",
            "devices",
            "--simulate",
            both,
            status=3,
            env={"HIP_VISIBLE_DEVICES": "-1"},
        )

    def test_wgps_are_counted_whichever_way_the_runtime_counts(self):
        for flag in ("0", "1"):
            row = self.simulate("gfx1030", "--align", "16", env={"GPU_ENABLE_WGP_MODE": flag})[0]
            self.assertEqual((row["units"], row["peak_share"]), ("8", "0.5"))

    def test_gfx1250_has_no_wgp_mode_and_no_wave64(self):
        for flag in ("0", "1"):
            (device,) = self.rows(
                "devices", "--simulate", "gfx1250", env={"GPU_ENABLE_WGP_MODE": flag}
            )
            self.assertEqual((device["cus"], device["lds_bytes"]), ("16", str(320 << 10)))
        row = self.simulate("gfx1250", "--sequence", "ds_read_b128", "--align", "16")[0]
        self.assertEqual((row["units"], row["mode"], row["wave_size"]), ("16", "cu", "32"))
        for option in (("--wave", "64"), ("--mode", "wgp")):
            self.refused("only --wave 32 and --mode cu", "verify", "--simulate", "gfx1250", *option)

    def test_hotswap_is_turned_off_unless_the_user_has_chosen(self):
        run = ("run", "--sequence", "ds_read2_b32", "--align", "4", "-o", "-", "--simulate")
        for target, env, recorded, warns in (
            ("gfx1250-strict", {}, "HSA_HOTSWAP_DISABLE=1", False),
            ("gfx1250", {"HSA_HOTSWAP_DISABLE": "0"}, "HSA_HOTSWAP_DISABLE=0", True),
            ("gfx1250", {"HSA_HOTSWAP_ENABLE": "1"}, "HSA_HOTSWAP_ENABLE=1", True),
            ("gfx942", {}, "", False),
        ):
            result = self.dsbench(*run, target, env=env)
            (row,) = parse_csv(result.stdout)
            self.assertEqual((row["target"], row["overrides"]), (target, recorded))
            self.assertEqual("HotSwap is on" in result.stderr, warns)

    def test_only_a_real_gfx1201_says_how_many_published_cycles_agree(self):
        """The mock hands every call on, and so hides that it is the simulator."""
        words = "a b c d e f g h i j k".split()
        parameters = ", ".join(f"long {word}" for word in words)
        self.write(
            "mock.c",
            "#include <dlfcn.h>\nstatic void *sim;\n"
            "#define CALL(name) ((long (*)())dlsym(sim, #name))\n"
            "__attribute__((constructor)) static void start(void) {\n"
            f'sim = dlopen("{SIMULATOR}", RTLD_NOW); CALL(dsbenchSimulate)(0L); }}\n'
            + "".join(
                f"long {name}({parameters}) {{ return CALL({name})({', '.join(words)}); }}\n"
                for name in HIP_FUNCTIONS | {"hipGetErrorString"}
            ),
        )
        self.execute("cc", "-std=gnu11", "-shared", "-fPIC", "mock.c", "-o", "mock.so", "-ldl")
        run = ("run", "--sequence", "ds_read_b32", "--align", "4", "--latency", "--runtime")
        for library, says in (("./mock.so", True), (SIMULATOR, False)):
            messages = self.dsbench(*run, library, sim="target=gfx1201").stderr
            self.assertEqual("1 of 1 row agrees with the cycles" in messages, says, messages)

    def test_doctor_believes_a_runtime_that_offers_a_device(self):
        working = {
            "hipGetDeviceCount": "(int *count) { *count = 1; return 0; }",
            "hipGetDeviceProperties": "(char *bytes) { memset(bytes, 1, 396); "
            'strcpy(bytes + 396, "gfx1030"); return 0; }',
        }
        self.assertLessEqual(set(working), HIP_FUNCTIONS)
        self.write(
            "hip.c",
            '#include <string.h>\nconst char *hipGetErrorString(void) { return "a mock"; }\n'
            + "".join(
                f"int {name}{working.get(name, '(void) { return 1; }')}\n" for name in HIP_FUNCTIONS
            ),
        )
        self.execute("cc", "-shared", "-fPIC", "hip.c", "-o", "hip.so")
        absent = dict.fromkeys(("HIPCC", "DSBENCH_LLC", "DSBENCH_GNUPLOT"), "absent")
        result = self.dsbench("doctor", "--runtime", "./hip.so", status=3, env=absent)
        self.assertRegex(result.stdout, "permissions +ok +the runtime reaches a GPU")

    def test_doctor_passes_and_each_of_its_checks_can_fail(self):
        command = ("doctor", "--simulate", "gfx1030")
        self.assertEqual(self.dsbench(*command).stdout.count(" ok "), 8)
        self.write("gfx1030.co", "not code")
        for check, variable, value, cure in (
            ("device", "HIP_VISIBLE_DEVICES", "", "unset it"),
            ("code object", "DSBENCH_KERNELS", ".", "build again"),
            ("compiler", "HIPCC", "false", "set HIPCC"),
            ("gnuplot", "DSBENCH_GNUPLOT", "absent", "gnuplot-nox"),
            ("llc", "DSBENCH_LLC", "absent", "cannot run absent"),
        ):
            result = self.dsbench(*command, env={variable: value}, status=3)
            self.assertRegex(result.stdout, f"(?m)^{check} +failed .*{cure}")
        result = self.dsbench("doctor", "--runtime", "./absent.so", status=3)
        self.assertRegex(result.stdout, "runtime +failed .*ROCM_PATH")
