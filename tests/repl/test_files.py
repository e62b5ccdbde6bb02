"""Loading, importing and saving at the prompt."""

import resource
import subprocess
import unittest

from prompt import PromptTest
from splc import SPLC


class Loading(PromptTest):
    def test_a_file_and_typed_definitions_are_one_program(self):
        self.write("my model.spl", "rate = 1\nmain = rate * 10\n")
        self.assert_prints("main\nrate = 2\nmain\n", "10\n20\n", "repl", "my model.spl")
        self.assert_prints('k = 5\n:load "~/my model.spl"\nmain + k\n', "15\n")

    def test_errors_point_into_the_file(self):
        self.write("bad.spl", "x = 1\n\ny = oops\n")
        self.assert_fails("x = 7\n:load bad.spl\nx\n", "7\n", "^bad.spl:3:5: error")
        self.write("good.spl", "x = 1\n\ny = x + 1\n")
        self.assert_fails("x = True\ny\n", "2\n", "^good.spl:3:5: error", "repl", "good.spl")

    def test_missing_files(self):
        self.refuse(2, "cannot read gone.spl", "repl", "gone.spl")
        self.assert_fails(":load gone.spl\n1\n", "1\n", "cannot read gone.spl")
        self.assert_fails(":reload\n", "", "no file has been loaded")

    def test_imports(self):
        self.write("lib/curve.spl", "-- The short rate.\nrate = 3\n")
        self.write("lib/model.spl", 'import "curve.spl"\nmain = rate\n')
        self.assert_prints(":load lib/model.spl\nmain + rate\n", "6\n")
        self.assert_prints(
            'import "lib/curve.spl"\n:doc rate\nrate = 4\nrate\n',
            "rate :: Real\n  The short rate.\nDefined at lib/curve.spl:2.\n4\n",
        )

    def test_edits_count_from_the_reload(self):
        self.write("curve.spl", "rate = 3\n")
        self.write("model.spl", 'import "curve.spl"\nold = 1\nmain = rate\n')
        terminal = self.open_terminal("repl", "model.spl")
        terminal.enter("mine = main + 100")
        self.write("curve.spl", "rate = 4\n")
        self.write("model.spl", 'import "curve.spl"\nmain = rate * 2\n')
        self.assertEqual(terminal.enter("mine"), "103\n")
        terminal.enter(":reload")
        self.assertEqual(terminal.enter("mine"), "108\n")
        self.assertIn("`old` is not defined", terminal.enter("old"))

        (self.folder / "curve.spl").unlink()
        self.assertIn("cannot read curve.spl", terminal.enter(":reload"))
        self.assertEqual(terminal.enter("mine"), "108\n")

    def test_a_wrong_file_can_be_put_right_and_reloaded(self):
        self.write("model.spl", "main = oops\n")
        terminal = self.open_terminal("repl", "model.spl")
        self.assertIn("model.spl:1:8", terminal.greeting)
        self.assertIn("not loaded here", terminal.enter(":save model.spl"))
        self.write("model.spl", "main = 5\n")
        terminal.enter(":reload")
        self.assertEqual(terminal.enter("main"), "5\n")


class Saving(PromptTest):
    def text(self, name):
        return (self.folder / name).read_text()

    def test_only_the_last_definitions_are_saved(self):
        self.write("a.spl", "-- Head.\n\n-- Old.\nr :: Real\nr = 1 -- one\n\nmain = r + k\nk = 5\n")
        self.assert_prints("-- New.\nr = 2\nmain\n:save a.spl\n", "7\n", "repl", "a.spl")
        self.assertEqual(self.text("a.spl"), "-- Head.\n\nmain = r + k\nk = 5\n\n-- New.\nr = 2\n")
        self.assertEqual(self.means("run", "a.spl"), [7])

    def test_layout_survives(self):
        self.write(
            "a.spl", "x = 1\nσ = 1; main = do y <- return σ\n" + " " * 17 + "return (y + z)\nz = 0"
        )
        self.write("b.spl", "  z = 10\n")
        self.assert_prints(":load a.spl\n:load b.spl\nσ = 2\n:save c.spl\n", "")
        self.assertEqual(self.means("run", "c.spl", "--paths=2"), [12])

    def test_imports_follow_the_file(self):
        self.write("lib/curve.spl", "rate = 3\n")
        self.write("top.spl", "k = 4\n")
        self.write("lib/model.spl", 'import "curve.spl"; main = rate\n')
        (self.folder / "out/deep").mkdir(parents=True)
        for path in ["here.spl", "lib/beside.spl", "out/deep/far.spl"]:
            text = f':load lib/model.spl\nimport "top.spl"\nboth = main * k\n:save {path}\n'
            self.assert_prints(text, "")
            self.assertEqual(self.means("run", path, "both"), [12])
            self.assert_prints(f":load {path}\nboth\n", "12\n")
            self.assertNotIn(str(self.folder), self.text(path))

    def test_other_work_is_replaced_only_on_request(self):
        self.write("other.spl", "precious = 1\n")
        self.assert_fails("x = 1\n:save other.spl\n", "", ":save! FILE")
        self.assertEqual(self.text("other.spl"), "precious = 1\n")
        self.assert_prints("x = 1\n:save! other.spl\nx = 2\n:save other.spl\n", "")
        self.assertEqual(self.text("other.spl"), "x = 2\n")

    def test_an_edit_since_loading_is_not_lost(self):
        self.write("a.spl", "x = 1\n")
        terminal = self.open_terminal("repl", "a.spl")
        self.write("a.spl", "x = 1\ny = 2\n")
        self.assertIn("not loaded here", terminal.enter(":save a.spl"))
        self.assertEqual(self.text("a.spl"), "x = 1\ny = 2\n")

    def test_an_import_is_never_replaced_by_what_imports_it(self):
        self.write("curve.spl", "rate = 3\n")
        self.assert_fails('import "curve.spl"\n:save! curve.spl\n', "", "was not written")
        self.assertEqual(self.text("curve.spl"), "rate = 3\n")

    def test_a_failed_write_leaves_the_old_file(self):
        self.write("a.spl", "x = 1\n")
        done = subprocess.run(
            [SPLC, "repl", "a.spl"],
            input=b"aLongerDefinition = 123456789\n:save a.spl\nx\n",
            cwd=self.folder,
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16)),
        )
        self.assertEqual((done.returncode, done.stdout), (1, b"1\n"))
        self.assertIn(b"cannot write a.spl", done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.spl"])
        self.assertEqual(self.text("a.spl"), "x = 1\n")


if __name__ == "__main__":
    unittest.main()
