"""The models for which QuantLib has an engine. Its engines use one thread, so each core
gets a process. All the simulation is in QuantLib's C++."""

import csv
import multiprocessing
from functools import partial

import QuantLib as ql
from serving import THREADS, report, serve, timed

TODAY = ql.Date(1, 1, 2025)
DAYS_A_YEAR = 365
TRAINING_SEED = 1_000_003


def black_scholes_process(s, r, v):
    ql.Settings.instance().evaluationDate = TODAY
    basis = ql.Actual365Fixed()
    return ql.BlackScholesProcess(
        ql.QuoteHandle(ql.SimpleQuote(s)),
        ql.YieldTermStructureHandle(ql.FlatForward(TODAY, r, basis)),
        ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), v, basis)),
    )


def exercise_at(t):
    return ql.EuropeanExercise(TODAY + round(t * DAYS_A_YEAR))


def european(sampling, steps, s, k, r, v, t):
    process = black_scholes_process(s, r, v)
    option = ql.VanillaOption(ql.PlainVanillaPayoff(ql.Option.Call, k), exercise_at(t))
    option.setPricingEngine(ql.MCEuropeanEngine(process, "pr", timeSteps=steps, **sampling))
    return option


def asian(sampling, steps, s, r, v, t):
    """It fixes daily, from today on. The engine ignores the payoff's strike."""
    process = black_scholes_process(s, r, v)
    fixings = [TODAY + day for day in range(steps + 1)]
    payoff = ql.PlainVanillaPayoff(ql.Option.Call, s)
    option = ql.DiscreteAveragingAsianOption(
        ql.Average.Arithmetic, 0, 0, fixings, payoff, exercise_at(t)
    )
    engine = ql.MCDiscreteArithmeticASEngine(process, "pr", brownianBridge=False, **sampling)
    option.setPricingEngine(engine)
    return option


def american(sampling, steps, training_paths, s, k, r, v, t):
    """A rule cannot be shared, so each process fits the same one, of SPL's degree."""
    process = black_scholes_process(s, r, v)
    exercise = ql.AmericanExercise(TODAY, TODAY + round(t * DAYS_A_YEAR))
    option = ql.VanillaOption(ql.PlainVanillaPayoff(ql.Option.Put, k), exercise)
    training = {"nCalibrationSamples": training_paths, "seedCalibration": TRAINING_SEED}
    engine = ql.MCAmericanEngine(
        process, "pr", timeSteps=steps, polynomOrder=4, **training, **sampling
    )
    option.setPricingEngine(engine)
    return option


def sums(model, paths, steps, terms, number, processes=THREADS):
    share = (paths + number) // processes
    option = model({"requiredSamples": share, "seed": number + 1}, steps, *terms)
    mean, error = option.NPV(), option.errorEstimate()
    return share * mean, share * ((share - 1) * error**2 + mean**2)


def price(pool, model, paths, steps, *terms):
    parts = pool.map(partial(sums, model, paths, steps, terms), range(THREADS), chunksize=1)
    return [sum(column) for column in zip(*parts, strict=True)]


def price_alone(model, paths, steps, *terms):
    return sums(model, paths, steps, terms, 0, processes=1)


def mesh_option(entry, steps, *nodes):
    """An entry of programs/pde.spl. Its year is a whole number of days from date to date, so rates
    and variances are scaled to match."""
    dates, days = {"put": (50, 7), "hestonCall": (1, 365), "hestonPut": (12, 30)}[entry]
    pace = DAYS_A_YEAR / (dates * days)
    schedule = [TODAY + days * (i + 1) for i in range(dates)]
    exercise = ql.BermudanExercise(schedule) if dates > 1 else ql.EuropeanExercise(schedule[0])
    kind, k = ql.Option.Put if dates > 1 else ql.Option.Call, 40 if entry == "put" else 100
    option = ql.VanillaOption(ql.PlainVanillaPayoff(kind, k), exercise)
    if entry == "put":
        process = black_scholes_process(36, 0.06 * pace, 0.2 * pace**0.5)
        option.setPricingEngine(ql.FdBlackScholesVanillaEngine(process, steps, *nodes))
        return option
    *scaled, rho = (0.04, 0.0348, 1.15, 0.39, -0.64) if dates > 1 else (0.03, 0.04, 1.5, 0.3, -0.7)
    r, variance, kappa, xi = (pace * number for number in scaled)
    flat = black_scholes_process(100, r, 0)
    curves = flat.riskFreeRate(), flat.dividendYield(), flat.stateVariable()
    model = ql.HestonModel(ql.HestonProcess(*curves, variance, kappa, variance, xi, rho))
    option.setPricingEngine(ql.FdHestonVanillaEngine(model, steps, *nodes))
    return option


def finite_differences(*terms):
    mean, seconds = timed(mesh_option(*terms).NPV)
    return {"mean": mean, "seconds": seconds}


def calibrate(path, start):
    """Levenberg and Marquardt's method, on the prices, with the analytic engine."""
    flat = black_scholes_process(100, 0.02, 0)
    curves = flat.riskFreeRate(), flat.dividendYield(), flat.stateVariable()
    model = ql.HestonModel(ql.HestonProcess(*curves, *start.values()))
    engine, helpers = ql.AnalyticHestonEngine(model), []
    with open(path) as file:
        for t, k, price in (map(float, row.values()) for row in csv.DictReader(file)):
            discount = curves[0].discount(t)
            spread = ql.blackFormulaImpliedStdDev(
                ql.Option.Call, k, 100 / discount, price, discount, 0, 0.2, 1e-13
            )
            volatility = ql.QuoteHandle(ql.SimpleQuote(spread / t**0.5))
            term = ql.Period(round(t * DAYS_A_YEAR), ql.Days), ql.NullCalendar()
            error = ql.BlackCalibrationHelper.PriceError
            helpers.append(ql.HestonModelHelper(*term, 100, k, volatility, *curves[:2], error))
            helpers[-1].setPricingEngine(engine)
    ends = ql.EndCriteria(500, 50, 1e-8, 1e-8, 1e-8)
    _, seconds = timed(model.calibrate, helpers, ql.LevenbergMarquardt(), ends)
    found = model.v0(), model.kappa(), model.theta(), model.sigma(), model.rho()
    return {"seconds": seconds, "found": found}


if __name__ == "__main__":
    with multiprocessing.Pool(THREADS) as workers:
        models = european, asian, american
        shared = {m.__name__: partial(report, partial(price, workers, m)) for m in models}
        shared |= {"finite_differences": finite_differences, "calibrate": calibrate}
        serve(shared | {"american_alone": partial(report, partial(price_alone, american))})
