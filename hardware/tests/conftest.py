import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from qtesla_hw.design import DESIGNS, LANES
from qtesla_hw.flow.build import build
from qtesla_hw.flow.simulator import Simulator
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of
from qtesla_hw.params import MlDsa, Qtesla
from software import Example, software_for

QUICK = "qtesla_p_i_pipelined,ml_dsa_44_pipelined"
EVERY_WIDTH = [replace(x, point=replace(x.point, lanes=n)) for x in DESIGNS for n in LANES]
SCHEMES = {
    "qtesla": lambda params: isinstance(params, Qtesla),
    "ml_dsa": lambda params: isinstance(params, MlDsa),
}


def pytest_addoption(parser):
    parser.addoption("--designs", default=QUICK, help="module names with commas between, or all")


def pytest_configure(config):
    config.addinivalue_line("markers", "qtesla: only for qTESLA's cores")
    config.addinivalue_line("markers", "ml_dsa: only for ML-DSA's cores")


def pytest_generate_tests(metafunc):
    if "design" in metafunc.fixturenames:
        by_name, chosen = {each.name: each for each in EVERY_WIDTH}, metafunc.config.option.designs
        designs = DESIGNS if chosen == "all" else [by_name[name] for name in chosen.split(",")]
        metafunc.parametrize("design", designs, ids=lambda each: each.name, scope="session")


def pytest_collection_modifyitems(items):
    def applies(item):
        conditions = [holds for mark, holds in SCHEMES.items() if item.get_closest_marker(mark)]
        conditions += [mark.kwargs["condition"] for mark in item.iter_markers("only_where")]
        return all(holds(item.callspec.params["design"].params) for holds in conditions)

    items[:] = filter(applies, items)


@pytest.fixture(scope="session")
def verilog(design):
    return verilog_of(design, default_cache())


@pytest.fixture(scope="session")
def library(verilog):
    return build(verilog, default_cache())


@pytest.fixture
def core(library):
    with Simulator(library) as simulator:
        yield simulator


@pytest.fixture(scope="session")
def params(design):
    return design.params


@pytest.fixture(scope="session")
def software(params):
    return software_for(params)


@pytest.fixture(scope="session")
def example(software):
    return Example.made_by(software, 0)


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("message").write_bytes(b"message")

    def run(*arguments, stdin="", **environment):
        command = [Path(sys.executable).with_name("qtesla-hw"), *arguments]
        environment = os.environ | environment
        return subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment)

    return run
