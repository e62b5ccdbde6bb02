"""A kernel that the driver will not build leaves a file for the user to send."""

import os
import re
import stat
import unittest
from pathlib import Path

from splc import SplcTest, exit_without_device

WORDS = "run", "p.spl", "--device=cpu"


class BuildLog(SplcTest):
    def fail_to_build(self, folder, **more):
        """Returns the error, and the file that it names."""
        self.write("p.spl", r"main = fmap (\u -> u * 12345.5) uniform")
        spoiled = {"POCL_EXTRA_BUILD_FLAGS": "-Dpart_of=@", "TMPDIR": str(folder), **more}
        error = self.refuse(3, "could not build the kernel", *WORDS, env=spoiled).stderr
        return error, Path(re.search(r"source are in (.*)", error)[1])

    def test_the_file_has_the_log_the_device_and_the_source(self):
        error, path = self.fail_to_build(self.folder)
        self.assertEqual((path.parent, stat.S_IMODE(path.stat().st_mode)), (self.folder, 0o600))
        head, log, source = re.split(r"==== \w+ ====\n", path.read_text())
        self.assertIn(re.search("device: (.*)", head)[1], self.succeed("devices").stdout)
        self.assertIn("-cl-std=CL1.2", head)
        self.assertIn(re.search("the compiler says: (.*error.*)", error)[1], log)
        self.assertTrue(source.endswith(self.succeed("emit", *WORDS[1:]).stdout))

    def test_another_try_replaces_the_file_and_follows_no_link(self):
        _, path = self.fail_to_build(self.folder)
        precious = self.folder / self.write("precious", "mine")
        path.unlink()
        path.symlink_to(precious)
        self.fail_to_build(self.folder)
        self.assertEqual(list(self.folder.glob("*.log")), [path])
        self.assertEqual((precious.read_text(), path.is_symlink()), ("mine", False))

    def test_a_driver_that_withholds_its_log_still_leaves_the_source(self):
        error, path = self.fail_to_build(self.folder, LD_PRELOAD=os.environ["STRANGE_DRIVER"])
        self.assertNotIn("the compiler says", error)
        self.assertIn("12345.5", path.read_text())

    def test_a_missing_folder_does_not_lose_it(self):
        _, path = self.fail_to_build(self.folder / "missing")
        self.addCleanup(path.unlink)
        self.assertIn("12345.5", path.read_text())


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
