"""The tagging options, for any command that tags."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from mamba.mentions import TAG_OPTIONS, TagOption, TagOptions


def tag_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `TagOptions`, and pass it them as `tagging`."""

    @wraps(command)
    def with_options(**values: Any) -> None:
        given = {name: _value(option, values.pop(name)) for name, option in TAG_OPTIONS.items()}
        command(**values, tagging=TagOptions.of(given, strict=False))

    decorated: Callable[..., None] = with_options
    for option in reversed(TAG_OPTIONS.values()):
        decorated = _flag(option)(decorated)
    return decorated


def _flag(option: TagOption) -> Callable[[Callable[..., None]], Callable[..., None]]:
    word = option.name.replace("_", "-")
    if isinstance(option.default, bool):
        help = f"{option.description} {'On' if option.default else 'Off'} by default."
        return click.option(f"--{word}/--no-{word}", default=option.default, help=help)
    metavar = "A,B" if option.splits else "NAME" if option.is_list else "VALUE"
    return click.option(f"--{word}", multiple=True, metavar=metavar, help=option.hint)


def _value(option: TagOption, given: Any) -> Any:
    if isinstance(given, tuple):
        return option.read(given) if given else None
    return given
