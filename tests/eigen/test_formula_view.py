import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QTextCursor

from viewer.analysis.formulas import Explanation
from viewer.symbols.eigen import formula_of
from viewer.symbols.eigen.remarks import on_compile_error
from viewer.symbols.names import parse
from viewer.ui.formula.view import FormulaView

SUM = "Eigen::CwiseBinaryOp<Eigen::internal::scalar_sum_op<float>, Eigen::Inverse<Eigen::Transpose<Eigen::Matrix3f>>, Eigen::Matrix<b, 3, 3>>"


@pytest.fixture
def view(qtbot, context):
    view = FormulaView(context)
    for widget in (view, view.diagram):
        qtbot.addWidget(widget)
        widget.resize(480, 200)
        widget.show()
    view.show_explanation(Explanation(formula_of(SUM), marked=("B",), remark="reading <i>B</i>"))
    return view


def lit(view):
    return [selection.cursor.selectedText().replace("\u200b", "") for selection in view.extraSelections()]


def point_on(view, text):
    cursor = QTextCursor(view.document())
    cursor.setPosition(view.toPlainText().index(text) + 1)
    return view.cursorRect(cursor).center()


def test_shows_formula_remark_legend_and_facts_as_text(view):
    shown = view.toPlainText()
    for piece in (
        "A.transpose().inverse() + B",
        "reading <i>B</i>",
        "Matrix<b, 3, 3>",
        "float, 3×3, ColMajor",
        "Result type: 3×3",
    ):
        assert piece in shown
    view.show_explanation(None)
    assert view.toPlainText() == ""


def test_click_in_the_formula_chooses_the_smallest_part(view, qtbot):
    with qtbot.waitSignal(view.node_chosen) as chosen:
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point_on(view, "inverse"))
    assert chosen.args[0].own_name == "Inverse"
    assert lit(view) == ["A.transpose().inverse()"]
    assert view.diagram.accessibleDescription().startswith("A.transpose().inverse()\n")


def test_hovering_the_diagram_lights_formula_and_legend(view, qtbot, qapp):
    with qtbot.waitSignal(view.node_hovered) as hovered:
        point, none = view.diagram.box_of(4).center(), Qt.MouseButton.NoButton
        qapp.sendEvent(
            view.diagram.viewport(),
            QMouseEvent(QEvent.Type.MouseMove, point, point, none, none, Qt.KeyboardModifier.NoModifier),
        )
    assert hovered.args[0].text == "Eigen::Matrix<b, 3, 3>"
    assert lit(view) == ["B", "B"]


def test_arrow_keys_walk_the_parts(view, qtbot):
    seen = []
    for key in ("Right", "Down", "Down", "Up", "End", "Left", "Escape"):
        qtbot.keyClick(view.diagram, getattr(Qt.Key, f"Key_{key}"))
        seen.append(lit(view)[:1])
    inverse = ["A.transpose().inverse()"]
    assert seen == [["A.transpose().inverse() + B"], inverse, ["A.transpose()"], inverse, ["B"], ["A"], []]


def test_the_tree_s_answer_does_not_undo_a_choice(view, qtbot):
    view.node_chosen.connect(lambda _: view.light(None))
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert lit(view) == ["B", "B"]


def test_a_node_of_the_tree_lights_the_part_that_holds_it(view, qtbot):
    with qtbot.assertNotEmitted(view.node_chosen):
        view.light(parse(SUM).arguments[2].arguments[1])
    assert lit(view) == ["B", "B"]
    view.light(parse("Other<int>"))
    assert lit(view) == []


def test_parts_of_a_chain_that_may_break_are_lit_exactly(view):
    formula = formula_of("Eigen::Transpose<" * 5 + "Eigen::Matrix3f" + ">" * 5)
    view.show_explanation(Explanation(formula))
    for part in formula.parts:
        view.light(part.node)
        assert lit(view)[0] == formula.text_of(part)


def test_boxes_do_not_overlap_and_a_chosen_one_is_scrolled_into_view(view, qtbot, context):
    formula = formula_of(
        "Eigen::Product<Eigen::Inverse<" * 30 + "Eigen::Matrix3f" + ">, Eigen::Inverse<Eigen::Matrix3f>>" * 30
    )
    view.show_explanation(Explanation(formula))
    context.change_settings(theme="dark")
    boxes = [view.diagram.box_of(index) for index in range(len(formula.parts))]
    assert not any(box.intersects(other) for index, box in enumerate(boxes) for other in boxes[:index])
    deepest = next(index for index, part in enumerate(formula.parts) if part.letter)
    view.light(formula.parts[deepest].node)
    view.diagram.grab()
    assert view.diagram.viewport().rect().contains(view.diagram.box_of(deepest).toRect())


def test_a_size_mismatch_marks_its_two_sides_and_nothing_else(view):
    three, four = (f"Eigen::Matrix<double, {rows}, 1, 0, {rows}, 1>" for rows in (3, 4))
    total = "Eigen::CwiseBinaryOp<Eigen::internal::scalar_sum_op<double, double>, const {}, const {}>".format
    formula = formula_of(
        total(four, f"Eigen::CwiseUnaryOp<Eigen::internal::scalar_opposite_op<double>, const {three}>")
    )
    remark = on_compile_error(formula, "YOU_MIXED_MATRICES_OF_DIFFERENT_SIZES", ())
    view.show_explanation(Explanation(formula, None, *remark))
    line = view.document().firstBlock()
    underlined = (
        line.text()[run.start : run.start + run.length] for run in line.textFormats() if run.format.fontUnderline()
    )
    assert "".join(underlined) == "A-B"


def test_a_diagram_too_tall_to_fit_opens_on_the_marked_operand(view):
    leaf = "Eigen::Matrix<float, -1, -1, 0, -1, -1>"
    total = leaf
    for _ in range(20):
        total = f"Eigen::CwiseBinaryOp<Eigen::internal::scalar_sum_op<float, float>, const {total}, const {leaf}>"
    formula = formula_of(total)
    view.show_explanation(Explanation(formula, marked=("A",)))
    first = next(index for index, part in enumerate(formula.parts) if part.letter == "A")
    assert view.diagram.viewport().rect().contains(view.diagram.box_of(first).toRect())
