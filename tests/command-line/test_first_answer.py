"""Short jobs wait for no kernel, and give the same digits once they get one."""

import json
import unittest

from splc import ROOT, SplcTest, exit_without_device, faulty, splc

EUROPEAN = ROOT / "examples" / "european.spl"
# Its exponentials follow their last values: in long and short moves, and on one side of an `if`.
FOLLOWING = """
main = do
  stock <- underlying 1 5% 40%
  w <- brownian
  let tally = scan (if stock > 1.2 then exp (w * w) * log stock else 0) 0 (+)
  return {mean = average stock 2, tally = tally 2, last = stock 2}
"""


class FirstAnswer(SplcTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        self.unnamed = {"SPL_DEVICE": "", "POCL_CACHE_DIR": str(self.cache)}

    def is_interpreted(self, *words):
        return self.report(*words, env=self.unnamed)["device"] == "reference"

    def test_a_short_job_does_not_look_for_a_driver(self):
        bare = self.unnamed | {"OCL_ICD_VENDORS": str(self.folder)}
        bermudan = ROOT / "tests" / "bench" / "programs" / "bermudan.spl"
        for words in (
            [EUROPEAN],
            [EUROPEAN, "european", 1, 1, 0, 0.2, 1, "--greeks=s,s:s", "--paths=5000"],
            [bermudan, "put", 36, 40, 0.06, 0.2, 0.2, "--paths=2000", "--training-paths=2000"],
        ):
            self.assertNotIn("OpenCL", self.succeed("run", *words, env=bare).stderr)

    def test_other_jobs_do(self):
        bare = self.unnamed | {"OCL_ICD_VENDORS": str(self.folder)}
        self.write("long.spl", "main = compound 2000 uniform")
        for words in (
            ["eval", "uniform", "--paths=9", "--lanes=1"],
            ["eval", "uniform", "--paths=9", "--precision=f32"],
            ["eval", "fmap sin uniform", "--paths=9"],
            ["eval", "uniform", "--paths=1e12", "--tolerance=0.1"],
            ["run", "long.spl", "--tolerance=10"],
        ):
            self.assertIn("no OpenCL device", self.succeed(*words, env=bare).stderr)

    def test_a_loop_gets_a_kernel_and_keeps_its_digits(self):
        typed = ":set format json\n:set paths 20001\n" + "european 100 95 5% 20% 1\n" * 6
        done = splc("repl", EUROPEAN, env=self.unnamed, typed=typed)
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([each["device"] == "reference" for each in reports[::5]], [True, False])
        self.assertEqual([each["outputs"] for each in reports], [reports[0]["outputs"]] * 6)

    def test_a_cached_kernel_is_taken_unless_loading_it_is_the_longer_part(self):
        self.assertTrue(self.is_interpreted("run", EUROPEAN))
        self.succeed("run", EUROPEAN, "--device=best", "--paths=1", env=self.unnamed)
        if not (self.cache / "spl").exists():
            self.skipTest("only PoCL's cache can be looked into")
        self.assertFalse(self.is_interpreted("run", EUROPEAN))
        self.assertTrue(self.is_interpreted("run", EUROPEAN, "--paths=100"))

    def test_a_batch_counts_all_its_rows(self):
        self.write("rows.csv", "k\n" + "".join(f"{90 + i / 8}\n" for i in range(200)))
        words = ["run", EUROPEAN, "european", "s=100", "r=0", "v=0.2", "t=1", "--paths=1e5"]
        done = self.succeed(*words, "--batch=rows.csv", "--format=json", env=self.unnamed)
        first = json.loads(done.stdout.splitlines()[0])
        alone = self.report(*words, "k=90", env=self.unnamed)
        self.assertEqual([first["device"] == "reference", alone["device"]], [False, "reference"])
        self.assertEqual(first["outputs"], alone["outputs"])

    def test_every_kind_of_device_gives_the_very_digits_of_the_interpreter(self):
        following = ["run", self.write("p.spl", FOLLOWING), "--paths=2101"]
        varied = ["run", ROOT / "tests" / "bench" / "programs" / "heston.spl", "--paths=2101"]
        for words, settings in (
            ([*following, "--dt=1/25"], [{}, faulty("pose-as-gpu")]),
            ([*following, "--dt=1/365"], [{}]),
            ([*varied, "--dt=1/50", "--rng=sobol"], [{}]),
        ):
            wanted = self.report(*words, "--device=reference")["outputs"]
            for env in settings:
                self.assertEqual(self.report(*words, "--device=best", env=env)["outputs"], wanted)

    def test_a_listing_has_only_the_library_that_it_uses(self):
        for name, marks in {"sqrt": [], "log": ["log_tail"], "sin": ["PERIODIC(sin)"]}.items():
            listing = self.succeed(
                "emit", self.write("p.spl", f"main = fmap {name} uniform")
            ).stdout
            candidates = (
                "log_tail",
                "PERIODIC(sin)",
                "PERIODIC(cos)",
                "draw_normals",
                "PRECISION ==",
            )
            self.assertEqual([mark for mark in candidates if mark in listing], marks)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
