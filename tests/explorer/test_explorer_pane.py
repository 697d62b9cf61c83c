import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from viewer.analysis.problems import analyse
from viewer.document.selection import Selection
from viewer.model import Frame, Kind, Language, Place, Stack, Trace
from viewer.ui.explorer.chain import MAX_STEPS
from viewer.ui.explorer.inspector import View
from viewer.ui.explorer.pane import ExplorerPane

MATRIX = "Eigen::Matrix<double, -1, -1, 0, -1, -1>"
SUM = f"Eigen::CwiseBinaryOp<Eigen::internal::scalar_sum_op<double, double>, const {MATRIX}, const Eigen::Transpose<{MATRIX} > >"
ASSIGN = "Eigen::internal::assign_op<double, double>"
CHAIN = (
    Frame("void Eigen::internal::call_assignment_no_alias(Dst&, const Src&, const Func&)", "Eigen/src/Core/AssignEvaluator.h", 890, bindings=(("Dst", MATRIX), ("Src", SUM), ("Func", ASSIGN))),
    Frame("void Eigen::internal::call_assignment(Dst&, const Src&)", "Eigen/src/Core/AssignEvaluator.h", 850, bindings=(("Dst", MATRIX), ("Src", SUM))),
    Frame("void solver::step(State&)", "src/solver.cpp", 12, bindings=(("State", "solver::State<std::vector<int, std::allocator<int> > >"),)),
    Frame(omitted=3),
)  # fmt: skip


def selection_of(frames, frame, message="failed", language=Language.INSTANTIATION):
    stack = Stack(tuple(frames), tuple(range(len(frames))), language)
    analysis = analyse([Trace("build.log", "gcc", Kind.COMPILER, message, message, 0, len(frames), (stack,))])
    return Selection(analysis, analysis.problems[0], Place(0, None if frame is None else 0, frame))


@pytest.fixture
def pane(qtbot, context):
    pane = ExplorerPane(context)
    qtbot.addWidget(pane)
    pane.resize(1280, 260)
    pane.show()
    return pane


@pytest.fixture
def show(qtbot, pane):
    def show(what):
        with qtbot.waitSignal(pane.shown, timeout=30_000):
            pane.show_text(what) if isinstance(what, str) else pane.show_selection(what)
        pane.grab()

    return show


def rows(pane):
    return [row.text(0).strip() for row in pane.tree.all_rows(only_visible=True)]


def row_starting(pane, text):
    return next(row for row in pane.tree.all_rows() if row.text(0).startswith(text))


def copied(pane, command):
    pane.handlers()[command]()
    return QGuiApplication.clipboard().text()


@pytest.mark.parametrize("frame", [2, None])
def test_the_users_frame_shows_the_formula_of_the_eigen_steps_that_it_called(pane, show, qtmodeltester, frame):
    show(selection_of(CHAIN, frame))
    assert pane.formula.isVisible()
    assert "A = B + C.transpose()" in pane.formula.toPlainText()
    assert rows(pane) == [
        "2 Eigen steps  A = B + C.transpose()",
        "step  changed: State",
        "State = State<std::vector<int>>",
        "3 frames not in the log",
        "Aliases",
    ]
    qtmodeltester.check(pane.tree.model())


def test_arguments_carry_aliases_changes_and_parts_of_the_formula(pane, show):
    show(selection_of(CHAIN, 1))
    source = row_starting(pane, "Src = ")
    assert (source.aside, source.formula) == ("T₁, as above", "B + C.transpose()")
    source.setExpanded(True)
    assert [(row.lead[0][0], row.formula) for row in source.rows()] == [
        ("operation = ", ""),
        ("left = ", "B"),
        ("right = ", "C.transpose()"),
    ]


