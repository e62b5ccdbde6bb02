"""The prompt on a pseudo-terminal."""

import unittest

from prompt import CONTROL_C, CONTROL_D, GOES_ON, LEFT, PROMPT, UP, PromptTest

BLOCK = "main = f 2\r\r-- Triples.\rf :: Real -> Real\rf x = x\r\r\t* k\rk = 3\r"


class Typing(PromptTest):
    def test_an_error_keeps_the_definitions(self):
        terminal = self.open_terminal()
        self.assertEqual(terminal.enter("x = 2"), "")
        self.assertRegex(terminal.enter("x + oops"), r"<input>:1:5: error: .*\n  x \+ oops\n +\^")
        self.assertEqual(terminal.enter("x * 3"), "6\n")
        terminal.send(CONTROL_D)
        self.assertEqual(terminal.wait(), 0)

    def test_a_block_goes_on_until_its_result(self):
        terminal = self.open_terminal("--paths=10")
        for line in ["d :: Dist Real", "d = do", "  x <- return 2", "  let y =", "        3"]:
            self.assertEqual(terminal.enter(line, GOES_ON), "")
        self.assertEqual(terminal.enter("  return (x * y)"), "")
        self.assertRegex(terminal.enter("d"), "^6 ± 0\n.*10 paths\n$")

    def test_an_empty_line_gives_up(self):
        terminal = self.open_terminal()
        for line, error in [
            ("1 +", "missing after `+`"),
            ("f :: Real", "no definition"),
            ("let x = 1", "has no `let`"),
        ]:
            terminal.enter(line, GOES_ON)
            self.assertIn(error, terminal.enter(""))

    def test_a_typed_comment_documents_the_next_definition(self):
        terminal = self.open_terminal()
        terminal.enter("-- The strike.")
        terminal.enter("k = 100")
        self.assertIn("  The strike.\n", terminal.enter(":doc k"))

    def test_editing_goes_by_characters_in_any_locale(self):
        for locale in ["C.UTF-8", "C"]:
            terminal = self.open_terminal(LC_ALL=locale)
            terminal.enter("σ = 0.25")
            self.assertEqual(terminal.enter(f"σσ\x7f{LEFT}2 * "), "0.5\n")
            terminal.send(":quit\r")
            self.assertEqual(terminal.wait(), 0)


class Pasting(PromptTest):
    def check_paste(self, text):
        terminal = self.open_terminal()
        terminal.send(text)
        self.assertNotIn("error", terminal.expect("\n60\n" + PROMPT))
        self.assertIn("Triples.", terminal.enter(":doc f"))

    def test_a_paste_without_marks(self):
        self.check_paste(BLOCK + "main\r  * 10\r")

    def test_a_marked_paste_keeps_its_tabs(self):
        self.check_paste("\x1b[200~" + BLOCK + "expo = 1\rexp\t0 * main\r  * 10\r\x1b[201~")

    def test_a_marked_paste_may_arrive_in_parts(self):
        terminal = self.open_terminal()
        terminal.send("\x1b[200~main = k")
        terminal.expect("main = k")
        terminal.send("\rk = 7\r\x1b[201~")
        self.assertNotIn("error", terminal.expect("k = 7\n" + PROMPT))
        self.assertEqual(terminal.enter("main"), "7\n")


class Interrupting(PromptTest):
    def test_while_typing(self):
        terminal = self.open_terminal()
        terminal.enter("x = 2")
        terminal.enter("x = 5 +", GOES_ON)
        terminal.send("123")
        terminal.expect("123")
        terminal.send(CONTROL_C)
        terminal.expect(PROMPT)
        self.assertEqual(terminal.enter("x"), "2\n")

    def test_while_running(self):
        terminal = self.open_terminal("--paths=1e15")
        terminal.enter("d = fmap (\\u -> u + 10) uniform")
        for _ in range(2):
            terminal.send("d\r")
            terminal.expect("%, .* left")
            terminal.send(CONTROL_C)
            self.assertRegex(
                terminal.expect(PROMPT), r"10\.[45]\d+ ± .* \(partial\)\n.*interrupted"
            )
        terminal.enter(":set paths 100")
        self.assertRegex(terminal.enter("d"), r"\], 100 paths\n")


class Completing(PromptTest):
    def test_names(self):
        terminal = self.open_terminal()
        terminal.enter("σάλτο = 4")
        self.assertEqual(terminal.enter("sqr\t (σά\t)"), "2\n")
        terminal.send("runningM\t")
        terminal.expect(r"runningMax +runningMin *\n")
        self.assertEqual(terminal.enter("\x15_\t1").count("`_1` is not defined"), 1)

    def test_commands_settings_and_files(self):
        self.write("models/first one.spl", "x = 3\n")
        terminal = self.open_terminal()
        self.assertEqual(terminal.enter(":lo\tmod\tf\t"), "loaded models/first one.spl\n")
        self.assertEqual(terminal.enter('import "mod\tf\t'), "")
        self.assertEqual(terminal.enter(":plot -o mod\tp.svg unif\t"), "saved models/p.svg\n")
        terminal.enter(":se\tfor\tcs\t")
        self.assertEqual(terminal.enter("x"), "value\n3\n")


class History(PromptTest):
    def test_it_lasts_and_two_prompts_share_it(self):
        first, second = self.open_terminal(), self.open_terminal()
        first.enter("let σ = 6 in σ * 7")
        second.enter("1 + 1")
        self.assertEqual(self.open_terminal().enter(UP + UP), "42\n")
        self.assertEqual((self.folder / ".local/state/splc/history").stat().st_mode & 0o077, 0)

    def test_the_state_folder_can_be_chosen(self):
        self.open_terminal(XDG_STATE_HOME=str(self.folder / "state")).enter("12345")
        self.assertIn("12345", (self.folder / "state/splc/history").read_text())
        self.assertFalse((self.folder / ".local").exists())

    def test_it_works_where_it_cannot_be_saved(self):
        self.write(".local", "a file in the way")
        terminal = self.open_terminal()
        terminal.enter("6 * 7")
        self.assertEqual(terminal.enter(UP), "42\n")


if __name__ == "__main__":
    unittest.main()
