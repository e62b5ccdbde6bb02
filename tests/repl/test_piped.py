"""The prompt with piped input: how lines become items, and what the commands print."""

import json
import math
import random
import signal
import subprocess
import unittest

from prompt import PromptTest
from splc import SPLC

LIFTED = "  -- lifted: it also takes traces and vectors\n"


class Items(PromptTest):
    def test_results_come_without_prompts_or_history(self):
        for words in [(), ("repl",)]:
            self.assert_prints("1 + 2\nx = 4\nx > 3\nx * x", "3\nTrue\n16\n", *words)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_definitions_stand_in_any_order(self):
        text = "main = f 1\n\n-- Adds.\nf :: Real -> Real\n\nf x = x + k\nk = 2\nk :: Time\nmain\n"
        self.assert_prints(text + ":type k\n", "3\nk :: Time\n")

    def test_items_go_on_as_in_a_file(self):
        for text in [
            "2 *\n3",
            "2\n  * 3",
            "x = 2\n\n-- why\n  * 3\nx",
            "f x\n  = x * 3\nf 2",
            "f :: Real\n  -> Real\nf x = x * 3\nf 2",
            "if 1 > 2\nthen 5\nelse 6",
            "let a = 2\n    b = 3\nin a * b",
            "r = {\na = 2,\nb = 3\n}\nr.a * r.b",
            "{- one\n:quit\n\n-}\n6",
            "    x = 2\n      * 3\n    y = x\n    y",
            "\ufeffx = 2\r\n\t* 3\r\nx\r\n",
            "σ = 2\rσ * 3\r",
        ]:
            with self.subTest(text):
                self.assert_prints(text, "6\n")

    def test_do_blocks(self):
        for text in [
            "do\n  x <- return 2\n  let y = 3\n  return (x * y)\n",
            "do\nx <- return 2\nreturn (x * 3)\n",
            "d = do\n  x <- do\n    y <- return 2\n    return y\n\n  return $ x\n    * 3\nd\n",
        ]:
            with self.subTest(text):
                self.assert_prints(
                    text, "value,value_stddev,value_stderr\n6,0,0\n", "--paths=4", "--format=csv"
                )

    def test_an_unfinished_item_does_not_take_the_next_with_it(self):
        for start in [
            "x = (1 +",
            "x = do\n  z <- normal",
            "1 +\n",
            "x :: Real",
            "if True\n:set dt 1",
        ]:
            with self.subTest(start):
                self.assert_fails(start + "\ny = 2\ny\n", "2\n", r"^<stdin>:[12]:\d+: error")

    def test_input_that_stops_short_fails(self):
        for text in ["1 +", "f x = do\n  y <- normal\n", "f :: Real\n", "{- open\n1\n"]:
            with self.subTest(text):
                self.assert_fails(text, "", "error: ")

    def test_a_zero_byte_does_not_cut_a_number_short(self):
        self.assert_fails("1\x0023\n", "", "not UTF-8")


class Definitions(PromptTest):
    def test_dependants_see_a_redefinition(self):
        self.assert_prints("r = 1\ny = r * 10\ny\nr = 2\nr = 3\ny\n", "10\n30\n")

    def test_a_redefinition_takes_the_old_signature_away(self):
        self.assert_prints("x :: Real\nx = 1\nx = True\nx\n", "True\n")

    def test_a_signature_goes_with_the_definition_below_it(self):
        self.assert_prints("x = 1\nx :: Bool\nx = True\nx\n", "True\n")

    def test_breaking_a_dependant_is_refused(self):
        self.assert_fails(
            "r = 1\ny = r * 10\ny\nr = True\ny\nr\n",
            "10\n10\n1\n",
            r"(?s)^<stdin>:2:5: error.*`r` keeps its earlier definition",
        )

    def test_a_definition_and_its_dependant_change_together(self):
        self.assert_prints("r = 1\ny = r * 10\ny\nr = True\ny = not r\ny\n", "10\nFalse\n")

    def test_a_definition_cannot_use_its_old_self(self):
        self.assert_fails("x = 1\nx = x + 1\nx\n", "1\n", "recursion")

    def test_one_mistake_spares_the_definitions_around_it(self):
        done = self.assert_fails("a = c + 1\nb = oops\nc = 2\na\n", "3\n", "^<stdin>:2:5: error")
        self.assertEqual(done.stderr.count("error:"), 1)

    def test_a_named_argument_does_not_replace_the_function(self):
        for text, expected in [
            ("f k = 2 * k\nf k=100\nf 3", "6\n"),
            ("f k = 2 * k\nf 1\nf k=1e2 -- k is the strike\nf 3", "2\n6\n"),
            ("f s k = s * k\nf s=1 k=2\nf 2 3", "6\n"),
            ("sqrt x=9\nsqrt 4", "2\n"),
        ]:
            self.assert_fails(text, expected, "would replace `.*`, not call it")

    def test_other_definitions_need_no_spaces(self):
        for text in ["f k=7", "f k=0\nf k=k+4", "f k=0\nf k = 7", "f k=0\nf _=7"]:
            self.assert_prints(text + "\nf 3", "7\n")

    def test_a_warning_is_given_once(self):
        done = self.pipe("f p = max 0 p 1\n1\ng = 2\ng\n")
        self.assertEqual((done.stdout, done.stderr.count("warning:")), ("1\n2\n", 1))

    def test_reset_forgets(self):
        self.assert_fails("x = 1\n:reset\nx\n", "", "`x` is not defined")


