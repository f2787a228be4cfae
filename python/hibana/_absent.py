"""Names that PySpark's modules have and Hibana's have not."""

import sys
lazy import opcode
lazy from collections.abc import Callable
lazy from typing import NoReturn


def refusal(module: str, instead: str = "") -> Callable[[str], NoReturn]:
    """A module's `__getattr__`. `instead` says what to use."""

    def refuse(name: str) -> NoReturn:
        whole, caller = f"{module}.{name}", sys._getframe(1)
        message = f"{whole} does not exist or is not supported by Hibana"
        message += f"; {instead}" if instead else ""
        # `from ... import` would drop the message of an AttributeError, which all else expects.
        imports = caller.f_code.co_code[caller.f_lasti] == opcode.opmap["IMPORT_FROM"]
        raise (ImportError if imports and whole not in sys.modules else AttributeError)(message)

    return refuse
