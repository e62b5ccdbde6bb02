"""Greeks at the prompt, where a call of a function stands for an entry with its arguments."""

import json
import subprocess
import unittest

from splc import HANG_SECONDS, SPLC

DEFINITIONS = r"""
area x y = x * y
capped x cap = min x cap
pick m isFirst = if isFirst then 3 * m[0][1] else m[1][0]
noisy x = fmap (\z -> x * z * z) normal
ladder n = sum (range n)
side = {long = [4, 5]}
:set format json
:set paths 100
"""


class Prompt(unittest.TestCase):
    def pipe(self, text, *options, status=0):
        done = subprocess.run(
            [SPLC, *options],
            input=DEFINITIONS + text,
            capture_output=True,
            encoding="utf-8",
            timeout=HANG_SECONDS,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def greeks(self, text, *options):
        reports = map(json.loads, self.pipe(text, *options).stdout.splitlines())
        outputs = (report["outputs"][0] for report in reports)
        return [{greek["wrt"]: greek["mean"] for greek in o.get("greeks", [])} for o in outputs]

    def test_any_operand_is_an_argument(self):
        for call, x, y in [
            ("area 2 3", 2, 3),
            ("area 25% 5e-1 -- small", 0.25, 0.5),
            ("area (-1)(area 2 2)", -1, 4),
            ("area side.long[1] [6, 7][0]", 5, 6),
            ("area 1970-01-03\n  (1 + -- (\n  2)", 2, 3),
        ]:
            with self.subTest(call):
                self.assertEqual(self.greeks(call, "--greeks=x,y"), [{"x": y, "y": x}])

    def test_all_come_on_request(self):
        first, second = self.greeks(":greeks pick [[1, 2], [3, 4]] True\narea 2 3")
        self.assertEqual(first, {"m[0][0]": 0, "m[0][1]": 3, "m[1][0]": 0, "m[1][1]": 0})
        self.assertEqual(second, {})
        self.assertIn("no Greeks", self.pipe(":greeks area 2 3 + 1", status=1).stderr)

    def test_other_expressions_are_priced_as_ever(self):
        text = "1 + 2\narea 2 3+1\narea 2 3 * 2\narea 2 $ 3\nladder 3\nnormal\nfmap sin (noisy 1)"
        alone, done = self.pipe(text), self.pipe(":set greeks x,n\n:set bump x=1\n" + text)
        for found, wanted in zip(done.stdout.splitlines(), alone.stdout.splitlines(), strict=True):
            self.assertEqual(json.loads(found)["outputs"], json.loads(wanted)["outputs"])
        self.assertEqual(done.stderr.count("note: this has no Greeks"), 2)
        self.assertRegex(done.stderr, "note: .*`n`.*length")

    def test_a_function_gets_those_that_it_has(self):
        text = ":set greeks x,y,x : y\n:set greek-method y=bump\ncapped 2 inf"
        self.assertEqual(self.greeks(text), [{"x": 1}])
        self.assertIn("`capped` has only `x`", self.pipe(text).stderr)

    def test_settings_are_replaced_kept_and_cleared(self):
        show = ":set greeks\n:set greek-method\n:set bump\n"
        text = (
            ":set greeks y\n:set bump x=1,y=2\n:set bump y=5%\n:set greek-method bump,x=adjoint\n"
        )
        text += ":set greeks a,,b\n:set bump x=7,y=0\n" + show
        text += ":set greeks off\n:set greek-method off\n:set bump off\n" + show
        lines = self.pipe(text, "--greeks=x", status=1).stdout.splitlines()
        self.assertEqual(
            [line.split(maxsplit=1)[1] for line in lines],
            ["y", "bump,x=adjoint", "x=1,y=0.05", "off", *["what suits each Greek"] * 2],
        )

    def test_emit_shows_them_and_a_picture_does_without(self):
        self.assertNotEqual(
            self.pipe(":emit noisy 2", "--greeks=x").stdout, self.pipe(":emit noisy 2").stdout
        )
        self.assertEqual(
            self.pipe(":plot noisy 2", "--greeks=x").stdout, self.pipe(":plot noisy 2").stdout
        )


if __name__ == "__main__":
    unittest.main()
