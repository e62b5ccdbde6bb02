"""The bootstrap filter of Chopin's package `particles`, with a process for each core."""

import multiprocessing

import numpy
import particles
from particles import state_space_models
from serving import THREADS, serve, timed


def island(number, count, mean, persistence, noise, returns):
    numpy.random.seed(number)  # noqa: NPY002, as the package draws from NumPy's global generator
    model = state_space_models.StochVol(mu=mean, rho=persistence, sigma=noise)
    bootstrap = state_space_models.Bootstrap(ssm=model, data=numpy.array(returns))
    run = particles.SMC(fk=bootstrap, N=count, resampling="systematic", ESSrmin=1, collect="off")
    run.run()
    return float(run.logLt)


def filter_islands(islands, count, *terms):
    likelihoods, seconds = timed(POOL.starmap, island, [(i, count, *terms) for i in range(islands)])
    return {"seconds": {"run": seconds}, "outputs": [{"mean": sum(likelihoods) / islands}]}


if __name__ == "__main__":
    with multiprocessing.Pool(THREADS) as POOL:
        serve({"filter": filter_islands})
