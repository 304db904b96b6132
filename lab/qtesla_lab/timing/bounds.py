"""Times of key generation and signing over a range of key bounds, and models of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
import pandas as pd

from .._core import Clock
from ..parameters import Parameters
from ..theory import acceptance
from ..theory.lattice import Floats

KEYS, SIGNATURES, VERIFICATIONS = 20, 100, 20
MESSAGE_BYTES = 280
OPERATIONS = ("keygen", "sign", "verify")
NO_EXTRA_P = "Extra-P's fits are missing: install the lab's extra `extrap`."


def measure(p: Parameters, bound: int, threads: int, turn: int) -> dict[str, float]:
    return {"bound": bound, "turn": turn} | one_turn(p.with_key_bound(bound), threads)


def one_turn(p: Parameters, threads: int) -> dict[str, float]:
    """Mean microseconds, and the moments of signing's attempts."""
    clock = Clock(p.scheme(), threads, MESSAGE_BYTES)
    clock.sign(2)
    times, attempts = np.array(clock.sign(SIGNATURES)).T
    return {
        "keygen": float(np.mean(clock.keygen(KEYS))),
        "sign": float(times.mean()),
        "verify": float(np.mean(clock.verify(VERIFICATIONS))),
        "attempts": float(attempts.mean()),
        "attempts_variance": float(attempts.var()),
        "covariance": float(np.mean(times * attempts) - times.mean() * attempts.mean()),
    }


@dataclass(frozen=True)
class Model:
    """Microseconds as a function of the bound L."""

    formula: str
    at: Callable[[Floats], Floats]


def counting_models(p: Parameters, turns: pd.DataFrame) -> dict[str, Model]:
    """A fixed time, plus a time for each draw or attempt, whose expected numbers are exact."""

    def each(rate: Callable[[Parameters], float], count: int) -> Callable[[Floats], Floats]:
        return lambda bounds: count / np.array([rate(p.with_key_bound(int(L))) for L in bounds])

    draws = each(acceptance.polynomial_acceptance, p.k + 1)
    attempts = each(acceptance.signing_acceptance, 1)
    means = turns.groupby("bound")["keygen"].mean()
    keygen = means.to_numpy()
    per_draw, keygen_base = np.polyfit(draws(means.index.to_numpy()), keygen, 1, w=1 / keygen)
    # The bounds move signing too little to fit a slope to, but single signatures vary widely.
    per_attempt = turns["covariance"].sum() / turns["attempts_variance"].sum()
    sign_base = turns["sign"].mean() - per_attempt * turns["attempts"].mean()
    return {
        "keygen": Model(
            f"{keygen_base:.0f} + {per_draw:.1f}·draws(L)",
            lambda bounds: keygen_base + per_draw * draws(bounds),
        ),
        "sign": Model(
            f"{sign_base:.0f} + {per_attempt:.1f}·attempts(L)",
            lambda bounds: sign_base + per_attempt * attempts(bounds),
        ),
    }


def has_extra_p() -> bool:
    return find_spec("extrap") is not None


def extra_p_models(turns: pd.DataFrame) -> dict[str, Model]:
    """None without Extra-P. Its terms only rise, so keygen is fitted against a reversed bound."""
    if not has_extra_p():
        return {}
    top = int(turns["bound"].max()) + 1
    return {
        "keygen": _extra_p(turns, "keygen", f"({top} - L)", lambda bounds: top - bounds),
        "sign": _extra_p(turns, "sign", "L", lambda bounds: bounds),
        "verify": _extra_p(turns, "verify", "L", lambda bounds: bounds),
    }


def _extra_p(
    turns: pd.DataFrame, operation: str, name: str, argument: Callable[[Floats], Floats]
) -> Model:
    arguments = pd.DataFrame({name: argument(turns["bound"].to_numpy(float))})
    formula, evaluate = extra_p(arguments, turns[operation])
    return Model(formula, lambda bounds: np.array([evaluate([x]) for x in argument(bounds * 1.0)]))


def extra_p(
    arguments: pd.DataFrame, times: "pd.Series[float]"
) -> tuple[str, Callable[[Sequence[float]], float]]:
    """The formula that Extra-P finds for the times, with a parameter for each column."""
    from extrap.entities.callpath import Callpath
    from extrap.entities.coordinate import Coordinate
    from extrap.entities.experiment import Experiment
    from extrap.entities.measurement import Measurement
    from extrap.entities.metric import Metric
    from extrap.entities.parameter import Parameter
    from extrap.fileio.io_helper import create_call_tree
    from extrap.modelers.model_generator import ModelGenerator

    experiment, path, metric = Experiment(), Callpath("operation"), Metric("time")
    names = list(arguments)
    for name in names:
        experiment.add_parameter(Parameter(name))
    experiment.add_callpath(path)
    experiment.add_metric(metric)
    for point, rows in arguments.groupby(names):
        coordinate = Coordinate(*point)
        experiment.add_coordinate(coordinate)
        experiment.add_measurement(Measurement(coordinate, path, metric, list(times[rows.index])))
    experiment.call_tree = create_call_tree(experiment.callpaths)
    generator = ModelGenerator(experiment)
    generator.model_all()
    function = generator.models[path, metric].hypothesis.function
    formula = re.sub(
        r"\d+\.\d+(e-\d+)?", lambda x: f"{float(x[0]):.4g}", function.to_string(*names)
    )
    return formula, lambda point: float(function.evaluate(list(point)))
