"""The Python package, as griffe reads its source and stubs. stubtest ties those to the code."""

from collections.abc import Iterator

import griffe
from griffe import ParameterKind

from .tools import ROOT

BY_POSITION = (ParameterKind.positional_only, ParameterKind.positional_or_keyword)
BY_KEYWORD = (ParameterKind.keyword_only, ParameterKind.positional_or_keyword)


def facts() -> Iterator[str]:
    package = griffe.load("qtesla", search_paths=[ROOT / "python"], allow_inspection=False)
    for member in package.members.values():
        if member.name in (package.exports or []) or member.name == "__version__":
            yield from _object(f"qtesla.{member.name}", member)


def _object(path: str, item: griffe.Object | griffe.Alias) -> Iterator[str]:
    target = item.final_target if isinstance(item, griffe.Alias) else item
    yield " ".join([f"{path}:", target.kind.value, *sorted(target.labels)])
    if isinstance(target, griffe.Class):
        yield from (f"{path} is a {base}" for base in target.bases)
        for member in target.members.values():
            if not member.is_private:
                yield from _object(f"{path}.{member.name}", member)
    elif isinstance(target, griffe.Function):
        yield from _function(path, target)
    elif isinstance(target, griffe.Attribute) and target.annotation:
        yield f"{path} is {' | '.join(_choices(target.annotation, target.module))}"


def _function(path: str, function: griffe.Function) -> Iterator[str]:
    yield f"{path} returns {' | '.join(_choices(function.returns, function.module))}"
    required = [each for each in function.parameters if each.required]
    # A new required parameter breaks the shortest call.
    for count in range(len(required), len(function.parameters) + 1):
        yield f"{path} can be called with {count} arguments"
    for position, parameter in enumerate(function.parameters):
        name = f"{path}({parameter.name})"
        if parameter.kind in BY_POSITION:
            yield f"{name} is at position {position}"
        if parameter.kind in BY_KEYWORD:
            yield f"{name} is a keyword"
        if not parameter.required:
            yield f"{name} defaults to {parameter.default}"
        if parameter.annotation:
            for choice in _choices(parameter.annotation, function.module):
                yield f"{name} takes {choice}"


def _choices(annotation: str | griffe.Expr | None, module: griffe.Module) -> list[str]:
    """The members of a union, with private aliases expanded, so that a wider one only adds."""
    if isinstance(annotation, griffe.ExprBinOp):
        return _choices(annotation.left, module) + _choices(annotation.right, module)
    if isinstance(annotation, griffe.ExprName) and annotation.name.startswith("_"):
        alias = module.members[annotation.name]
        if isinstance(alias, griffe.Attribute):
            return _choices(alias.value, module)
    if isinstance(annotation, griffe.ExprSubscript) and str(annotation.left) == "Literal":
        return str(annotation.slice).split(", ")
    return [str(annotation)]
