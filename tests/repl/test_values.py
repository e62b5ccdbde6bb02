#!/usr/bin/env python3
"""`it`, tables, and vectors of distributions at the prompt."""

import json
import unittest

from splc import SplcTest, splc


class Values(SplcTest):
    def type(self, *lines, status=0):
        typed = "\n".join([":set format json", ":set paths 4000", *lines])
        done = splc("repl", cwd=self.folder, typed=typed)
        self.assertEqual(done.returncode, status, done.stderr)
        self.errors = done.stderr
        self.outputs = [json.loads(line)["outputs"] for line in done.stdout.splitlines()]
        return [[output["mean"] for output in outputs] for outputs in self.outputs]

    def test_it_is_the_last_result(self):
        self.assertEqual(self.type("1 - 3", "it ^ 2", "it + it"), [[-2], [4], [8]])
        mean, twice = self.type("uniform", "2 * it")
        self.assertEqual(2 * mean[0], twice[0])

    def test_it_keeps_its_shape(self):
        value = "{z = (1, [2, 3]), a = [{on = True, none = range 0}], m = [[4], [5]]}"
        uses = (
            "(first it.z + sum (second it.z) + it.m[1][0], it.a[0].on && length it.a[0].none == 0)"
        )
        self.assertEqual(self.type(value, uses, "first it")[1:], [[11, 1], [11]])
        self.assertEqual(self.type("return (2, True)", "first it + second it")[1], [3])

    def test_a_definition_keeps_the_value_that_it_had(self):
        found = self.type("7", "kept = it", "1", "kept + it", ":save kept.spl")
        self.assertEqual(found[2], [8])
        self.assertEqual(self.means("run", "kept.spl", "kept"), [7])

    def test_a_failure_or_another_it_leaves_it_alone(self):
        self.assertEqual(self.type("7", "sqrt (-1)", "it", status=1), [[7], [7]])
        self.assertEqual(
            self.type("7", "(\\it -> it) 2", "it = 5", "1", "it"), [[7], [2], [1], [5]]
        )
        self.type("it", status=1)
        self.assertIn("`it`", self.errors)

    def test_tables(self):
        self.write("a curve.csv", "Tenor,Rate\n6M,1%\n1Y,-2%\n")
        self.write("m.csv", ",80,100\n1,5,6\n2,7,8\n")
        found = self.type(
            'rates = @"a curve.csv":rate -- not @this',
            'dot rates (@"a curve.csv":tenor)',
            "f m = do",
            "  let axes = (@m.csv::rows, @m.csv::columns)",
            "  return (interpolate2 (first axes) (second axes) m 1 90)",
            "f @m.csv",
            ":greeks f @m.csv",
        )
        self.assertEqual(found, [[-0.015], [5.5], [5.5]])
        self.assertEqual(
            [greek["mean"] for greek in self.outputs[2][0]["greeks"]], [0.5, 0.5, 0, 0]
        )

    def test_a_missing_table_drops_its_item_alone(self):
        self.assertEqual(self.type("x = 1", "x = sum", "  @none.csv", "x", status=1), [[1]])
        self.assertRegex(self.errors, r"^error: [^\n]*none.csv[^\n]*\n(hint: .*\n)?$")

    def test_a_vector_of_distributions_is_priced(self):
        found = self.type("map exponential (1 + range 6)", "it[5]", "[[return 1], [return 2]]")
        for rate, output in enumerate(self.outputs[0], 1):
            self.assertAlmostEqual(output["mean"], 1 / rate, delta=4.5 * output["stderr"])
        self.assertEqual(found[1:], [found[0][5:], [1, 2]])
        self.assertEqual(self.means("eval", "\\a -> map return [a, 2 * a]", 3), [3, 6])


if __name__ == "__main__":
    unittest.main()