class Commands(PromptTest):
    def test_types(self):
        for expression, expected in [
            (r"\x -> fmap (\z -> z) (underlying x 0 1)", "Real -> Process Real\n"),
            (r"\x -> x * x", "Real -> Real\n" + LIFTED),
            ("exp", "Real -> Real\n" + LIFTED),
            ("exp 1", "Real\n"),
            ("average", "Trace Real -> Trace Real\n"),
            ("when", "Bool -> a -> a -> a\n" + LIFTED),
            (r"\p -> second p", "(a, b) -> b\n"),
            (r"\r -> (r.y, r.x, r.y)", "{x :: a, y :: b} -> (b, a, b)\n"),
        ]:
            with self.subTest(expression):
                self.assert_prints(f":type {expression}\n", f"{expression} :: {expected}")

    def test_a_signature_is_shown_as_written(self):
        text = "f :: Time -- years\n  -> Real\nf t = t\n:t f\n"
        self.assert_prints(text, "f :: Time -> Real\n")

    def test_what_cannot_be_run_gets_its_type_and_a_hint(self):
        for expression, kind, hint in [
            ("brownian", "Process Real", "a process"),
            ("underlying 100 0", "Real -> Process Real", "a function"),
            ("(normal, 1)", "(Dist Real, Real)", "draw each distribution"),
        ]:
            done = self.pipe(expression)
            self.assertEqual((done.stdout, done.returncode), (f"{expression} :: {kind}\n", 0))
            self.assertRegex(done.stderr, "^hint: .*" + hint)

    def test_doc(self):
        self.assert_prints(
            "-- Stray.\n\n-- Twice `x`,\n-- exactly.\ntwice :: Real -> Real\ntwice x = 2 * x\n"
            ":doc twice\n",
            "twice :: Real -> Real\ntwice x\n  Twice `x`,\n  exactly.\nDefined at the prompt.\n",
        )
        self.assertRegex(self.pipe(":doc brownian").stdout, "(?s)Brownian motion.*Processes")
        self.assert_fails(":doc brownain\n", "", "did you mean `brownian`")
        self.assert_fails(":doc 1 + 2\n", "", "not a name")

    def test_browse(self):
        self.assert_prints("b = 1\na = True\n:browse\n", "b :: Real\na :: Bool\n")
        prelude = self.pipe("pi = True\n:browse prelude\n").stdout
        self.assertRegex(
            prelude, r"(?s)^-- Numbers\n.*\n-- Distributions\n.*\nnormal :: Dist Real\n"
        )
        self.assertNotRegex(prelude, r"\n_|\npi ::")

    def test_settings_reach_each_run(self):
        done = self.pipe(
            ":set format json\n:set paths=2000\n:set dt 1/4\n:set seed 7\n"
            "fmap (\\w -> w 1 ^ 2) brownian\n:set paths 10\nuniform\n"
        )
        first, second = map(json.loads, done.stdout.splitlines())
        self.assertEqual((first["paths"], first["dt"], first["seed"]), (2000, 0.25, 7))
        self.assertAlmostEqual(first["outputs"][0]["mean"], 1, delta=4 * math.sqrt(2 / 2000))
        self.assertEqual(second["paths"], 10)

    def test_the_settings_shown_are_those_of_a_run(self):
        *shown, report = self.pipe(":set\n:set format json\nuniform\n").stdout.splitlines()
        settings, report = dict(line.split(None, 1) for line in shown), json.loads(report)
        for name in ["paths", "seed", "device", "precision", "rng"]:
            self.assertEqual(settings[name].split()[0], str(report[name]).split()[0])
        self.assertEqual(1 / int(settings["dt"].removeprefix("1/")), report["dt"])

    def test_a_bad_setting_changes_nothing(self):
        self.assert_fails(
            ":set paths 0\n:set paths\n", "paths          50\n", "paths must", "--paths=50"
        )
        self.assert_fails(":set pahts 5\n", "", "did you mean `paths`")

    def test_emit(self):
        self.assertIn(
            "kernel void estimate", self.pipe("f s = fmap (\\z -> s * z) normal\n:emit f").stdout
        )
        self.assertIn("for each path", self.pipe(":emit --ir normal").stdout)

    def test_emit_after_a_pass(self):
        self.assertRegex(
            self.pipe(":emit --ir=lower normal").stdout, "^after lower\n(?s:.*)draw_normal"
        )
        self.assertNotIn("draw_normal", self.pipe(":emit normal --ir=assign_streams").stdout)
        self.assert_fails(":emit --ir=nope normal", "", "they are lower, .*, fuse, ")

    def test_off_restores_any_default(self):
        self.assert_prints(
            ":set dt 1/52\n:set dt\n:set dt off\n:set dt",
            "dt             1/52\ndt             1/365\n",
        )

    def test_the_option_of_emit_may_come_last(self):
        self.assert_prints(":emit normal --ir", self.pipe(":emit --ir normal").stdout)
        self.assert_fails(":emit --ir", "", "the usage is")

    def test_a_command_without_its_colon_gets_a_note(self):
        self.assert_fails("quit", "", "`:quit` leaves")
        self.assert_prints("exit = 3\nexit", "3\n")

    def test_misused_commands(self):
        self.assert_fails(":laod x\n1\n", "1\n", "did you mean `:load`")
        self.assert_fails(":type\n", "", "the usage is `:type EXPR`")
        self.assert_fails(":reload now\n", "", "the usage is `:reload`")

    def test_the_help_example_runs(self):
        example = "\n".join(self.pipe(":help").stdout.splitlines()[1:3])
        done = self.pipe(example, "--paths=100", "--dt=inf")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("100 paths", done.stdout)

    def test_quit_keeps_an_earlier_failure(self):
        self.assert_prints("1\n:quit\noops\n", "1\n")
        self.assert_fails("sqrt (-1)\n:q\n", "", "NaN")


