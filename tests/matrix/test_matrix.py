"""A key made by each front end signs in each, and each signature verifies in each.

`make test-matrix` builds them all and runs this.
"""

import random

import pytest
from front_ends import Cli, ExampleProgram, OpenSsl, Python, java, javascript

import qtesla

NAMES = ["cli", "c", "python", "java-native", "java-pure", "openssl", "javascript"]
# The long one spans several pieces in every front end that reads by pieces.
MESSAGES = {"empty": b"", "long": random.Random(0).randbytes(1_100_000)}


@pytest.fixture(scope="module")
def front_ends():
    native, pure, node = java("native"), java("java"), javascript()
    with native.process, pure.process, node.process:
        ends = [Cli(), ExampleProgram("c/sign_file"), Python(), native, pure, OpenSsl(), node]
        yield dict(zip(NAMES, ends, strict=True))


@pytest.fixture(scope="module", params=["qTESLA-p-I", "qTESLA-p-III"])
def params(request):
    return request.param


@pytest.fixture(scope="module", params=NAMES, ids="key-by-{}".format)
def pair(request, params, front_ends, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    paths = folder / "k.key", folder / "k.pub"
    front_ends[request.param].keygen(params, *paths)
    assert qtesla.load_pem_public_key(paths[1].read_bytes()).params.name == params
    return paths


@pytest.mark.parametrize("length", MESSAGES)
@pytest.mark.parametrize("signer", NAMES, ids="signed-by-{}".format)
def test_all_accept_the_message_and_refuse_another(front_ends, pair, signer, length, tmp_path):
    secret, public = pair
    message, other, signature = (tmp_path / name for name in ["message", "other", "signature"])
    message.write_bytes(MESSAGES[length])
    other.write_bytes(b"" if MESSAGES[length] else b"\0")
    front_ends[signer].sign(secret, message, signature)

    for file, expected in [(message, True), (other, False)]:
        verdicts = {name: end.verify(public, file, signature) for name, end in front_ends.items()}
        assert verdicts == dict.fromkeys(NAMES, expected)
    message.unlink()
