"""Refusing an option that is given twice, where Typer would keep the last in silence."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption


class NoRepeats(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and _takes_one_value(option):
                names = " or ".join([option.opts[0], *option.secondary_opts])
                ctx.fail(f"{names} may be given only once")
        return super().parse_args(ctx, args)


def _takes_one_value(option: TyperOption) -> bool:
    return not option.multiple and (not option.is_flag or bool(option.secondary_opts))
