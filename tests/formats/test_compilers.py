"""What the compilers leave unsaid, which a golden file would not explain."""

import pytest

from tests.parsing.reading import traces_in
from viewer.parsing.formats.compilers.diagnostic import named_frame

CHAIN = """\
ring.h: In instantiation of 'T Ring<T>::peak() [with T = int]':
meter.cpp:20:9:   required from here
ring.h:9:3: error: first
"""


def functions(text):
    return [[frame.function for frame in trace.stacks[0].frames] for trace in traces_in(text)]


@pytest.mark.parametrize(
    ("text", "name", "bindings"),
    [
        ("void f(T) [with T = int; unsigned int N = 8]", "void f(T)", {"T": "int", "N": "8"}),
        ("void f(A, B) [with A = std::map<int, char>, B = int]", "void f(A, B)", {"A": "std::map<int, char>", "B": "int"}),
        ("void f(Ts...) [with F=lambda [](int, int)->int, Ts=<int, char>]", "void f(Ts...)", {"F": "lambda [](int, int)->int", "Ts": "<int, char>"}),
        ("T& A<T>::operator[](int) [with T = char [4]]", "T& A<T>::operator[](int)", {"T": "char [4]"}),
        ("f(T) [with T = int]::<lambda()>", "f(T)::<lambda()>", {"T": "int"}),
        ("void g(F) [with F = f(T, U) [with T = int; U = char]::<lambda()>]", "void g(F)", {"F": "f(T, U) [with T = int; U = char]::<lambda()>"}),
        ("void f(T) [with T = std::vec", "void f(T)", {"T": "std::vec"}),
    ],
)  # fmt: skip
def test_bindings_are_split_from_the_name(text, name, bindings):
    frame = named_frame(text)
    assert (frame.function, dict(frame.bindings)) == (name, bindings)


def test_a_chain_is_shared_across_any_number_of_notes():
    notes = "ring.h:2:1: note: candidate: 'void f(int)'\n" * 2000
    assert functions(CHAIN + notes + "ring.h:10:3: error: second\n") == [["T Ring<T>::peak()", None]] * 2


def test_a_diagnostic_in_the_requesting_file_is_back_in_its_function():
    before = "meter.cpp: In function 'int main()':\nmeter.cpp:19:3: warning: early\n"
    assert functions(before + CHAIN + "meter.cpp:21:3: error: late\n")[-1] == ["int main()"]


def test_the_next_translation_unit_starts_outside_any_function():
    unit = """\
[1/2] Building CXX object a.o
In file included from a.cpp:1:
ring.h:2:2: warning: #warning old header
ring.h: In function 'void f()':
ring.h:5:7: warning: unused variable 'x'
"""
    assert functions(unit * 2) == [[None], ["void f()"]] * 2


@pytest.mark.parametrize("diagnostic", [CHAIN, "a.cpp: In function 'void f()':\na.cpp:1:1: error: x\n", "In file included from a.cpp:1:\na.h:1:1: error: x\n"])  # fmt: skip
def test_a_long_build_loses_nothing_between_readings(diagnostic):
    traces = traces_in(diagnostic * 500)
    assert len(traces) == 500
    assert (
        len({(trace.stacks[0].frames, len(trace.notes), trace.last_line - trace.first_line) for trace in traces}) == 1
    )


def test_a_chain_without_its_diagnostic_is_kept_as_cut_short():
    (trace,) = traces_in(CHAIN.removesuffix("ring.h:9:3: error: first\n"))
    assert trace.truncated
    assert [(frame.function, frame.line) for frame in trace.stacks[0].frames] == [
        ("T Ring<T>::peak()", None),
        (None, 20),
    ]


def test_the_reason_why_a_function_is_deleted_stays_in_the_chain():
    reason = """\
meter.cpp:25:8: note: 'Own::Own(const Own&)' is implicitly deleted because the default definition would be ill-formed:
meter.cpp:25:8: error: use of deleted function 'Key::Key(const Key&)'
"""
    assert functions(CHAIN + reason) == [["T Ring<T>::peak()", None]] * 2


def test_a_chain_without_its_head_keeps_its_names():
    notes = "a.cpp:4:2: note: in instantiation of template class 'Ring<int>' requested here\n"
    assert functions(notes) == [["Ring<int>", None]]
