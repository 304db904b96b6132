"""The rule for a command's own files: nothing that differs is replaced without --force."""

from collections.abc import Collection, Mapping
from pathlib import Path

from ..flow.tools import write_whole


def save(files: Mapping[Path, bytes], force: bool, secret: Collection[Path] = ()) -> None:
    for path, contents in files.items():
        if path.exists() and not path.is_file():
            raise FileExistsError(f"{path} exists and is not a file")
        if path.exists() and not force and path.read_bytes() != contents:
            raise FileExistsError(f"{path} exists; pass --force to replace it")
    for path, contents in files.items():
        write_whole(path, contents, path in secret)


def make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
