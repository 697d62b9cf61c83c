"""The leaves of an expression, and how the legend describes them."""

import re

from viewer.symbols.eigen.instances import Instance, dynamic_shape, extents_of, instance_of, is_stump, text_of
from viewer.symbols.eigen.model import DYNAMIC, Operand, Shape, Term, Traits
from viewer.symbols.eigen.tables import OPERANDS, SOLVERS, VIEWS, OperandRule
from viewer.symbols.names import parse
from viewer.symbols.tree import Node

_TYPEDEF = re.compile(r"(Matrix|Vector|RowVector|Array)([2-4X])([2-4X])?(i|f|d|cf|cd)")
_TYPEDEF_SCALARS = {"i": "int", "f": "float", "d": "double", "cf": "std::complex<float>", "cd": "std::complex<double>"}
_LAYOUTS = ("ColMajor", "RowMajor")


def is_operand(name: str) -> bool:
    return name in OPERANDS or name in VIEWS or name in SOLVERS or _TYPEDEF.fullmatch(name) is not None


def read_operand(instance: Instance) -> Term:
    holder = instance.name in VIEWS or instance.name in SOLVERS
    held = instance.argument(0) if holder else None
    traits = _traits_of(instance_of(held) if held else instance)
    if instance.name in SOLVERS:
        traits = Traits("solver", traits.scalar)
    elif held is not None and held.is_const:
        traits = traits._replace(read_only=True)
    description = describe(traits)
    if instance.name in VIEWS and traits.kind and not traits.read_only:
        description += ", writable"
    # Eigen makes nested operands const itself, so the legend is silent about this const.
    traits = traits._replace(read_only=traits.read_only or _is_const_type(instance.node))
    return _operand(instance.name, instance.node, traits, _type_of(instance), description)


def scalar_operand(scalar: str, node: Node | None) -> Term:
    return _operand("scalar", node, Traits("scalar", scalar), scalar, "scalar")


def unknown_term(node: Node | None) -> Term:
    term = Term("", node, Traits())
    term.label = text_of(node)
    term.pieces, term.key = (term.label,), hash(term.label)
    return term


def describe(traits: Traits) -> str:
    """As in "double, 3×1, ColMajor" or "float, rank 2, RowMajor, const"."""
    words = (traits.scalar, describe_shape(traits), traits.layout, "const" * traits.read_only)
    return ", ".join(filter(None, words))


def describe_shape(traits: Traits) -> str:
    if traits.shape is None:
        return ""
    extents = "×".join("Dynamic" if extent == DYNAMIC else str(extent) for extent in traits.shape)
    if traits.kind != "tensor":
        return extents
    return f"rank {len(traits.shape)}" + (f" ({extents})" if extents and DYNAMIC not in traits.shape else "")


def _operand(name: str, node: Node | None, traits: Traits, type_text: str, description: str) -> Term:
    term = Term(name, node, traits)
    term.operand = Operand("", type_text, description)
    term.key = hash(type_text)
    return term


def _type_of(instance: Instance) -> str:
    node = instance.node
    if node.arguments is instance.arguments and node.own_name == instance.name:
        return text_of(node)
    # A scope has no node of its own.
    arguments = ", ".join(argument.text for argument in instance.arguments)
    return text_of(parse(f"Eigen::{instance.name}<{arguments}>" if arguments else f"Eigen::{instance.name}"))


def _is_const_type(node: Node) -> bool:
    return node.is_const and node.parameters is None


def _traits_of(instance: Instance) -> Traits:
    if typedef := _TYPEDEF.fullmatch(instance.name):
        return _typedef_traits(*typedef.groups(""))
    rule = OPERANDS.get(instance.name)
    if rule is None:
        return Traits()
    where = {role: index for index, role in enumerate(rule.reads.split())}
    scalar = instance.argument(where.get("scalar"))
    shape = _shape_of(instance, rule, where)
    layout = ""
    if "options" in where:
        options = instance.number(where["options"], default=int(_is_row_vector(shape) and rule.kind != "tensor"))
        layout = "" if options is None else _LAYOUTS[options & 1]
    if instance.name == "SparseVector":
        shape = {"ColMajor": (DYNAMIC, 1), "RowMajor": (1, DYNAMIC)}.get(layout)
    if scalar is None or is_stump(scalar) or not scalar.parts:
        return Traits(rule.kind, "", shape, layout)
    return Traits(rule.kind, text_of(scalar), shape, layout, scalar.is_const)


def _shape_of(instance: Instance, rule: OperandRule, where: dict[str, int]) -> Shape | None:
    if "rank" in where:
        return dynamic_shape(instance.number(where["rank"]))
    if "sizes" in where:
        return extents_of(instance.argument(where["sizes"]))
    if "rows" in where or "size" in where:
        rows, columns = (instance.number(where.get(role, where.get("size", 0))) for role in ("rows", "columns"))
        return None if rows is None or columns is None else (rows, columns)
    return tuple(rule.shape) if rule.shape else None


def _typedef_traits(family: str, first: str, second: str, suffix: str) -> Traits:
    size, other = (DYNAMIC if digit == "X" else int(digit or 1) for digit in (first, second))
    shape = {"Matrix": (size, other if second else size), "RowVector": (1, size)}.get(family, (size, other))
    kind = "array" if family == "Array" else "matrix"
    return Traits(kind, _TYPEDEF_SCALARS[suffix], shape, _LAYOUTS[_is_row_vector(shape)])


def _is_row_vector(shape: Shape | None) -> bool:
    return shape is not None and len(shape) == 2 and shape[0] == 1 and shape[1] != 1
