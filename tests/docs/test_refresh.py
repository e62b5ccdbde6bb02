"""Refreshing a page replaces stale output, and nothing that needs a person's eye."""

import sys
import unittest
from pathlib import Path

from refresh import refreshed

SPLC = Path(sys.argv.pop(1)).resolve()
PAGE = "Text.\n```console\n$ seq 2\n{}$ splc eval 2\n{}```\n\n```console\n$ seq 2\n{}```\n"


class Refresh(unittest.TestCase):
    def test_stale_output_is_replaced(self):
        stale, fresh = PAGE.format("7\n", "3\n", "7\n"), PAGE.format("1\n2\n", "2\n", "1\n2\n")
        self.assertEqual(refreshed(stale, SPLC), (fresh, []))

    def test_abridged_output_and_new_errors_are_left(self):
        for block in ["$ splc eval pi\n3.15...\n", "$ splc eval nothing\n2\n"]:
            page = f"```console\n{block}```\n"
            kept, faults = refreshed(page, SPLC)
            self.assertEqual((kept, len(faults)), (page, 1))


if __name__ == "__main__":
    unittest.main()
