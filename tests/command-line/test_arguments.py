"""Commands, options and ARGs."""

import unittest

from splc import SplcTest


class Arguments(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("p.spl", "both spot σ = (spot, σ)\nmain x = fmap (\\u -> x * u) uniform\n")

    def test_values_are_bare_or_named_constant_expressions(self):
        for words, wanted in [
            (["1", "2"], [1, 2]),
            (["σ=5%", "spot=1/4"], [0.25, 0.05]),
            (["-1", "σ=-.5"], [-1, -0.5]),
            (["−2", "sqrt 9"], [-2, 3]),
            (["1970-01-03", "1_000"], [2, 1000]),
        ]:
            with self.subTest(words):
                self.assertEqual(self.means("run", "p.spl", "both", *words), wanted)

    def test_the_entry_defaults_to_main(self):
        self.assertEqual(self.report("run", "p.spl", "2", "--paths=1")["entry"], "main")

    def test_a_wrong_argument_is_named(self):
        for words, pattern in [
            (["spot=1"], "missing.*`σ`"),
            (["spot=1", "spot=2", "σ=1"], "`spot` is given twice"),
            (["1", "2", "spot=3"], "`spot` is given twice"),
            (["spit=1", "σ=1"], "(?s)`spit`.*spot"),
            (["1", "2", "3"], "`3` is one argument too many"),
            (["spot=1+", "σ=1"], "spot"),
            (["spot=", "σ=1"], "spot"),
            (["spot=normal", "σ=1"], "spot"),
            (["spot=0/0", "σ=1"], "spot"),
            (["spot=0,5", "σ=1"], "comma"),
        ]:
            with self.subTest(words):
                self.refuse(2, pattern, "run", "p.spl", "both", *words)

    def test_options_stand_anywhere_in_either_form(self):
        report = self.report("--seed", "7", "run", "--paths=12", "p.spl", "--dt", "1/4", "x=1")
        self.assertEqual((report["seed"], report["paths"], report["dt"]), (7, 12, 0.25))

    def test_defaults(self):
        report = self.report("eval", "uniform")
        self.assertEqual((report["seed"], report["paths"], report["dt"]), (1, 10**6, 1 / 365))

    def test_path_counts_may_be_spelt_in_several_ways(self):
        for text in "1500", "1_500", "1.5e3", "15E+2":
            self.assertEqual(self.report("eval", "uniform", "--paths", text)["paths"], 1500)

    def test_each_64_bit_seed_has_its_own_digits(self):
        seeds = [0, 1, 2, 2**32, 2**63, 2**64 - 2, 2**64 - 1]
        reports = [self.report("eval", "uniform", "--paths=1", "--seed", seed) for seed in seeds]
        self.assertEqual([report["seed"] for report in reports], seeds)
        self.assertEqual(len({report["outputs"][0]["mean"] for report in reports}), len(seeds))

    def test_a_wrong_option_value_is_a_usage_error(self):
        for option, values in {
            "paths": ["0", "-1", "1.5", "1e30", "many", "1,000"],
            "seed": ["-1", str(2**64), "0.5"],
            "dt": ["0", "-1", "0/0", "normal", "1/"],
            "lanes": ["0", "3", "64"],
            "format": ["xml"],
            "precision": ["f16"],
            "rng": ["dice"],
        }.items():
            self.refuse(2, "needs a value", "eval", "1", f"--{option}")
            for value in values:
                with self.subTest(option=option, value=value):
                    self.refuse(2, option, "eval", "1", f"--{option}={value}")

    def test_a_near_miss_gets_a_hint(self):
        self.refuse(2, "`--paths`", "eval", "1", "--path", "1")
        self.refuse(2, "`splc check`", "chekc", "p.spl")
        self.refuse(2, "`splc run p.spl`", "p.spl")
        self.refuse(2, "`both`", "run", "p.spl", "btoh")

    def test_a_missing_file_is_a_usage_error(self):
        self.refuse(2, "splc run FILE", "run")
        self.refuse(2, "cannot read absent.spl", "run", "absent.spl")
        self.refuse(2, "cannot read", "check", ".")

    def test_help_and_version(self):
        self.assertRegex(self.succeed("--version").stdout, r"^splc \d+\.\d+\.\d+\n$")
        text = self.succeed("--help").stdout
        for command in "run", "eval", "check", "emit", "devices":
            self.assertIn(f"splc {command}", text)

    def test_check_runs_nothing(self):
        self.write("nan.spl", "main = sqrt (-1)")
        self.assertEqual(self.succeed("check", "nan.spl").stderr, "")
        self.refuse(1, "^bad.spl:1:12: error", "check", self.write("bad.spl", "main = 1 + True"))

    def test_emit_prints_the_kernel_or_the_ir(self):
        self.assertIn("__kernel", self.succeed("emit", "p.spl", "x=1").stdout)
        self.assertIn("for each path", self.succeed("emit", "p.spl", "x=1", "--ir").stdout)

    def test_new_values_need_no_new_kernel(self):
        first = self.succeed("emit", "p.spl", "x=1", "--seed=1", "--dt=1").stdout
        self.assertEqual(first, self.succeed("emit", "p.spl", "x=2", "--seed=2", "--dt=2").stdout)


if __name__ == "__main__":
    unittest.main()
