"""Threads, forks and signals."""

import io
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import qtesla


def lets_another_thread_run(call):
    """With forced switches off, another thread runs only if `call` gives up the GIL."""
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(100_000):
            call()
            if ran:
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_the_work_is_done_without_the_gil(secret, public):
    signature, raw = secret.sign(b""), secret.private_bytes("raw")
    assert not lets_another_thread_run(lambda: public.params)
    assert lets_another_thread_run(qtesla.PrivateKey.generate)
    assert lets_another_thread_run(lambda: qtesla.load_raw_private_key(raw))
    assert lets_another_thread_run(lambda: secret.sign(b""))
    assert lets_another_thread_run(lambda: secret.sign_file(io.BytesIO()))
    assert lets_another_thread_run(lambda: secret.sign_batch([b""]))
    assert lets_another_thread_run(lambda: public.verify(signature, b""))
    assert lets_another_thread_run(lambda: public.verify_batch([(signature, b"")]))


def test_streams_and_releases_work_without_the_gil(release, pair, policy):
    signer = pair[1].signer()
    assert lets_another_thread_run(lambda: pair[1].sign(b""))
    assert lets_another_thread_run(lambda: signer.update(bytes(4096)))
    assert lets_another_thread_run(lambda: qtesla.Policy.load("policy.toml"))
    assert lets_another_thread_run(lambda: qtesla.verify_release(release, policy))
    # A key that checks its signatures is not loaded again, which would release the GIL too.
    key = qtesla.PrivateKey.from_seed(bytes(32), "Ed25519", verify_after_signing=True)
    assert lets_another_thread_run(lambda: qtesla.sign_release("SUMS", ["dist"], [key]))


def test_threads_share_a_key(secret, public):
    messages = [b"%d" % index for index in range(200)]
    with ThreadPoolExecutor(4) as pool:
        signatures = list(pool.map(secret.sign, messages))
        assert list(pool.map(public.verify, signatures, messages)) == [None] * 200


def run_python(program):
    """The timeout only turns a hang into a failure."""
    command = [sys.executable, "-c", f"import os, qtesla\n{program}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_a_forked_child_can_use_threads_and_draws_its_own_randomness():
    program = """
key = qtesla.PrivateKey.generate()
key.sign_batch([b""] * 64, threads=2)
child = os.fork()
os.write(1, key.sign_batch([b""] * 64, threads=2)[0][-32:].hex().encode() + b" ")
if child:
    os.wait()
"""
    assert len(set(run_python(program).stdout.split())) == 2


@pytest.mark.parametrize(
    "endless", ["key.sign_file('/dev/zero')", "key.sign_batch(itertools.repeat(b''))"]
)
def test_a_signal_stops_a_long_call(endless):
    program = f"""
import itertools, signal
key = qtesla.PrivateKey.generate()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
{endless}
"""
    assert "KeyboardInterrupt" in run_python(program).stderr


def test_a_forked_child_verifies_a_release_on_several_threads(release):
    program = f"""
policy = qtesla.Policy.load("policy.toml")
qtesla.verify_release("{release}", policy, threads=2)
child = os.fork()
os.write(1, b"%d" % len(qtesla.verify_release("{release}", policy, threads=2).files))
if child:
    os.wait()
"""
    assert run_python(program).stdout == "22"


@pytest.mark.parametrize(
    "call",
    [
        "sign_release('dist/SHA512SUMS', 'dist', [qtesla.PrivateKey.generate()], threads=2)",
        "verify_release('dist/SHA512SUMS', qtesla.Policy.load('policy.toml'), threads=2)",
    ],
)
def test_a_signal_stops_a_release_in_the_middle_of_a_file(release, call):
    # It takes no room, and longer to hash than the timeout allows.
    os.truncate("dist/app.tar", 1 << 40)
    before = release.read_bytes(), sorted(os.listdir("dist"))
    program = f"""
import signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
qtesla.{call}
"""
    printed = run_python(program).stderr
    os.truncate("dist/app.tar", 0)
    assert printed.endswith("KeyboardInterrupt\n")
    assert (release.read_bytes(), sorted(os.listdir("dist"))) == before
