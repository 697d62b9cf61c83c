"""The Eigen call that a compiler refused outright, which leaves no frame inside Eigen: only the message names it."""

import re

from viewer.model import Frame

_QUOTED = r"[‘']([^‘’']{1,20000})[’']"
_TYPE = rf"{_QUOTED}(?: [{{(]aka {_QUOTED}[}})])?"
_SIGN = r"[-+*/]=?|="
_ALL_SIGNS = re.compile(r"[-+*/%^|&<>=!]+")
_GCC_OPERATOR = re.compile(rf"no match for [‘']operator({_SIGN})[’'] \(operand types are {_TYPE} and {_TYPE}\)")
_CLANG_OPERATOR = re.compile(rf"invalid operands to binary expression \({_TYPE} and {_TYPE}\)")
_NVCC_OPERATOR = re.compile(rf"operand types are: ([^\n]{{1,20000}}?) ({_SIGN}) ([^\n]+)")
_GCC_CALL = re.compile(rf"no matching function for call to {_QUOTED}|{_QUOTED} is protected within")


def refused_call(message: str, place: Frame) -> str | None:
    """Spelled as a frame's function would be."""
    if match := _GCC_OPERATOR.search(message):
        return _operator(match[3] or match[2], match[1], match[5] or match[4])
    if match := _NVCC_OPERATOR.search(message):
        return _operator(*match.groups())
    if match := _CLANG_OPERATOR.search(message):
        # Clang does not name the operator, but the line that it quotes may have only one.
        signs = set(_ALL_SIGNS.findall(place.source or "")) - {"="}
        is_clear = len(signs) == 1 and re.fullmatch(_SIGN, min(signs))
        return _operator(match[2] or match[1], min(signs), match[4] or match[3]) if is_clear else None
    match = _GCC_CALL.search(message)
    return match and (match[1] or match[2])


def _operator(left: str, sign: str, right: str) -> str:
    return f"Eigen::EigenBase<{left}>::operator{sign}({right})"
