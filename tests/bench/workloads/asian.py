"""The paper's Asian option: one normal and one exponential a step."""

from measure import ROOT, Reference, Workload, million_path_steps_a_second, peer, report_of

SPOT_RATE_VOLATILITY_MATURITY = (0.8, 0.05, 0.4, 1)
# From a deterministic recursion on the density, as in examples/asian.spl.
REFERENCE = Reference(mean=0.08246134, stddev=0.148567, steps=365)


def workload(build):
    def time_spl(paths):
        options = ("--paths", paths, "--dt", f"1/{REFERENCE.steps}", "--format", "json")
        program = (ROOT / "examples/asian.spl", "asian", *SPOT_RATE_VOLATILITY_MATURITY)
        report = report_of(build / "splc", "run", *program, *options)
        return million_path_steps_a_second("SPL", report, REFERENCE, paths)

    def time_peer(path, paths):
        report = report_of(path, paths, REFERENCE.steps, *SPOT_RATE_VOLATILITY_MATURITY)
        return million_path_steps_a_second(path.name, report, REFERENCE, paths)

    tuned = peer(build, "asian_tuned", vectorised=("exp", "log", "sin", "cos"))
    plain = peer(build, "asian_plain")
    return Workload(
        title="a floating-strike Asian call, 365 steps, f64",
        unit="million path-steps a second",
        is_rate=True,
        contenders={
            "SPL": lambda: time_spl(2_000_000),
            "tuned C": lambda: time_peer(tuned, 2_000_000),
            "plain C": lambda: time_peer(plain, 100_000),
        },
    )
