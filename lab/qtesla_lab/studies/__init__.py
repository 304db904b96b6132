"""One module for each command: `add_arguments`, and `run`, which gives a `Result`."""

from . import cdt, check, compare, conjecture, derive, estimate, rates, sampler, search, tune

STUDIES = {
    study.__name__.rpartition(".")[2]: study
    for study in (derive, check, cdt, estimate, conjecture, rates, sampler, tune, search, compare)
}
