"""Pictures as text: through a pipe, on a terminal, and at the prompt."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unittest

from picture import read_charts
from prompt import CONTROL_C, PROMPT, PromptTest, Terminal
from splc import HANG_SECONDS, SPLC

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
MIXED = f"""main = do
  w <- brownian
  return {{w = w, far = -1.2345e300 - 1e289 * w, tail = 1 / w 1, {"σ" * 50} = w 1 > 0}}
pair = {{up = \\t -> t, down = \\t -> 1 - t}}
"""
QUICK = ["--paths=200", "--dt=1/12"]


def rows_of(picture):
    """What is right of the vertical axis, from the top."""
    return re.findall(r"[│┤](.*)", picture)


class TextTest(PromptTest):
    def draw(self, program, *words, columns=80):
        self.write("p.spl", program)
        return self.succeed("plot", "p.spl", *words, env={"COLUMNS": str(columns)}).stdout


class Text(TextTest):
    def test_a_line_runs_from_corner_to_corner(self):
        rows = rows_of(self.draw("main = {f = \\t -> t}"))
        starts = [len(row) - len(row.lstrip()) for row in rows]
        self.assertEqual(starts, sorted(set(starts), reverse=True))
        self.assertEqual((len(rows[0]), starts[-1]), (71, 0))
        self.assertRegex("".join(rows), r"^[ \u2801-\u28ff]+$")

    def test_dots_lie_where_braille_puts_them(self):
        # A step has its corners in the lowest and the highest quarter but one of their rows.
        rows = rows_of(self.draw("main = {f = \\t -> indicator (t > 0.5)}"))
        self.assertEqual((rows[0][-1], rows[-1][0]), ("⠒", "⠤"))

    def test_bars_have_their_heights_and_the_mean_its_place(self):
        picture = self.draw("main = bernoulli 0.25")
        *_, axis, labels, legend, _ = picture.splitlines()
        false, true = (found.start() for found in re.finditer("┬", axis))
        self.assertEqual((labels.index("False") + 2, labels.index("True") + 2), (false, true))
        mean = float(re.search(r"▲ mean ([\d.]+)", legend)[1])
        self.assertAlmostEqual(mean, 0.25, delta=4 * 0.00433)
        self.assertAlmostEqual(axis.index("▲"), false + mean * (true - false), delta=1)
        lines = [line.ljust(80) for line in picture.splitlines()[1:-4]]
        low, high = (sum(" ▁▂▃▄▅▆▇█".index(line[at]) for line in lines) for at in (true, false))
        self.assertAlmostEqual(low, high * mean / (1 - mean), delta=1)

    def test_it_fits_any_width(self):
        for asked, columns in [(1, 32), (47, 47), (133, 133), (10**6, 240), ("wide", 80)]:
            picture = self.draw(MIXED, *QUICK, columns=asked)
            self.assertIn(max(map(len, picture.splitlines())), (columns - 1, columns))
            self.assertNotRegex(picture, "[\x1b\ufffd]")

    def test_a_file_gets_the_same_text(self):
        picture = self.draw(MIXED, *QUICK)
        self.assertEqual(self.draw(MIXED, *QUICK, "-o", "p.txt"), "")
        self.assertEqual((self.folder / "p.txt").read_text(encoding="utf-8"), picture)
        self.assertNotEqual(rows_of(self.draw(MIXED, *QUICK, "--seed=2")), rows_of(picture))

    def test_the_shortest_horizon_is_drawn(self):
        self.assertIn("mean", self.draw("main = brownian", "--until=1e-320", "--paths=30"))

    def test_no_device_is_needed(self):
        self.write("p.spl", "main = normal")
        self.assertEqual(self.succeed("plot", "p.spl", env={"SPL_DEVICE": "none such"}).stderr, "")


class OnTerminal(TextTest):
    def shown(self, *words, **variables):
        self.write("p.spl", MIXED)
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 100, 0, 0))
        environment = self.environment(**{"NO_COLOR": "", "COLUMNS": "50"} | variables)
        process = subprocess.Popen(
            [SPLC, "plot", "p.spl", *words], stdout=slave, cwd=self.folder, env=environment
        )
        os.close(slave)
        output = b""
        try:
            while piece := os.read(master, 65536):
                output += piece
        except OSError:
            pass  # that is how Linux says that the other end has closed
        self.assertEqual(process.wait(HANG_SECONDS), 0)
        return output.decode().replace("\r", "")

    def test_it_takes_the_width_and_adds_only_colour(self):
        plain, coloured = self.draw(MIXED, *QUICK, columns=100), self.shown(*QUICK)
        self.assertRegex(coloured, COLOUR)
        self.assertEqual(COLOUR.sub("", coloured), plain)
        self.assertEqual(self.shown(*QUICK, NO_COLOR="1"), plain)
        self.assertEqual(self.shown(*QUICK, TERM="dumb"), plain)

    def test_a_long_run_has_a_progress_bar_and_can_be_stopped(self):
        self.write("p.spl", "main = fmap (\\w -> average w 1) brownian")
        self.write("p.svg", "old")
        words = ["plot", "p.spl", "--dt=1e-4", "--paths=1e7", "-o", "p.svg"]
        terminal = Terminal(words, self.folder, self.environment())
        self.addCleanup(terminal.close)
        terminal.expect("%, .* left")
        terminal.send(CONTROL_C)
        terminal.expect("interrupted")
        self.assertEqual((terminal.wait(), (self.folder / "p.svg").read_text()), (130, "old"))

    def test_lines_share_a_chart_only_in_colour(self):
        self.assertEqual(self.shown("pair").count("└"), 1)
        self.assertEqual(self.shown("pair", NO_COLOR="1").count("└"), 2)


class AtPrompt(TextTest):
    def environment(self, **added):
        return super().environment(**{"COLUMNS": "80"} | added)

    def test_it_draws_what_the_command_does(self):
        self.assert_prints(
            "p = underlying 1 0 20%\n:set until 1/2\n:set dt 1/12\n:set seed 3\n:plot p\n",
            self.draw("main = underlying 1 0 20%", "--until=0.5", "--dt=1/12", "--seed=3"),
        )

    def test_until_is_a_setting(self):
        self.assert_prints(":set until\n", "until          1\n")
        self.assert_fails(
            ":set until -1\n:set until\n", "until          2\n", "above 0", "--until=2"
        )

    def test_settings_for_prices_do_not_get_in_the_way(self):
        done = self.pipe(
            ":set format json\n:set paths 1e9\n:plot normal\n:set paths 7\n:plot normal"
        )
        self.assertEqual(re.findall(r"(\S+) paths, seed", done.stdout), ["10,000", "7"])

    def test_it_writes_svg(self):
        self.assert_prints(':plot -o "a b.svg" {x = 1}\no = 3\n:plot {y = 2 - o} -o c.svg\n', "")
        for name, expected in [("a b.svg", ("x", "mean 1")), ("c.svg", ("y", "mean -1"))]:
            (chart,) = read_charts(self.folder / name)
            self.assertEqual((chart.title, chart.legend[1]), expected)

    def test_a_plain_function_is_a_curve(self):
        self.assert_prints(
            ":plot \\t -> t * t -- why\n", self.draw("main = {value = \\t -> t * t}")
        )

    def test_mistakes_lose_nothing(self):
        self.write("model.spl", "k = 4\n")
        for request, pattern in [
            ("", "the usage is"),
            ("-o p.svg", "the usage is"),
            ('-o "" normal', "the usage is"),
            ("-o model.spl normal", "a program's name"),
            ("-o missing/p.svg normal", "cannot write"),
            ("brownain", "did you mean `brownian`"),
            ("\\s -> underlying s 0 1", "missing argument: `s`"),
            ("fmap log normal", "NaN"),
        ]:
            self.assert_fails(f":load model.spl\n:plot {request}\n:reload\nk\n", "4\n", pattern)

    def test_control_c_returns_to_the_prompt(self):
        terminal = self.open_terminal()
        terminal.enter("k = 4")
        terminal.enter(":set dt 1e-6")
        # The warning shows that the line has been taken.
        terminal.send(":plot fmap (\\w -> (w, max 0 (average w) 1)) brownian\r")
        terminal.expect("warning")
        terminal.send(CONTROL_C)
        terminal.expect("interrupted")
        terminal.expect(PROMPT)
        self.assertIn("4", terminal.enter("k"))


if __name__ == "__main__":
    unittest.main()
