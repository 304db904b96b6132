"""Each contender gives, for an operation and a count, that many times in microseconds."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from cryptography.hazmat.primitives.asymmetric import mldsa

from .._core import Clock
from ..parameters import Parameters
from .libcrypto import Key

Contender = Callable[[str, int], list[float]]


def core(p: Parameters, threads: int, message_bytes: int) -> Contender:
    clock = Clock(p.scheme(), threads, message_bytes)
    operations: dict[str, Callable[[int], list[float]]] = {
        "keygen": clock.keygen,
        "sign": lambda count: [time for time, _ in clock.sign(count)],
        "verify": clock.verify,
    }
    return lambda operation, count: operations[operation](count)


def _from_python(
    generate: Callable[[], "Key | mldsa.MLDSA65PrivateKey"], message_bytes: int
) -> Contender:
    """The newest key signs, since RSA's take too long to make twice."""
    message, keys = bytes(message_bytes), []

    def sample(operation: str, count: int) -> list[float]:
        if operation == "keygen":
            return [_micros(lambda: keys.append(generate())) for _ in range(count)]
        keys[:] = keys[-1:] or [generate()]
        key = keys[0]
        signature, public = key.sign(message), key.public_key()
        if operation == "sign":
            return [_micros(lambda: key.sign(message)) for _ in range(count)]
        return [_micros(lambda: public.verify(signature, message)) for _ in range(count)]

    return sample


def _micros(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return 1e6 * (perf_counter() - start)


def ml_dsa_65(message_bytes: int) -> Contender:
    return _from_python(mldsa.MLDSA65PrivateKey.generate, message_bytes)


def ecdsa(curve: str, digest: str, message_bytes: int) -> Contender:
    Key.ecdsa(curve, digest)  # Some systems leave out the small curves.
    return _from_python(lambda: Key.ecdsa(curve, digest), message_bytes)


def rsa(bits: int, message_bytes: int) -> Contender:
    Key.rsa(1024)  # Fails now if OpenSSL is missing.
    return _from_python(lambda: Key.rsa(bits), message_bytes)


@contextmanager
def java(jar: Path, algorithm: str, variant: object, message_bytes: int) -> Iterator[Contender]:
    """One JVM, which stays warm between turns. Timer.java explains the algorithm and variant."""
    if not jar.is_file():
        raise ValueError(f"there is no {jar}; run `make java`, or pass --jar")
    if not shutil.which("java"):
        raise ValueError("`java` is not on the path")
    source = Path(__file__).with_name("Timer.java")
    command = ["java", "--enable-native-access=ALL-UNNAMED", "-cp", str(jar), str(source)]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*command, algorithm, str(variant), str(message_bytes)],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        text=True,
    ) as process:
        requests, answers, errors = process.stdin, process.stdout, process.stderr
        if not (requests and answers and errors):
            raise OSError("Java has no pipes")

        def answer() -> str:
            if line := answers.readline():
                return str(line)
            raise ValueError(f"Java stopped: {errors.readline().strip()}")

        def sample(operation: str, count: int) -> list[float]:
            print(operation, count, file=requests, flush=True)
            return [int(nanoseconds) / 1e3 for nanoseconds in answer().split()]

        answer()
        yield sample
