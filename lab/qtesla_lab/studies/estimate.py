"""Estimate the hardness of a set's LWE and SIS instances."""

from argparse import ArgumentParser, Namespace
from math import sqrt

import pandas as pd

from .. import published
from ..options import add_changes, chosen_set
from ..parameters import Parameters
from ..result import Result
from ..sweep import Sweeps
from ..theory import hardness, lattice

TOLERANCE_BITS = 3


def add_arguments(parser: ArgumentParser) -> None:
    add_changes(parser)
    parser.add_argument(
        "--calibrate", action="store_true", help="also estimate Dilithium, beside its own figures"
    )


def run(options: Namespace, _: Sweeps) -> Result:
    p = chosen_set(options)
    if p.q <= 4 * p.B:
        raise ValueError(f"q > 4B fails: q = {p.q} and B = {p.B}")
    instance = hardness.lwe_instance(p)
    with_one_key = lattice.lwe_bits(p.n, p.k * p.n, p.q, float(p.sigma))
    attacks = {
        "LWE, primal": lattice.primal(*instance).costs(),
        "LWE, dual": lattice.dual(*instance).costs(),
        "SIS, direct forgery": hardness.forgery(p),
        "SIS, Theorem 4": hardness.theorem_4(p),
        "LWE, decoding": lattice.decoding(*instance).costs(),
    }
    bits = lattice.lwe_bits(*instance)
    summary: dict[str, object] = {"params": p.name, "security": p.security} | bits
    summary["one_key_quantum_core_svp_bits"] = with_one_key["quantum_core_svp_bits"]
    for key, attack in [("forgery", "SIS, direct forgery"), ("theorem_4", "SIS, Theorem 4")]:
        summary[f"sis_{key}_quantum_core_svp_bits"] = attacks[attack]["quantum_core_svp_bits"]

    table = pd.DataFrame([{"set": p.name, "attack": name} | row for name, row in attacks.items()])
    result = Result(f"Hardness of {p.name}", summary, {"attacks": table}, notes=p.warnings())
    result.notes += _notes(p, attacks)
    for model, theirs in published.HARDNESS.get(p.family, {}).items():
        source = "Table 13" if model.startswith("quantum") else "Tables 5, 6"
        is_close = abs(bits[model] - theirs) <= TOLERANCE_BITS
        result.compare(
            p.name, model, source, theirs, bits[model], "" if is_close else "unexplained"
        )
    if options.calibrate:
        _calibrate(result)
    return result


def _notes(p: Parameters, attacks: dict[str, dict[str, float]]) -> list[str]:
    notes = [
        "Bits are log2 of the operations. Core-SVP counts one sieve; the paper's sieve model adds"
        " 16.4 + log2(8·rank). The LWE attacker gets as many samples as are useful, which is the"
        " safe assumption; the one-key figure allows only a public key's k·n. The SIS model is"
        " Dilithium's, and favours the attacker. The decoding attack is Babai's nearest plane, with"
        " no enumeration, which could save some bits. No attack was run."
    ]
    # A provable set rests on Theorem 5, which needs no SIS, and Ring-TESLA on a proof of its own.
    uses_theorem_4 = not p.provable and not p.base.startswith("RingTesla")
    weak = [
        f"{name} at {bits:.0f}"
        for name, costs in attacks.items()
        if (bits := costs["quantum_sieve_bits"]) < p.security
        and (uses_theorem_4 or name != "SIS, Theorem 4")
    ]
    if weak:
        notes.append(
            f"{p.name} is under its target of {p.security} bits in the paper's own cost model:"
            f" {'; '.join(weak)}."
        )
    return notes


def _calibrate(result: Result) -> None:
    degree, q = 256, published.DILITHIUM_Q
    for name, each in published.DILITHIUM.items():
        deviation = sqrt(each.eta * (each.eta + 1) / 3)
        unknowns = degree * (each.k + each.l + 1)
        lwe = lattice.primal(degree * each.l, degree * each.k, q, deviation)
        sis = lattice.sis(degree * each.k, unknowns, q, each.strong_forgery_bound)
        for problem, theirs, attack in [("LWE", each.lwe_bits, lwe), ("SIS", each.sis_bits, sis)]:
            ours = (attack.costs() if attack else hardness.NO_SEARCH)["quantum_core_svp_bits"]
            remark = "our attacker may also leave equations to chance" if ours < theirs else ""
            result.compare(
                name,
                f"{problem} quantum_core_svp_bits",
                "Dilithium's scripts",
                theirs,
                ours,
                remark,
            )
