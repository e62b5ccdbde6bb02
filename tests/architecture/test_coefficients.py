import subprocess
import sys
import unittest

from splc import ROOT

KERNEL = ROOT / "runtime" / "kernel"


class Coefficients(unittest.TestCase):
    def test_the_file_is_what_its_script_writes(self):
        written = subprocess.check_output([sys.executable, KERNEL / "coefficients.py"], text=True)
        self.assertEqual((KERNEL / "coefficients.cl").read_text(), written)


if __name__ == "__main__":
    unittest.main()
