import pytest

from viewer.symbols.compare import compare
from viewer.symbols.conversions import conversion_types
from viewer.symbols.names import parse


@pytest.mark.parametrize(
    ("first", "second", "differences"),
    [
        (
            "std::vector<std::string>",
            "class std::vector<std::__cxx11::basic_string<char>,std::allocator<std::string> >",
            [],
        ),
        ("const X<long int> &", "X<long> const&", []),
        (
            "std::vector<int, std::allocator<int>>",
            "std::vector<float, std::allocator<float>>",
            [("T of vector", "int", "float")],
        ),
        (
            "Eigen::Tensor<float, 2, 1>",
            "Eigen::Tensor<float, 2>",
            [("Options of Tensor", "RowMajor", "ColMajor (default)")],
        ),
        (
            "Eigen::Tensor<float, 2, 0, long>",
            "Eigen::Tensor<float, 2, 1, long>",
            [("Options of Tensor", "ColMajor (default)", "RowMajor")],
        ),
        (
            "Eigen::Matrix<double, -1, -1, 0, -1, -1>",
            "Eigen::Matrix<double, -1, 3>",
            [("Cols of Matrix", "Dynamic", "3")],
        ),
        ("std::tuple<int, char, float>", "std::tuple<int, float>", [("Types[1] of tuple", "char", "nothing")]),
        ("const X<int>&", "X<char>", [("argument 1 of X", "int", "char"), ("Qualifiers", "const &", "none")]),
        ("X<int>", "X<int", [("", "X<int>", "X<int…")]),
        ("X<a::Key>", "X<b::Key>", [("argument 1 of X", "a::Key", "b::Key")]),
        ("X<void (int, char)>", "X<void (int, long)>", [("argument 2", "char", "long")]),
        ("X<void (*)(int)>", "X<void (&)(int)>", [("argument 1", "*", "&")]),
        ("X<int>::A", "X<int>::B", [("", "X<int>::A", "X<int>::B")]),
        ("X<int [3]>", "X<int (3)>", [("argument 1 of X", "int[3]", "int(3)")]),
        ("X<f()::{lambda()#1}>", "X<f()::{lambda()#2}>", [("argument 1", "lambda#1", "lambda#2")]),
        (
            "X<A<1>::B (int)>",
            "X<A<2>::B (int) const>",
            [("argument 1 of A", "1", "2"), ("Qualifiers of argument 1 of X", "none", "const")],
        ),
    ],
)
def test_differences(first, second, differences):
    assert [difference[:3] for difference in compare(parse(first), parse(second))] == differences


def test_a_difference_five_thousand_deep():
    first, second = (parse("A<" * 5000 + scalar + ">" * 5000) for scalar in ("int", "char"))
    assert [difference[:3] for difference in compare(first, second)] == [("argument 1 of A", "int", "char")]


@pytest.mark.parametrize(
    "message",
    [
        "could not convert ‘x’ from ‘A<1>’ to ‘B<2>’",
        "conversion from ‘A<1>’ to non-scalar type ‘B<2>’ requested",
        "cannot convert ‘Alias’ {aka ‘A<1>’} to ‘B<2>’ for argument ‘1’ to ‘void f(B<2>)’",
        "no match for ‘operator=’ (operand types are ‘A<1>’ and ‘B<2>’)",
        "no viable conversion from 'Alias' (aka 'A<1>') to 'B<2>'",
        "cannot initialize a variable of type 'A<1>' with an lvalue of type 'B<2>'",
        'argument of type "A<1>" is incompatible with parameter of type "B<2>"',
        "'void f(B<2>)': cannot convert argument 1 from 'A<1>' to 'B<2>'",
    ],
)
def test_the_types_of_a_conversion_error(message):
    assert conversion_types(message) == ("A<1>", "B<2>")


def test_other_errors_name_no_pair():
    assert conversion_types("no member named 'x' in 'A<1>'") is None
