"""What signing or verifying a release gives."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ._native import PublicKey


class Outcome(StrEnum):
    """What became of one file."""

    OK = "ok"
    """It has its listed checksum, or it is in the list that was signed."""
    CHANGED = "changed"
    """It has another checksum."""
    MISSING = "missing"
    """It is listed, and it is not there."""
    UNLISTED = "unlisted"
    """It is there, and it is not listed."""
    CONTRADICTED = "contradicted"
    """It is listed twice, with different checksums."""
    NOT_REGULAR = "not_regular"
    """Its name is listed, but belongs to a folder, a pipe or a link that leads nowhere."""
    ERROR = "error"
    """It could not be read, checked or listed."""
    LEFT_OUT = "left_out"
    """It was not the run's to check. Only `Report.left_out` has such files."""


class SignatureOutcome(StrEnum):
    """What became of one key's signature of the list."""

    VALID = "valid"
    MISSING = "missing"
    INVALID = "invalid"


@dataclass(frozen=True, slots=True)
class FileReport:
    """One file of a release."""

    name: str
    """Its name in the list, with `/` between folders. It is not escaped."""
    outcome: Outcome
    path: Path
    cause: str | None
    """Why the outcome is not OK, in words."""


@dataclass(frozen=True, slots=True)
class SignatureReport:
    """One key's signature of a release's list."""

    key: PublicKey
    outcome: SignatureOutcome
    path: Path | None
    round2: bool
    """Whether it verifies only as round 2, and so is not bound to its key."""
    cause: str | None
    """Why it is not valid, in words."""


@dataclass(frozen=True, slots=True)
class Report:
    """All that a run found. It is true only if the run succeeded."""

    ok: bool
    files: list[FileReport]
    """Each file that was checked or listed. There are none if the list itself was refused."""
    left_out: list[FileReport]
    signers: list[str]
    """The names of the policy's signers that counted, even if they are too few."""
    signatures: list[SignatureReport]
    """Those that counted or were made. If the list was refused, those that are missing or bad."""
    warnings: list[str]

    @property
    def failures(self) -> list[FileReport]:
        """The files whose outcome is not OK."""
        return [file for file in self.files if file.outcome != Outcome.OK]

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a run is."""

    done: int
    """How many files have been read."""
    total: int
    file: Path | None
    """A long file that is being read, if this step is about one."""
    bytes_done: int
    """How much of that file has been read."""
    bytes_total: int | None
