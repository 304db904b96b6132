"""Cores that only verify, without faults. faults/ has the campaigns."""

import re
from dataclasses import replace

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from cores import simulator
from forgeries import forgeries
from qtesla_hw.design import PIPELINED, Design, MessageForm
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of
from qtesla_hw.interface import VERIFY_AGAIN, Operation, Status
from qtesla_hw.params import named

SMALL = Design(named("ML-DSA-44"), replace(PIPELINED, lanes=2), True, MessageForm.MU, True)
PUBLIC_KEY, SECRET_KEY = ML_DSA_44.key_derive(bytes(32))
SIGNATURE = ML_DSA_44.sign(SECRET_KEY, b"message", b"ctx", deterministic=True)
MU = ML_DSA_44.prehash_external_mu(PUBLIC_KEY, b"message", b"ctx")


@pytest.fixture
def small():
    with simulator(SMALL) as core:
        yield core


def test_its_ports_are_those_of_a_whole_core(verilog):
    def ports(text):
        return set(re.findall(r"^  (?:in|out)put .*", text.partition("endmodule")[0], re.M))

    assert ports(verilog_of(SMALL, default_cache())) == ports(verilog) != set()


def test_it_has_every_other_option(small):
    request = [PUBLIC_KEY, SIGNATURE, MU]
    assert small.run(VERIFY_AGAIN, request[1:]).status == Status.BAD_KEY
    assert small.run(Operation.VERIFY, request, stalls=(40, 1)).status == Status.OK
    assert small.run(VERIFY_AGAIN, [SIGNATURE, MU[::-1]]).status == Status.INVALID
    assert small.run(VERIFY_AGAIN, request[1:]).status == Status.OK


def test_mu_of_another_length_is_an_error(small):
    for mu, status in ((b"", Status.SHORT_PACKET), (MU + b"\0", Status.LONG_PACKET)):
        outcome = small.verify(PUBLIC_KEY, SIGNATURE, mu)
        assert (outcome.status, outcome.error) == (status, True)


@pytest.mark.parametrize("operation", [Operation.KEYGEN, Operation.SIGN], ids=["keygen", "sign"])
def test_an_operation_that_it_lacks_is_an_error(small, operation):
    assert small.verify(PUBLIC_KEY, SIGNATURE, MU).status == Status.OK
    outcome = small.run(operation, [bytes(32)])
    assert (outcome.status, outcome.error, outcome.packets) == (Status.BAD_OPERATION, True, [])


def test_it_has_no_unit_that_only_a_signer_needs(verilog, params):
    def units(text):
        return set(re.findall(r"^module \\\S+\.(\w+) ", text, re.M))

    # One lane has the same units, and is the quickest to generate.
    design = Design(params, replace(PIPELINED, lanes=1), verifies_only=True)
    signing = {"sender", "search", "top_sum", "hint_writer"}
    assert len(units(verilog) & signing) > 1
    assert units(verilog_of(design, default_cache())) & (signing | {"sponge"}) == {"sponge"}


@pytest.mark.variants
def test_its_verdicts_and_cycles_are_those_of_the_whole_core(design, core, software, example):
    requests = {"valid": example.request(Operation.VERIFY)} | forgeries(design.params, software)
    with simulator(replace(design, verifies_only=True)) as verifier:
        for kind, request in requests.items():
            outcome = verifier.verify(*request)
            assert outcome == core.verify(*request), kind
            assert (outcome.status == Status.OK) == (kind == "valid")
