"""The Python reference, from the signatures and docstrings of the public names."""

import ast
import inspect
import textwrap
from dataclasses import is_dataclass
from typing import Any

import quoth

HEAD = """# Python reference

<!-- Made by `make docs`. -->

Every public call, record and error of `quoth`. [The Python API](python.md) shows them in use.
"""
WIDTH = 110


def page() -> str:
    public = [getattr(quoth, name) for name in quoth.__all__]
    records = [each for each in public if is_dataclass(each)]
    errors = [each for each in public if inspect.isclass(each) and issubclass(each, Exception)]
    parts = [HEAD, call("## quoth.open", quoth.open), *calls_of(quoth.Space), *calls_of(quoth.Store)]
    parts += ["## Records\n\nAll are frozen dataclasses. Times are aware, or `None`.\n", *map(record, records)]
    parts += ["## Errors\n\n| Error | Is a | Means |\n| --- | --- | --- |\n" + "".join(map(error, errors))]
    return "\n".join(parts)


def calls_of(owner: type) -> list[str]:
    methods = {name: method for name, method in vars(owner).items() if inspect.isfunction(method)}
    calls = [call(f"### {owner.__name__}.{name}", method) for name, method in methods.items() if name[0] != "_"]
    return [f"## {owner.__name__}\n\n{described(owner)}\n", *calls]


def call(heading: str, function: Any) -> str:
    """The signature is read from the source, where aliases such as `When` are not yet spelled out."""
    node = source_of(function)
    node.args.args = [argument for argument in node.args.args if argument.arg != "self"]
    signature = f"{node.name}({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}"
    return f"{heading}\n\n{code(signature)}\n{described(function)}\n"


def record(kind: type) -> str:
    fields = [line for line in source_of(kind).body if isinstance(line, ast.AnnAssign)]
    listed = "\n".join(f"{ast.unparse(field.target)}: {ast.unparse(field.annotation)}" for field in fields)
    derived = [f"\n`{name}`: {described(part)}\n" for name, part in vars(kind).items() if isinstance(part, property)]
    return f"### {kind.__name__}\n\n{described(kind)}\n\n```text\n{listed}\n```\n" + "".join(derived)


def error(kind: type) -> str:
    bases = ", ".join(f"`{base.__name__}`" for base in kind.__bases__)
    return f"| `{kind.__name__}` | {bases} | {described(kind)} |\n"


def code(line: str) -> str:
    return f"```text\n{textwrap.fill(line, WIDTH, subsequent_indent='    ')}\n```\n"


def source_of(thing: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def described(thing: Any) -> str:
    if not (text := inspect.getdoc(thing)):
        raise ValueError(f"{thing} is public, and needs a docstring")
    return text
