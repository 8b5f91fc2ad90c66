"""Audits of real llc builds, and of wrappers that make them misbehave."""
import collections
import json
import re
import shlex

from support import AWKWARD, PUBLISHED, CommandTest, measured, only

D123634 = (PUBLISHED / "d123634.txt", "--target", "gfx1030")
SMALL = [
    measured("ds_write_b32", 32, 1, 5, "gfx900"),
    measured("ds_write_b8 * 4", 32, 1, 3, "gfx900"),
]


def vector_tally(rows, selector):
    counts = collections.Counter(
        row["verdict"] for row in rows if (row["probe"], row["selector"]) == ("vector", selector)
    )
    return [counts[verdict] for verdict in ("confirmed", "tie", "contradicted", "unmeasured")]


def causes(printed):
    """The first line of each cause in the summary, which starts at the headline."""
    summary = printed[re.search("^(From )?LLVM", printed, re.M).start() :]
    return re.findall(r"^- (.*?)(?: \(\d+ findings?\))?\.$", summary, re.M)


class ReproducerTest(CommandTest):
    def run_test_file(self, path, llc, status):
        (run_line,) = [line for line in path.read_text().splitlines() if "RUN:" in line]
        command = run_line.removeprefix("; RUN: llc").replace("%s", shlex.quote(str(path)))
        self.execute("sh", "-c", llc + command.replace("FileCheck", "FileCheck-22"), status=status)