def test_a_part_of_the_formula_is_lit_and_revealed_in_the_tree(pane, show):
    show(SUM)
    explanation = pane.lighting.explanation
    operand = next(part.node for part in explanation.formula.parts if part.letter == "B")
    pane.formula.node_hovered.emit(operand)
    assert [row.formula for row in pane.tree.all_rows() if row.is_lit] == ["B.transpose()"]
    pane.formula.node_chosen.emit(operand)
    assert pane.tree.currentItem().formula == "B"


def test_activating_a_step_goes_to_its_frame(qtbot, pane, show):
    show(selection_of(CHAIN, 2))
    pane.tree.setCurrentItem(row_starting(pane, "call_assignment_no_alias"))
    with qtbot.waitSignal(pane.place_chosen) as chosen:
        pane.tree.itemActivated.emit(pane.tree.currentItem(), 0)
    assert chosen.args == [Place(0, 0, 0)]


def test_a_click_or_a_key_folds_one_list_in_place(qtbot, pane, show):
    show("ns::Outer<ns::Left<int>, ns::Right<char>>")
    text = pane.inspector.text
    cursor = text.textCursor()
    cursor.setPosition(text.toPlainText().index("<int"))
    point = text.cursorRect(cursor).center() + QPoint(3, 0)
    qtbot.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert text.toPlainText() == "Outer<Left<…>, Right<char>>"
    qtbot.keyClick(text, Qt.Key.Key_Space)
    assert text.toPlainText() == "Outer<Left<int>, Right<char>>"


def test_depth_commands(pane, show):
    show("A<B<C<int>>>")
    seen = []
    for command in ("fold_level", "collapse_all", "unfold_level", "expand_all", "unfold_level", "fold_level"):
        getattr(pane.inspector, command)()
        seen.append(pane.inspector.text.toPlainText())
    assert seen == ["A<B<C<…>>>", "A<…>", "A<B<…>>", "A<B<C<int>>>", "A<B<C<int>>>", "A<B<C<…>>>"]


def test_the_name_reads_short_full_and_as_printed(pane, show):
    show("void ns::f(T) [with T = std::basic_string<char>]")
    seen = []
    for _ in range(3):
        seen.append(pane.inspector.text.toPlainText())
        pane.handlers()["next_spelling"]()
    assert seen == [
        "f(std::string)",
        "void ns::f(std::basic_string<char>)",
        "void ns::f(T) [with T = std::basic_string<char>]",
    ]


def test_copying(pane, show):
    show("_ZN2ns1fISt6vectorIiSaIiEEEEvi")
    assert copied(pane, "copy_short") == copied(pane, "copy") == "f<std::vector<int>>(int)"
    assert copied(pane, "copy_full") == "void ns::f<std::vector<int, std::allocator<int>>>(int)"
    assert copied(pane, "copy_mangled") == "_ZN2ns1fISt6vectorIiSaIiEEEEvi"
    assert "copy_formula" not in pane.handlers()
    show(SUM)
    assert copied(pane, "copy_formula") == "A + B.transpose()"


def test_a_conversion_error_opens_as_a_comparison(pane, show):
    message = "cannot convert ‘Map<Key<1, 2>, Box<int> >’ to ‘Map<Key<1, 2>, Box<long int> >’"
    show(selection_of([Frame("int main()")], 0, message))
    comparison = pane.inspector.comparison
    assert pane.inspector.view is View.COMPARE
    assert [text.toPlainText() for text in comparison.texts] == ["Map<Key<…>, Box<int>>", "Map<Key<…>, Box<long>>"]
    assert [tint.cursor.selectedText() for tint in comparison.texts[1].extraSelections()] == ["long"]
    assert comparison.verdict.text() == "argument 1 of Box: int  ≠  long"


def test_comparing_goes_on_across_selections(pane, show):
    for text in ("X<int>", "X<char>"):
        show(text)
        pane.handlers()["compare_type"]()
    assert pane.inspector.comparison.verdict.text() == "argument 1 of X: int  ≠  char"