class Driven(PromptTest):
    def start(self):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([SPLC], text=True, bufsize=1, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_each_result_comes_before_more_input(self):
        process = self.start()
        for number in range(3):
            process.stdin.write(f"x = {number}\nx * 2\n")
            self.assertEqual(process.stdout.readline(), f"{number * 2}\n")

    def test_an_interrupt_ends_a_script(self):
        process = self.start()
        process.stdin.write(":set paths 1e15\n1\nnormal\n12345\n")
        self.assertEqual(process.stdout.readline(), "1\n")
        process.send_signal(signal.SIGINT)
        self.assertNotIn("12345", process.stdout.read().splitlines())
        self.assertEqual(process.wait(), 130)

    def test_a_closed_output_ends_a_script(self):
        process = self.start()
        process.stdout.close()
        process.stdin.write("1\n2\n")
        self.assertEqual(process.wait(), 1)
        self.assertEqual(process.stderr.read(), "")


class LongSessions(PromptTest):
    """A new definition is compiled on top of earlier ones, which must not show."""

    def test_each_answer_uses_the_latest_definitions(self):
        chance, terms, lines, wanted = random.Random(1), {}, [], []

        def value(name):
            other, number = terms[name]
            return number + (value(other) if other else 0)

        for step in range(400):
            # The recent ones lie in the upper layers.
            back = int(chance.expovariate(1 / 12)) if chance.random() < 0.25 else -1
            index = max(0, len(terms) - 1 - back)
            name, other = f"a{index}", f"a{chance.randrange(index)}" if index else None
            terms[name] = other, step
            asked = f"a{chance.randrange(index, len(terms))}"
            lines += [f"{name} = {other or 0} + {step}", asked]
            wanted.append(value(asked))
        total = "sum [" + ", ".join(terms) + "]"
        lines += [":save all.spl", ":reset", ":load all.spl", total]
        wanted.append(sum(map(value, terms)))
        self.assert_prints("\n".join(lines), "".join(f"{number}\n" for number in wanted))

    def test_a_late_definition_hides_the_preludes_from_an_early_one(self):
        filler = "".join(f"a{i} = {i}\na{i}\n" for i in range(50))
        text = f"early = sum [1, 2]\nearly\n{filler}sum v = 7\nearly\n"
        self.assert_prints(text, "3\n" + "".join(f"{i}\n" for i in range(50)) + "7\n")


if __name__ == "__main__":
    unittest.main()
