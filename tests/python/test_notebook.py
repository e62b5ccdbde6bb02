"""The example notebook in a real kernel, and the lexer."""

import os
import unittest

import nbclient
import nbformat
from pygments.token import Comment, Error, Literal
from splc import ROOT, exit_without_device
from splrt.lexer import SplLexer

FOLDER = ROOT / "examples/python"
CHECKS = """
import numpy, time
numpy.testing.assert_allclose(list(model.values()), [0.04, 1.5, 0.05, 0.5, -0.6], rtol=1e-4)
splrt.notebook._PATIENCE_SECONDS = 0
splrt.notebook._SECONDS_A_FRAME = 0
frames = []
show = splrt.notebook.ProgressBar._show
splrt.notebook.ProgressBar._show = lambda bar, html: (frames.append(html), show(bar, html))
note(s=100, **model)
assert frames[0].startswith("<progress") and frames[-1] == "", frames
"""


class Notebook(unittest.TestCase):
    def test_it_runs_and_shows_tables_and_pictures(self):
        notebook = nbformat.read(FOLDER / "autocallable.ipynb", 4)
        notebook.cells.append(nbformat.v4.new_code_cell(CHECKS))
        del os.environ["MPLBACKEND"]
        nbclient.execute(notebook, cwd=FOLDER)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        shown = [output.get("data", {}) for output in outputs]
        self.assertEqual(sum("image/png" in data for data in shown), 2)
        self.assertTrue(any("<th>stddev</th>" in data.get("text/html", "") for data in shown))
        self.assertEqual([output for output in outputs if output.get("name") == "stderr"], [])


class Lexer(unittest.TestCase):
    def test_it_knows_all_of_the_library_and_the_examples(self):
        for path in [*ROOT.glob("src/library/*.spl"), *ROOT.glob("examples/**/*.spl")]:
            tokens = SplLexer().get_tokens(path.read_text())
            self.assertEqual([text for kind, text in tokens if kind is Error], [], path)

    def test_dates_and_nested_comments(self):
        tokens = list(SplLexer().get_tokens("{- a {- b -} c -}2027-03-31"))
        self.assertEqual({kind for kind, _ in tokens[:-2]}, {Comment.Multiline})
        self.assertEqual(tokens[-2], (Literal.Date, "2027-03-31"))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
