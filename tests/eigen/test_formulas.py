import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from viewer.symbols.eigen import formula_of

MATRIX = "Eigen::Matrix<double, -1, -1, 0, -1, -1>"
PRODUCT = f"Eigen::Product<{MATRIX}, {MATRIX}, 0>"
TENSOR = "Eigen::Tensor<float, 2, 0, long>"
ROOT = f"Eigen::TensorCwiseUnaryOp<Eigen::internal::scalar_sqrt_op<float>, const {TENSOR}>"
ASSIGN = f"Eigen::TensorAssignOp<{TENSOR}, const {ROOT}>"


def compiled_types():
    for line in Path(__file__).with_name("types.txt").read_text(encoding="utf-8").splitlines():
        if "  =>  " in line:
            formula = line.split("  =>  ")[1]
        elif line.startswith("    "):
            yield line.split(": ", 1)[1], formula


TYPES = dict(compiled_types())


def test_compiled_types_give_their_expressions():
    assert {text: formula_of(text).text for text in TYPES} == TYPES


def test_parts_nest_and_each_operand_has_its_own_letter():
    for formula in map(formula_of, TYPES):
        whole, *others = formula.parts
        assert formula.text_of(whole) == formula.text
        assert all(
            formula.parts[part.parent].start <= part.start < part.end <= formula.parts[part.parent].end
            for part in others
        )
        letters = [formula.text_of(part) for part in others if part.letter]
        assert letters == list(dict.fromkeys(operand.letter for operand in formula.operands))


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (f"Eigen::internal::evaluator<{PRODUCT}>::coeff(long) const", "A * B"),
        (f"Eigen::internal::call_assignment<{MATRIX}, {PRODUCT}>", "A = B * C"),
        (
            f"Eigen::internal::call_assignment<{MATRIX}, Eigen::MatrixBase, {PRODUCT}, Eigen::internal::sub_assign_op<double, double> >",
            "A -= B * C",
        ),
        (
            f"Eigen::internal::dense_assignment_loop<Eigen::internal::generic_dense_assignment_kernel<Eigen::internal::evaluator<{MATRIX} >, Eigen::internal::evaluator<{MATRIX} >, Eigen::internal::add_assign_op<double, double>, 0>, 3, 0>::run",
            "A += B",
        ),
        (
            f"Eigen::internal::generic_product_impl<{MATRIX}, {MATRIX}, Eigen::DenseShape, Eigen::DenseShape, 8>::addTo<{MATRIX} >",
            "A += B * C",
        ),
        (f"Eigen::NoAlias<{MATRIX}, Eigen::MatrixBase>::operator+=<{PRODUCT} >", "A.noalias() += B * C"),
        (f"{MATRIX}::Matrix<{PRODUCT} >", "A = B * C"),
        (f"Eigen::DenseBase<{MATRIX} >::operator*=(double const&)", "A *= s"),
        (f"Eigen::MatrixBase<{PRODUCT} >::squaredNorm() const", "(A * B).squaredNorm()"),
        (f"Eigen::TensorDevice<{TENSOR}, Eigen::GpuDevice>::operator+=<{ROOT} >", "A += B.sqrt()"),
        (
            f"void Eigen::internal::EigenMetaKernel<Eigen::TensorEvaluator<const {ASSIGN}, Eigen::GpuDevice>, long>(T1, T2)",
            "A = B.sqrt()",
        ),
        (
            f"std::_Function_handler<void (long, long), Eigen::internal::TensorExecutor<{ASSIGN} const, Eigen::ThreadPoolDevice, true>::run(int)::{{lambda(long, long)#1}}>::_M_invoke(std::_Any_data const&)",
            "A = B.sqrt()",
        ),
        (f"void solve(const T&) [with T = {PRODUCT}]", "A * B"),
        ("_ZN5Eigen9TransposeINS_6MatrixIdLin1ELin1ELi0ELin1ELin1EEEEC1ERS2_", "A.transpose()"),
        ("EigenForTFLite::Transpose<EigenForTFLite::Matrix<float, 3, 3>>", "A.transpose()"),
        (
            "Eigen::MatrixBase<class Eigen::Matrix<double,4,1,0,4,1> >::operator *<class Eigen::Matrix<double,1,4,1,1,4> >",
            "A * B",
        ),
        (
            f"{MATRIX}::Matrix<double, -1, -1, 0, -1, -1><class {PRODUCT} >(const Eigen::EigenBase<{PRODUCT} > &)",
            "A = B * C",
        ),
        ("CwiseUnaryOp<internal::scalar_opposite_op<float>, const Vector3f>", "-A"),
        (f"Eigen::Product<{MATRIX}, Circulant<double>, 0>", "A * Circulant<double>"),
        (f"Eigen::Product<{MATRIX}, Eigen::Transp", "A * …"),
    ],
)
def test_looks_through_machinery(function, expected):
    assert formula_of(function).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "main",
        MATRIX,
        f"std::vector<{MATRIX}>::size()",
        "Eigen::TensorEvaluator<>::evalPacket()",
        f"shop::Product<{MATRIX}, {MATRIX}>",
        "Eigen::Product<Lhs, Rhs, Option>",
    ],
)
def test_no_formula(text):
    assert formula_of(text) is None


