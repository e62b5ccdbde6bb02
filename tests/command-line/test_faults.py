"""A driver or cache that fails, and Ctrl-C: each has its message and status, and loses nothing."""

import itertools
import os
import resource
import subprocess
import sys
import unittest

from splc import HANG_SECONDS, ROOT, SPLC, exit_without_device, faulty

sys.path.append(str(ROOT / "tests" / "repl"))
from prompt import PromptTest  # noqa: E402

LONG = ["eval", r"\x -> fmap (\u -> x * u) uniform", "--paths=1e8"]


class Faults(PromptTest):
    def assert_ends(self, status, pattern, variables, *words, **options):
        """For a run and for a batch, which both leave the output file as it was."""
        self.write("results/out", "earlier")
        for rest in words or (["1"], ["--batch", self.write("book.csv", "x\n1\n2\n")]):
            done = subprocess.run(
                [SPLC, *LONG, *rest, "-o", "results/out"],
                cwd=self.folder,
                env=os.environ | variables,
                capture_output=True,
                text=True,
                timeout=HANG_SECONDS,
                start_new_session=True,
                **options,
            )
            self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
            self.assertRegex(done.stderr, pattern)
            self.assertEqual(os.listdir(self.folder / "results"), ["out"])
            self.assertEqual((self.folder / "results/out").read_text(), "earlier")

    def new_cache(self):
        if "pthread" not in self.succeed("devices").stdout.split("(default)")[0].splitlines()[-1]:
            self.skipTest("needs PoCL")
        return {"POCL_CACHE_DIR": str(self.folder / "cache")}

    def test_a_device_that_is_reset_in_mid_run(self):
        self.assert_ends(3, "^error: .*was reset", faulty("reset"))

    def test_a_driver_that_ends_the_process(self):
        for fault in "abort", "exit":
            self.assert_ends(3, "^error: the OpenCL driver gave up", faulty(fault))

    def test_a_cache_that_cannot_be_made(self):
        self.new_cache()
        under_a_file = {"POCL_CACHE_DIR": str(self.folder / self.write("file", "") / "cache")}
        self.assert_ends(3, "POCL_CACHE_DIR", under_a_file, ["1", "--device=cpu"])

    def test_a_cache_that_fills_up(self):
        for size in 0, 100_000:

            def limit(size=size):
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

            self.assert_ends(3, "(?s)error: .*cache", self.new_cache(), ["1"], preexec_fn=limit)

    def test_a_damaged_cache_is_mended(self):
        self.new_cache()
        cache = self.folder / "a [ca*che"
        damages = {
            "emptied": lambda data: b"",
            "cut short": lambda data: data[: len(data) // 2],
            "garbled": lambda data: data[:-9] + bytes(byte ^ 1 for byte in data[-9:]),
        }

        def run():
            done = self.succeed("eval", "uniform", env={"POCL_CACHE_DIR": str(cache)})
            return done.stdout, done.stderr, len(list(cache.rglob("*.so")))

        *expected, builds = run()
        intact = {path: path.read_bytes() for path in cache.rglob("*") if path.is_file()}
        self.assertEqual(run(), (*expected, builds))
        # PoCL reads nothing from the files that it leaves empty.
        victims = [path for path, data in intact.items() if data]
        self.assertLessEqual({".so", ".bc", ""}, {path.suffix for path in victims})
        for victim, (how, damage) in itertools.product(victims, damages.items()):
            with self.subTest(file=victim.name, how=how):
                for path, data in intact.items():
                    path.write_bytes(damage(data) if path == victim else data)
                builds += 1
                self.assertEqual([run(), run()], [(*expected, builds)] * 2)

    def test_ctrl_c_before_the_first_path(self):
        for fault in "interrupt-open", "interrupt-build":
            self.assert_ends(130, "^interrupted", faulty(fault))

    def assert_prompt_survives(self, pattern, variables):
        terminal = self.open_terminal("--paths=1e8", **variables)
        terminal.enter("kept = 6 * 7")
        self.assertRegex(terminal.enter("uniform"), pattern)
        self.assertEqual(terminal.enter("kept"), "42\n")

    def test_the_prompt_survives_a_reset(self):
        self.assert_prompt_survives("was reset", faulty("reset"))

    def test_the_prompt_survives_ctrl_c_inside_the_driver(self):
        for fault in "interrupt-open", "interrupt-build":
            self.assert_prompt_survives("interrupted", faulty(fault))

    def test_the_prompt_survives_ctrl_c_in_the_linker(self):
        self.assert_prompt_survives("interrupted", faulty("interrupt-link") | self.new_cache())

    def test_a_driver_that_ends_the_prompt_leaves_the_definitions_on_screen(self):
        terminal = self.open_terminal("--paths=1e8", **faulty("abort"))
        terminal.enter("kept = 6 * 7")
        terminal.send("uniform\r")
        terminal.expect(r"(?s)gave up.*definitions:\nkept = 6 \* 7\n")
        self.assertEqual(terminal.wait(), 3)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
