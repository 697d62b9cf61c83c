import json

import pytest

from tests.parsing.reading import traces_in
from viewer.analysis.problems import analyse
from viewer.analysis.summary import summarise
from viewer.export import render

IN_EIGEN = "/usr/include/eigen3/Eigen/src/Core/util/Constants.h:435:2"


def analysed(*lines):
    return analyse(traces_in("\n".join(lines) + "\n"))


def exported_blame(analysis):
    return json.loads("".join(render(analysis, "json", lambda *_: [])))["problems"][0]["blame"]


@pytest.mark.parametrize(("running", "blamed"), [("ledger::row()", "ledger::row()"), ("memcpy", "ledger::post()")])
def test_the_function_at_the_program_counter_is_blamed_if_it_is_the_users(running, blamed):
    analysis = analysed(
        "*** SIGSEGV received at time=1730000111 on cpu 3 ***",
        f"PC: @     0x550000000010  (unknown)  {running}",
        "    @     0x550000000020  32  ledger::post()",
    )
    assert exported_blame(analysis)["function"] == blamed


def test_an_error_in_a_librarys_header_points_at_the_users_include():
    analysis = analysed("In file included from view.cc:3:", f"{IN_EIGEN}: error: expected identifier")
    blame = exported_blame(analysis)
    assert (blame["file"], blame["line"], blame["log_line"]) == ("view.cc", 3, 1)
    step = summarise(analysis, analysis.problems[0]).steps[-1]
    assert (step.label, step.frame.file) == ("included from", "view.cc")


def test_a_warning_in_a_librarys_header_blames_nobody():
    assert exported_blame(analysed("In file included from view.cc:3:", f"{IN_EIGEN}: warning: unused")) is None


def test_the_users_macro_comes_before_their_include():
    analysis = analysed(
        "In file included from view.cc:3:",
        f"{IN_EIGEN}: error: expected identifier",
        "view.cc:1:17: note: expanded from macro 'Success'",
    )
    assert exported_blame(analysis)["line"] == 1