def test_gcc_s_stale_parameter_names_are_repaired():
    signature = "Eigen::TensorEvaluator<const Eigen::TensorReshapingOp<NewDimensions, XprType>, Device>::TensorEvaluator(const XprType&, const Device&)"
    sizes = "const Eigen::DSizes<long int, 1>"
    bindings = (
        ("NewDimensions", sizes),
        ("ArgType", TENSOR),
        ("Device", "Eigen::DefaultDevice"),
        ("XprType", f"Eigen::TensorReshapingOp<{sizes}, {TENSOR} >"),
    )
    assert formula_of(signature, bindings).text == "A.reshape(…)"


@pytest.mark.parametrize(
    ("operand", "description"),
    [
        ("const Eigen::Matrix<float, 3, 1>", "float, 3×1, ColMajor"),
        ("Eigen::Matrix<float, 1, -1>", "float, 1×Dynamic, RowMajor"),
        ("Eigen::RowVector4cd", "std::complex<double>, 1×4, RowMajor"),
        ("Eigen::Matrix3Xf", "float, 3×Dynamic, ColMajor"),
        ("Eigen::Map<Eigen::Matrix<int, 2, 2, 1> const, 0>", "int, 2×2, RowMajor, const"),
        ("Eigen::Ref<Eigen::VectorXd>", "double, Dynamic×1, ColMajor, writable"),
        ("Eigen::SparseMatrix<double, 1, int>", "double, Dynamic×Dynamic, RowMajor"),
        ("Eigen::TensorMap<Eigen::Tensor<const double, 3, 1>>", "double, rank 3, RowMajor, const"),
        ("Eigen::TensorFixedSize<float, Eigen::Sizes<4l, 3l>>", "float, rank 2 (4×3), ColMajor"),
        ("Eigen::Matrix<float, Rows, 3, Options>", "float"),
    ],
)
def test_legend(operand, description):
    assert formula_of(f"Eigen::Transpose<{operand}>").operands[0].description == description


def test_legend_assumes_no_defaults_for_a_name_that_is_cut_off():
    assert formula_of("Eigen::Transpose<Eigen::Matrix<double, 4, 1").operands[0].description == "double"


def test_facts():
    reduction = "Eigen::TensorReductionOp<Eigen::internal::MaxReducer<float>, const Eigen::array<int, 1UL>, const Eigen::Tensor<float, 3>>"
    formula = formula_of(f"Eigen::TensorEvaluator<const {reduction}, Eigen::GpuDevice>::coeff(long)")
    assert formula.facts == ("On the GPU", "maximum reduces 1 axis of 3", "Result type: float, rank 2, ColMajor")


def test_operands_that_do_not_fit_give_no_result():
    assert formula_of("Eigen::Product<Eigen::Matrix3f, Eigen::Vector4f>").facts == ()


def test_a_functor_of_the_user_s_is_named_and_gives_no_scalar():
    formula = formula_of("Eigen::CwiseUnaryOp<Clamp<3>, const Eigen::Matrix3f>")
    assert (formula.text, formula.facts) == ("A.unaryExpr(…)", ("unaryExpr applies Clamp<3>", "Result type: 3×3"))


def test_nesting_five_thousand_deep():
    depth = 5000
    formula = formula_of("Eigen::Product<" * depth + "Eigen::Matrix3f" + ", Eigen::Matrix3f, 0>" * depth)
    assert formula.text.startswith("A * B * C")
    assert len({operand.letter for operand in formula.operands}) == depth + 1


def test_braces_in_a_type_do_not_repeat_operands():
    formula = formula_of("Eigen::TensorConversionOp<{a}, " * 8 + TENSOR + ">" * 8)
    assert len(formula.operands) == 1


WORDS = sorted({word for text in TYPES for word in re.findall(r"[\w:-]+", text)})


@given(st.sampled_from(list(TYPES)), st.data())
def test_damaged_types_are_read_without_error(text, data):
    pieces = re.split(r"([\w:-]+)", text)
    pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(st.sampled_from(["", "<", ">", ",", *WORDS]))
    damaged = "".join(pieces)
    for formula in filter(None, map(formula_of, (damaged, damaged[: data.draw(st.integers(0, len(damaged)))]))):
        assert formula.text_of(formula.parts[0]) == formula.text