class AuditTest(ReproducerTest):
    def misbehaving(self, probe, action):
        """An llc that does `action` when its input holds the probe."""
        return self.script(
            "llc",
            f'[ "$1" = --version ] && exec llc-22 "$@"\nmodule=$(cat)\n'
            f"case $module in *{probe}*) {action} ;; esac\n"
            'printf "%s\\n" "$module" | llc-22 "$@"',
        )

    def small(self, *arguments, **options):
        return self.rows("audit", self.write_rows("in.csv", SMALL), *arguments, **options)

    def test_known_answers_on_the_published_rows(self):
        old = self.rows("audit", "--llc", "llc-14")
        new = self.rows("audit", "--llc", "llc-22")
        self.assertEqual(vector_tally(old, "sdag"), [14, 10, 19, 2])
        self.assertEqual(vector_tally(old, "gisel"), [14, 10, 19, 2])
        self.assertEqual(vector_tally(new, "sdag"), [25, 11, 3, 6])
        self.assertEqual(vector_tally(new, "gisel"), [22, 11, 10, 2])
        self.assertEqual(
            (new[0]["selector"], new[0]["chosen"], new[0]["ratio"]),
            ("gisel", "ds_write2_b64", "3.3026"),
        )
        self.assertEqual(
            only(
                new,
                target="gfx1030",
                direction="write",
                bits=64,
                align=2,
                probe="i16",
                selector="sdag",
            )["chosen"],
            "ds_write_b64",
        )
        self.assertEqual({row["probe"] for row in new}, set("vector i8 i16 i32 i64 memcpy".split()))
        self.assertEqual(
            {(row["target"], row["bits"], row["align"]) for row in new if row["wins_on"]},
            {("gfx1030", "64", "1")},
        )

    def test_the_summary_gives_each_llc_its_own_causes(self):
        merging = "The vectoriser merges adjacent scalars into a misaligned access"
        brief = ("audit", "--llc", "llc-22", "--brief")
        new = self.screen(*brief)
        self.assertEqual(
            causes(new),
            ["GlobalISel keeps a misaligned access whole, unlike SelectionDAG", merging],
        )
        self.assertIn("10 contradicted", new)
        self.assertEqual(re.findall(r"(\d) findings on", new), ["6", "2"])
        self.assertIn("1 that should reverse in an array, 1 resting on a lucky offset", new)
        self.assertEqual(new.count("Mekhanoshin"), 1)
        names = re.findall("Reproducer: (.*)", self.screen(*brief, "--emit-tests", "t"))
        self.assertEqual(len(names), 2)
        for name in names:
            self.run_test_file(self.dir / "t" / name, "llc-22", 0)

        old = self.screen("audit", "--llc", "llc-14", "--brief")
        self.assertNotIn("GlobalISel", old)
        self.assertIn("Each selector prefers a two-address instruction to one wide access", old)
        self.assertNotIn(".ll", old, "no reproducer was written")
        full = self.dsbench("audit", "--llc", "llc-14", env={"COLUMNS": ""})
        self.assertTrue(full.stdout.endswith(old))
        self.assertEqual((full.stdout + full.stderr).count("Mekhanoshin"), 1)

    def test_a_lucky_rival_hides_no_loss_to_another(self):
        for three_words, evidence in ((4, []), (2, ["2.00x as long as ds_write_b32 * 3"])):
            times = {"ds_write_b96": 4, "ds_write_b32 + ds_write_b64": 1}
            times["ds_write_b32 * 3"] = three_words
            rows = [measured(label, 96, 4, time, stride=0) for label, time in times.items()]
            audit = ("audit", self.write_rows("in.csv", rows), "--llc", "llc-15", "--brief")
            self.assertEqual(
                re.findall(r"takes (.*)\.$", self.dsbench(*audit).stdout, re.M), evidence
            )

    def test_the_summary_leads_with_the_worst_loss_that_needs_no_luck(self):
        times = {"ds_write_b96": 8, "ds_write_b32 + ds_write_b64": 1, "ds_write_b32 * 3": 4}
        rows = [measured(label, 96, 4, time, stride=0) for label, time in times.items()]
        times = {"ds_write_b96": 6, "ds_write_b32 * 3": 2}
        rows += [measured(label, 96, 8, time, stride=0) for label, time in times.items()]
        audit = ("audit", self.write_rows("in.csv", rows), "--llc", "llc-22", "--brief")
        self.assertEqual(re.findall(r"takes (\S+)", self.dsbench(*audit).stdout), ["3.00x"])

    def test_another_chip_is_cited_only_for_the_same_pair(self):
        for rival, wins_on in (("ds_read_b64 * 2", ""), ("ds_read2_b32 * 2", "gfx900 gfx1030")):
            times = {"ds_read2_b64": 4, rival: 2}
            rows = [measured(a, 128, 8, b, "gfx1100", stride=0) for a, b in times.items()]
            verdicts = self.rows("audit", self.write_rows("in.csv", rows), "--llc", "llc-15")
            self.assertEqual(only(verdicts, probe="vector", selector="sdag")["wins_on"], wins_on)

    def test_a_verdict_says_when_it_lacks_a_rival_that_should_win(self):
        times = {"ds_read_b96": 8, "ds_read_b64 + ds_read_b32": 12}
        rows = [measured(label, 96, 16, time, "gfx950") for label, time in times.items()]
        audit = ("audit", self.write_rows("in.csv", rows), "--llc", "llc-22")
        row = only(self.rows(*audit, "--missing", "list"), probe="vector", selector="sdag")
        self.assertEqual((row["verdict"], row["untimed_rival"]), ("confirmed", "ds_read_b128"))
        self.assertIn("--sequence 'ds_read_b96' --sequence 'ds_read_b128'", row["note"])
        self.assertIn("ds_read_b128", (self.dir / "list").read_text().splitlines())
        self.assertIn("would lose to a rival that has no row", self.screen(*audit, "--brief"))
        # Only a read, and only one that is aligned by 16, may fetch a dword more.
        for way, align, expected in (("read", 16, True), ("read", 8, False), ("write", 16, False)):
            rows = [measured(f"ds_{way}_b{n}", n, align, 129 - n, "gfx950") for n in (96, 128)]
            self.write_rows("in.csv", rows)
            rivals = {row["rival"] for row in self.rows(*audit) if row["bits"] == "96"}
            self.assertEqual(f"ds_{way}_b128" in rivals, expected)

    def test_an_llc_may_emit_the_wider_read(self):
        self.write("edit.sed", "/^read_96_align_16_vector:/,/ds_read/s/b96 v\\[0:2/b128 v[0:3/")
        llc = self.script("llc", f'llc-22 "$@" | sed -f {self.dir}/edit.sed')
        rows = [measured(f"ds_read_b{n}", n, 16, time, "gfx950") for n, time in ((96, 8), (128, 4))]
        patch = ("audit", self.write_rows("in.csv", rows), "--baseline", "llc-22", "--llc", llc)
        row = only(self.rows(*patch), selector="sdag")
        self.assertEqual((row["chosen"], row["gain"]), ("ds_read_b128", "2.0000"))

    def test_options_reach_only_their_own_llc_and_its_reproducers(self):
        times = {"ds_read2_b64 offset1:72": 4, "ds_read_b64; ds_read_b64 offset:576": 8}
        rows = [measured(label, 128, 8, time, stride=8) for label, time in times.items()]
        audit = ("audit", self.write_rows("in.csv", rows), "--llc", "llc-22")
        off = "-mattr=-load-store-opt"
        changes = self.rows(*audit, "--baseline-option", off, "--check")
        self.assertEqual({(row["change"], row["gain"]) for row in changes}, {("faster", "2.0000")})
        patch = ("--baseline", "llc-22", "--llc-option", off, "--llc-option=-O2")
        printed = self.dsbench(*audit, *patch, "--check", "--emit-tests", "t", status=1).stdout
        self.assertIn(f"(llc-22 {off} -O2)", printed)
        self.run_test_file(self.dir / "t/gfx1030-sdag-read_128_align_8_i64_pair.ll", "llc-22", 0)
        for option, message in (
            ("-mcpu=gfx900", "the target comes from"),
            ("--global-isel", "both selectors"),
            ("-x $(touch hit)", "may hold only"),
            ("in.csv", "not one option"),
        ):
            self.refused(message, *audit, "--baseline-option", option)
        self.refused("-no-such-option", *audit, "--llc-option", "-no-such-option", status=3)

    def test_ranks_steer_the_vectoriser_from_llvm_16(self):
        for llc, chosen in (("llc-15", "ds_write_b32"), ("llc-22", "ds_write_b8 * 4")):
            row = only(self.small("--llc", llc), probe="i8", selector="sdag")
            self.assertEqual(row["chosen"], chosen)

    def test_triple_and_features_pass_through(self):
        for options, chosen in (
            ((), "ds_write_b32"),
            (("--triple", "amdgcn--"), "ds_write_b8 * 4"),
            (("--mattr", "-unaligned-access-mode"), "ds_write_b8 * 4"),
        ):
            rows = self.small("--llc", "llc-22", *options)
            self.assertEqual(only(rows, probe="vector", selector="sdag")["chosen"], chosen)
        self.refused(
            "does not know the feature '+typo'", "audit", "in.csv", "--mattr", "+typo", status=3
        )
        self.refused("may hold only", "audit", "--mattr", "$(touch hit)")

    def test_rows_from_cu_mode_are_audited_in_cu_mode(self):
        for mode, chosen in (("cu", "ds_read_b64"), ("wgp", "ds_read2_b32")):
            path = self.write_rows(
                "in.csv", [measured("ds_read_b64", 64, 1, 5, "gfx1010", mode=mode)]
            )
            rows = self.rows("audit", path, "--llc", "llc-22")
            self.assertEqual(only(rows, probe="vector", selector="sdag")["chosen"], chosen)

    def test_llc_is_not_blamed_for_avoiding_the_gfx101x_bug(self):
        times = {"ds_write_b96": 1, "ds_write2_b32 + ds_write_b32": 5, "ds_write_b32 * 3": 6}
        rows = [measured(label, 96, 4, time, "gfx1010") for label, time in times.items()]
        verdicts = self.rows("audit", self.write_rows("in.csv", rows), "--llc", "llc-22")
        self.assertEqual(only(verdicts, probe="vector", selector="sdag")["verdict"], "confirmed")

    def test_a_width_with_no_probe_is_not_dropped_in_silence(self):
        path = self.write_rows("in.csv", [measured("ds_read_u16 * 3", 48, 2, 5)])
        self.assertIn("1 cell not audited", self.dsbench("audit", path).stderr)

    def test_an_input_is_never_overwritten(self):
        path = self.write_rows("in.csv", SMALL)
        self.refused("would overwrite", "audit", path, "--missing", "./in.csv")

    def test_a_choice_that_moves_wrong_data(self):
        path = self.write_rows(
            "in.csv", [measured("ds_write_b32", 32, 1, None, "gfx900"), SMALL[1]]
        )
        printed = self.dsbench("audit", path, "--llc", "llc-22", "--check", status=1).stdout
        self.assertIn("ds_write_b32 moves wrong data", printed)

    def test_without_the_option_rocms_llc_wins_and_then_the_newest(self):
        (self.dir / "rocm/llvm/bin").mkdir(parents=True)
        self.script("rocm/llvm/bin/llc", 'exec llc-15 "$@"')
        self.assertTrue(self.small(env={"ROCM_PATH": "rocm"})[0]["llc_version"].startswith("15."))
        self.assertGreaterEqual(int(self.small(env={"ROCM_PATH": "."})[0]["llc_version"][:2]), 22)
        self.refused(
            "no llc in ROCm or on PATH", "audit", status=3, env={"ROCM_PATH": ".", "PATH": "."}
        )

    def test_a_crash_or_a_hang_costs_only_its_own_probe(self):
        for action, cause in (("kill -SEGV $$", "crashed"), ("exec sleep 100", "did not finish")):
            llc = self.misbehaving("write_32_align_1_i16", action)
            rows = self.small("--llc", llc, "--timeout", "2", status=3)
            self.assertEqual({row["probe"] for row in rows if row["verdict"] == "failed"}, {"i16"})
            self.assertIn(cause, only(rows, probe="i16", selector="sdag")["note"])
            self.assertEqual(only(rows, probe="i8", selector="gisel")["verdict"], "confirmed")

    def test_an_llc_that_always_hangs_is_given_up(self):
        rows = self.small(
            "--llc", self.misbehaving("define", "exec sleep 100"), "--timeout", "1", status=3
        )
        self.assertIn("not asked again", rows[-1]["note"])

    def test_an_unknown_target_does_not_lose_the_others(self):
        path = self.write_rows("in.csv", [*SMALL, measured("ds_write_b32", 32, 1, 5, "gfx1201")])
        result = self.refused(
            "does not know the target 'gfx1201'", "audit", path, "--llc", "llc-14", status=3
        )
        self.assertRegex(result.stdout, "contradicted +gfx900")
        self.refused("cannot run ./absent", "audit", "--llc", "./absent", status=3)

    def test_a_fallback_is_not_passed_off_as_global_isel(self):
        # GlobalISel cannot translate this constraint, so llc really falls back.
        self.write("edit.sed", '/@write_32_align_1_vector/a call void asm "", "I"(i32 1)')
        llc = self.script("llc", f'sed -f {self.dir}/edit.sed | llc-15 "$@"')
        rows = self.small("--llc", llc)
        self.assertEqual(
            [
                (row["selector"], row["probe"], row["chosen"])
                for row in rows
                if row["verdict"] == "fallback"
            ],
            [("gisel", "vector", "")],
        )

    def test_batching_changes_no_choice(self):
        self.assertEqual(
            self.small("--llc", "llc-22", "--batch", "1"), self.small("--llc", "llc-22")
        )

    def test_a_patch_shows_its_gain_and_only_a_regression_fails(self):
        gains = self.rows("audit", *D123634, "--baseline", "llc-14", "--llc", "llc-15", "--check")
        row = only(gains, direction="read", align=4, probe="vector")
        self.assertEqual(
            (row["selector"], row["baseline"], row["chosen"], row["gain"]),
            ("sdag", "ds_read2_b64", "ds_read2_b32 * 2", "3.2000"),
        )
        result = self.dsbench(
            "audit", *D123634, "--baseline", "llc-15", "--llc", "llc-14", "--check", status=1
        )
        losses = result.stdout
        shown = len(re.findall("^slower ", losses, re.M))
        self.assertIn(f" {shown} slower,", losses)
        self.assertIn(f"--check: {shown} regressions", result.stderr)
        self.assertRegex(losses, "slower +gfx1030 +read +128 +4 .* 0.31 ")
        same = self.dsbench("audit", *D123634, "--baseline", "llc-22", "--llc", "llc-22", "--check")
        self.assertIn("no choice changed", same.stdout)

    def test_an_unmeasured_change_names_its_command_and_goes_once_that_has_run(self):
        rows = [measured(label, 128, 2, 5) for label in ("ds_read_b128", "ds_read2_b64")]
        path = self.write_rows("in.csv", rows)
        patch = ("audit", path, "--baseline", "llc-14", "--llc", "llc-15")
        change = only(self.rows(*patch), probe="i32", selector="sdag", change="unmeasured")
        self.assertIn("'ds_read2_b32 offset1:1; ds_read2_b32 offset0:2 offset1:3'", change["note"])
        more = [measured(label, 128, 2, 5) for label in ("ds_read_b128", change["baseline"])]
        changes = self.rows(*patch, self.write_rows("more.csv", more))
        for probe, verdicts in (("i32", ["same"]), ("i16", ["unmeasured"] * 2)):
            found = [c for c in changes if (c["probe"], c["selector"]) == (probe, "sdag")]
            self.assertEqual([c["change"] for c in found], verdicts)

    def test_a_check_needs_something_to_judge_unless_a_patch_changes_nothing(self):
        alone = self.write_rows("in.csv", [measured("ds_read_b128", 128, 4, 5)])
        check = ("audit", alone, "--check", "--llc", "llc-15")
        self.refused("nothing to judge", *check)
        self.refused("nothing to judge", *check, "--baseline", "llc-14")
        self.dsbench(*check, "--baseline", "llc-15")
        self.write_rows("in.csv", [measured("ds_read_b128", 128, 4, 5, metric="latency")])
        result = self.refused("nothing to judge", *check, "--baseline", "llc-15")
        self.assertIn("dsbench choices --target gfx1030", result.stderr)
        self.refused("dsbench choices --target gfx942", "audit", "--target", "gfx942")

    def test_only_a_run_of_the_same_case_answers_what_is_unmeasured(self):
        for other, hidden in (
            ({}, True),
            ({"waves": 16}, False),
            ({"stride": 0}, False),
            ({"wave_size": 64}, False),
        ):
            case = dict(target="gfx1030", waves=4, stride=4, wave_size=32)
            rows = [{**SMALL[0], **case, "table": "first"}]
            rows += [{**row, **case, **other, "table": "second"} for row in SMALL]
            verdicts = self.rows("audit", self.write_rows("in.csv", rows), "--llc", "llc-15")
            self.assertEqual({row["table"] for row in verdicts} == {"second"}, hidden, other)

    def test_the_suggested_run_answers_a_sequence_that_starts_at_an_offset(self):
        late = measured("ds_read_b32 offset:4; ds_read_b32 offset:8", 64, 8, 2, table="one")
        again = [measured(name, 64, 8, 1, table="two") for name in ("ds_read_b64", "ds_read2_b32")]
        for rows, verdict in (([late], "unmeasured"), ([late, *again], "tie")):
            verdicts = self.rows("audit", self.write_rows("in.csv", rows), "--llc", "llc-22")
            self.assertEqual({row["verdict"] for row in verdicts}, {verdict})

    def test_only_plain_accesses_compete_and_each_footprint_once(self):
        def row(label, seconds, direction="read", **columns):
            columns = {"format_version": 2, "direction": direction, "lanes": "", **columns}
            return {**measured(label, 32, 4, seconds), **columns}

        rows = [
            row("ds_read_b32", 5),
            row("ds_read_u16 * 2", 9),
            row("ds_read_i16; ds_read_i16 offset:2", 1),
            row("ds_read_addtid_b32", 1),
            row("ds_add_rtn_u32", 1, "atomic"),
            row("ds_bpermute_b32", 1, "crosslane"),
            row("ds_read_u8 * 4", 1, lanes=8),
        ]
        printed = self.dsbench(
            "audit", self.write_rows("in.csv", rows), "--llc", "llc-15", "--format", "json"
        ).stdout
        self.assertEqual(
            {(v["chosen"], v["rival"], v["rival_seconds"]) for v in json.loads(printed)},
            {("ds_read_b32", "ds_read_u16 * 2", 9)},
        )
        rows[0] = row("ds_read_u16_d16_hi offset:2; ds_read_u16_d16", 5, align=2)
        rows[1] = row("ds_read_b32", 9, align=2)
        verdicts = self.rows("audit", self.write_rows("in.csv", rows[:2]), "--llc", "llc-22")
        self.assertEqual(only(verdicts, probe="i16", selector="sdag")["verdict"], "confirmed")

    def test_a_finding_says_where_the_pattern_changes_the_winner(self):
        rows = [{**row, "stride": 0} for row in SMALL]
        rows += [{**SMALL[0], "stride": 4}, {**SMALL[1], "stride": 4, "seconds": 12}]
        rows += [{**measured("ds_write_b16 * 2", 32, 1, 5, "gfx900"), "stride": 4}]
        path = self.write_rows("in.csv", rows)
        printed = self.dsbench("audit", path, "--llc", "llc-15", "--emit-tests", "t").stdout
        self.assertIn("1 where the winner changes with the pattern", printed)
        self.assertRegex(printed, "tie +gfx900 +write +32 +1 +dense .* winner changes")
        test = (self.dir / "t/gfx900-sdag-write_32_align_1_vector.ll").read_text()
        self.assertIn("The winner changes with the pattern", test.replace("\n;", ""))

    def test_emitted_tests_reproduce_the_choice_until_it_is_mended(self):
        for llc in ("llc-14", "llc-22"):
            rows = self.rows("audit", *D123634, "--llc", llc, "--emit-tests", llc)
            tests = list((self.dir / llc).iterdir())
            self.assertEqual(len(tests), sum(row["verdict"] == "contradicted" for row in rows))
            for path in tests:
                self.assertNotIn("undef", path.read_text())
                self.run_test_file(path, llc, 0)
        mended = self.dir / "llc-14" / "gfx1030-sdag-read_128_align_4_vector.ll"
        self.assertIn("3.20 times", mended.read_text().replace("\n;", ""))
        self.run_test_file(mended, "llc-15", 1)
        text = (self.dir / "llc-22" / "gfx1030-gisel-read_128_align_4_vector.ll").read_text()
        self.assertIn("SelectionDAG emits ds_read2_b32 * 2", text.replace("\n;", ""))

    def test_text_in_an_emitted_test_stays_a_comment(self):
        rows = [{**row, "device": AWKWARD + " CHECK-COUNT-2: x"} for row in SMALL]
        self.dsbench(
            "audit", self.write_rows("in.csv", rows), "--llc", "llc-22", "--emit-tests", "t"
        )
        path = self.dir / "t" / "gfx900-sdag-write_32_align_1_vector.ll"
        self.assertNotIn("END.", path.read_text())
        self.run_test_file(path, "llc-22", 0)

    def test_audit_run_audit_leaves_nothing_unmeasured(self):
        audit = ("audit", "--llc", "llc-22", "--allow-simulated", "--target", "gfx1010")
        self.dsbench(
            "run",
            "--simulate",
            "gfx1010",
            "--sequence",
            "ds_read_b128",
            "--sequence",
            "ds_write_b96",
            "--align",
            "8",
            "-o",
            "first.csv",
        )
        first = self.rows(*audit, "first.csv", "--missing", "missing.txt")
        self.assertEqual({row["verdict"] for row in first}, {"unmeasured"})
        self.dsbench("run", "--simulate", "gfx1010", "--sequences", "missing.txt", "-o", "more.csv")
        for files in (["more.csv"], ["first.csv", "more.csv"]):
            self.assertNotIn("unmeasured", [row["verdict"] for row in self.rows(*audit, *files)])

        command = shlex.split(first[0]["note"], comments=True)[1:]
        self.dsbench(*command, "--simulate", "gfx1010", "-o", "one.csv")
        row = only(
            self.rows(*audit, "one.csv"), probe=first[0]["probe"], selector=first[0]["selector"]
        )
        self.assertNotEqual(row["verdict"], "unmeasured")
