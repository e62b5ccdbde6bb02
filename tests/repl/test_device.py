"""The prompt on an OpenCL device."""

import unittest

from prompt import CONTROL_C, PROMPT, PromptTest
from splc import exit_without_device


class Device(PromptTest):
    def test_interrupts_with_the_driver_loaded(self):
        terminal = self.open_terminal("--paths=1e15")
        terminal.send("uniform\r")
        terminal.expect("%, .* left")
        terminal.send(CONTROL_C)
        self.assertIn("(partial)", terminal.expect(PROMPT))
        terminal.send(CONTROL_C)
        terminal.expect(PROMPT)
        terminal.enter(":set paths 1000")
        self.assertRegex(terminal.enter("uniform"), r"\], 1,000 paths\n")


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