def test_without_a_template_it_offers_pasting(qtbot, pane, show):
    assert pane.invitation.isVisible()
    show(selection_of([Frame("<module>")], 0, language=Language.PYTHON))
    assert pane.invitation.isVisible()
    QGuiApplication.clipboard().setText("std::pair<int,\n    char>")
    with qtbot.waitSignal(pane.shown):
        pane.invitation.field.paste()
    assert rows(pane) == ["std::pair<int, char>", "First = int", "Second = char"]


def test_a_pasted_line_of_a_log_gives_the_names_in_it(pane, show):
    show("a.h:3:1:   required from ‘void ns::f(T) [with T = X<int>]’ and Y<char>")
    assert [row.step.title for row in pane.tree.all_rows() if row.step] == ["f", "Y"]


def test_a_symbol_left_mangled_says_why(pane, show):
    show(selection_of([Frame("_ZN2ns5cut")], 0, language=Language.NATIVE))
    assert pane.inspector.note.isVisible()
    assert pane.inspector.note.text().startswith("Left mangled")


def test_a_long_stack_is_listed_around_the_selected_frame(pane, show):
    show(selection_of([Frame(f"void f<{number}>()") for number in range(1000)], 500))
    assert pane.tree.currentItem().step.frame == 500
    assert pane.tree.topLevelItemCount() == MAX_STEPS + 2
    assert (rows(pane)[0], rows(pane)[-1]) == ("400 frames further in", "400 frames further out")


def test_nesting_five_thousand_deep(pane, show):
    name = "A<" * 5000 + "int" + ">" * 5000
    show(name)
    pane.tree.expand_all()
    pane.inspector.text.expand_all()
    assert "".join(pane.inspector.text.toPlainText().split()) == name


def test_an_assertion_with_no_stack_shows_the_call_that_it_names(pane, show):
    call = f"void Eigen::internal::call_assignment(Dst&, const Src&) [with Dst = {MATRIX}; Src = {SUM}]"
    message = f"app: Eigen/src/Core/AssignEvaluator.h:7: {call}: Assertion `size > 0' failed."
    analysis = analyse([Trace("run.log", "assertion", Kind.CRASH, "Assertion failed", message, 0, 0)])
    for what in (Selection(analysis, analysis.problems[0], Place(0)), message):
        show(what)
        assert "A = B + C.transpose()" in pane.formula.toPlainText()
        assert rows(pane)[0] == "call_assignment"


def test_a_bound_member_type_has_a_short_label(pane, show):
    show("typename ns::traits<T, (N > 1)>::type f(T) [with T = int; typename ns::traits<T, (N > 1)>::type = char]")
    assert rows(pane) == ["f", "T = int", "traits::type = char"]


def test_choosing_a_part_of_the_formula_never_replaces_it(pane, show):
    evaluator = Frame(f"Eigen::internal::evaluator<{SUM} >::coeff(long) const")
    show(selection_of([evaluator, *CHAIN], 3))
    explanation = pane.lighting.explanation
    pane.tree.expand_all()
    pane.formula.node_chosen.emit(next(part.node for part in explanation.formula.parts if part.letter == "C"))
    assert pane.tree.currentItem().formula == "C"
    assert pane.lighting.explanation is explanation


@pytest.mark.parametrize("operands", ["‘It<int>’ and ‘It<int>’", "‘Stream<char>’ and ‘Money’"])
def test_operands_that_have_nothing_to_compare(pane, show, operands):
    show(selection_of([Frame("int main()")], 0, f"no match for ‘operator-’ (operand types are {operands})"))
    assert (pane.inspector.view, pane.inspector.comparison.is_empty) == (View.NAME, True)


def test_a_typedef_that_stands_for_itself_gets_no_row(pane, show):
    bindings = (("T", "int"), ("std::ostream", "std::basic_ostream<char>"))
    show(selection_of([Frame("void print(std::ostream&, T)", bindings=bindings)], 0))
    assert rows(pane) == ["print", "T = int"]
