import tomllib

import pytest

from viewer.bundled import RESOURCES
from viewer.symbols.libraries import namespaces, template_named
from viewer.symbols.names import name_spans, parse, qualified_name, short_name, short_signature, shorten_text

STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
LONG_WORD = "X" * 1000


@pytest.mark.parametrize(
    ("text", "short", "qualified"),
    [
        ("paddle::platform::is_gpu_place()", "is_gpu_place", "paddle::platform::is_gpu_place"),
        ("void a::b::MaxFunctor::operator()(const D &, X &)", "MaxFunctor::operator()", "a::b::MaxFunctor::operator()"),
        ("ns::widget::draw(int) const", "widget::draw", "ns::widget::draw"),
        ("ns::widget::~widget()", "widget::~widget", "ns::widget::~widget"),
        (
            "std::__1::vector<int, std::__1::allocator<int>>::at(unsigned long)",
            "std::vector<int>::at",
            "std::vector::at",
        ),
        ("bool ns::operator< <int>(A<int> const&)", "operator< <int>", "ns::operator<"),
        ("bool ns::operator<<int>(const A<int> &)", "operator< <int>", "ns::operator<"),
        ("S& ns::operator<<<int>(S&, int)", "operator<< <int>", "ns::operator<<"),
        ("A<int>::operator->() const", "A<int>::operator->", "A::operator->"),
        ("auto A::operator<=>(A const&) const", "A::operator<=>", "A::operator<=>"),
        ("A::operator>>=(int)", "A::operator>>=", "A::operator>>="),
        ("A::operator unsigned long() const", "A::operator unsigned long", "A::operator unsigned long"),
        ("A::operator ()(int)", "A::operator()", "A::operator()"),
        ("operator new[](unsigned long)", "operator new[]", "operator new[]"),
        ("void (*ns::handler(int))(int)", "handler", "ns::handler"),
        ("decltype (({parm#1}.size)()) ns::size<V>(V&)", "size<V>", "ns::size"),
        ("auto ns::f(T) -> decltype(g(x))", "f", "ns::f"),
        ("void ns::f(T) requires ns::C<T>", "f", "ns::f"),
        ("ns::f[abi:cxx11](int) [clone .cold]", "f", "ns::f"),
        ("ns::f(int) (.cold.1)", "f", "ns::f"),
        ("ns::(anonymous namespace)::A::f()", "A::f", "ns::A::f"),
        ("void {anonymous}::f()", "f", "f"),
        ("void <unnamed>::f()", "f", "f"),
        ("public: void __cdecl `anonymous namespace'::A::f(void)", "A::f", "A::f"),
        (
            "A::f() const::{lambda(auto:1)#2}::operator()<int>(int) const",
            "A::f::{lambda#2}::operator()<int>",
            "A::f::{lambda}::operator()",
        ),
        ("A::f()::'lambda0'(int)::operator()(int) const", "A::f::{lambda#2}::operator()", "A::f::{lambda}::operator()"),
        ("A::f()::<lambda(int)>", "A::f::{lambda}", "A::f::{lambda}"),
        ("f()::{lambda()#1}&& std::move<F>(F&)", "std::move<F>", "std::move"),
        ("ns::A<int>::A<int><class ns::B>(ns::B)", "A<int>::A<B>", "ns::A::A"),
        ("decltype(f()) ns::call<F, , void>", "call<F, void>", "ns::call"),
        ("template<class T> typename A<T>::type ns::pick(T)", "pick", "ns::pick"),
        ("float vector[4] ns::load<float vector[4]>", "load<float vector[4]>", "ns::load"),
        ("float __vector(4) ns::load<float __vector(4)>", "load<float __vector(4)>", "ns::load"),
        ("main::$_0::operator()() const", "main::$_0::operator()", "main::{lambda}::operator()"),
        ("f()::(lambda at /a/x.cpp:3:12)::operator()", "f::{lambda at x.cpp:3}::operator()", "f::{lambda}::operator()"),
        (
            "`void __cdecl A::f(int)'::`2'::<lambda_1>::operator()(void)",
            "A::f::<lambda_1>::operator()",
            "A::f::{lambda}::operator()",
        ),
        ("std::function<>::operator()()", "std::function<>::operator()", "std::function::operator()"),
        ("non-virtual thunk to ns::A::f(int)", "non-virtual thunk to A::f", "ns::A::f"),
        ("ns::f<int, std::vector<flo", "f<int, std::vector<flo…", "ns::f"),
        ("tor<int> >::push_back(int const&)", "push_back", "push_back"),
        ("<a::Vocab<T> as a::Encode>::encode::h0123456789abcdef", "<Vocab<T> as Encode>::encode", "a::Vocab::encode"),
    ],
)
def test_functions(text, short, qualified):
    assert (short_name(text), qualified_name(text)) == (short, qualified)


@pytest.mark.parametrize(
    "text",
    [
        "main.(*Router).Add",
        "example.org/a/b.Run.func1",
        "a.B$C.<init>",
        "<module>",
        "<lambda>",
        "f.<locals>.g",
        "-[App run]",
        "main",
        "",
    ],
)
def test_other_languages_are_left_alone(text):
    assert short_name(text) == qualified_name(text) == text


@pytest.mark.parametrize(
    ("text", "short"),
    [
        (f"std::vector<{STRING}, std::allocator<{STRING} > > const&", "const std::vector<std::string>&"),
        (
            "class std::map<int,float,struct std::less<int>,class std::allocator<struct std::pair<int const ,float> > > * __ptr64",
            "std::map<int, float>*",
        ),
        (
            "std::map<char*, int, std::less<char*>, std::allocator<std::pair<char* const, int> > >",
            "std::map<char*, int>",
        ),
        ("std::set<int, std::greater<int>, std::allocator<int> >", "std::set<int, std::greater<int>>"),
        ("std::set<a::K, std::less<b::K> >", "std::set<K, std::less<K>>"),
        ("std::set<int, std::less<int>, Pool<int> >", "std::set<int, std::less<int>, Pool<int>>"),
        ("std::unique_ptr<int [], std::default_delete<int []> >", "std::unique_ptr<int[]>"),
        ("std::unique_ptr<F, void (*)(F*)>", "std::unique_ptr<F, void(*)(F*)>"),
        ("std::chrono::duration<long int, std::ratio<1l, 1000l> >", "std::chrono::milliseconds"),
        ("std::array<long unsigned int, 3UL>", "std::array<unsigned long, 3>"),
        ("X<float[16777216]>", "X<float[16777216]>"),
        ("char const *const *", "const char* const*"),
        ("Eigen::Matrix<double, -1, -1, 0, -1, -1>", "MatrixXd"),
        ("Eigen::Matrix<float, 3, 1>", "Vector3f"),
        ("Eigen::Matrix<double, 1, -1, 1, 1, -1>", "RowVectorXd"),
        ("Eigen::Array<std::complex<float>, Eigen::Dynamic, Eigen::Dynamic>", "ArrayXXcf"),
        ("Eigen::Matrix<double, -1, -1, 1, -1, -1>", "Matrix<double, Dynamic, Dynamic, RowMajor>"),
        ("Eigen::Matrix<double, -1, -1, 0, 6, 6>", "Matrix<double, Dynamic, Dynamic, ColMajor, 6, 6>"),
        ("Eigen::Ref<Eigen::Matrix<double, -1, 1> const, 0, Eigen::InnerStride<1> >", "Ref<const VectorXd>"),
        (
            "Eigen::Ref<Eigen::Matrix<double, -1, -1>, 0, Eigen::InnerStride<1> >",
            "Ref<MatrixXd, Unaligned, InnerStride<1>>",
        ),
        (
            "Eigen::TensorMap<Eigen::Tensor<float, 3, 1, long>, 0, Eigen::MakePointer>",
            "TensorMap<Tensor<float, 3, RowMajor>>",
        ),
        ("Eigen::Transform<double, 3, 1, 0>", "Isometry3d"),
        ("absl::lts_20240116::InlinedVector<int, 4ul, std::allocator<int> >", "absl::InlinedVector<int, 4>"),
        (
            "boost::variant<int, float, boost::detail::variant::void_, boost::detail::variant::void_>",
            "boost::variant<int, float>",
        ),
        (
            "thrust::THRUST_200400_SM_860_NS::device_vector<int, thrust::THRUST_200400_SM_860_NS::device_allocator<int> >",
            "thrust::device_vector<int>",
        ),
        ("c10::ArrayRef<long>", "c10::IntArrayRef"),
    ],
)
def test_types(text, short):
    assert short_name(text) == short


def test_the_own_name_goes_last():
    text = "void ns::Outer<ns::Pair<ns::Left<int>, float>, 3>::Inner::accumulate(ns::Buffer<int> const&, int)"
    assert [short_signature(text, (), width) for width in (90, 60, 45, 30, 20, 14, 6)] == [
        "Outer<Pair<Left<int>, float>, 3>::Inner::accumulate(const Buffer<int>&, int)",
        "Outer<Pair<Left<int>, float>, 3>::Inner::accumulate(…)",
        "Outer<Pair<…>, 3>::Inner::accumulate(…)",
        "Outer<…>::Inner::accumulate(…)",
        "…::Inner::accumulate",
        "…::accumulate",
        "accum…",
    ]


@pytest.mark.parametrize(
    ("text", "substituted"),
    [
        ("void f(const T&, A::T) [with T = int*; long unsigned int N = 3]", "void f(int* const&, A::T)"),
        ("void f(const T &, U &&) [with T=const X<a, b>, U=int &]", "void f(const X<a, b> &, int &)"),
        ("void f(T, U) [T = U, U = T]", "void f(U, T)"),
        ("void f(X<Ts...>, Ts&& ...) [with Ts = {int&, Y<a, b>}]", "void f(X<int&, Y<a, b>>, int&, Y<a, b>&&)"),
        ("void f(const Ts &...) [with Ts=<int, char>]", "void f(const int &, const char &)"),
        ("void f(int, Ts ...) [with Ts = {}]", "void f(int)"),
        (
            "void f(X<Us...>..., P<K, Ts>...) [with K = long; Ts = {a, b}]",
            "void f(X<Us...>..., P<long, a>, P<long, b>)",
        ),
        ("void f(T&, U&&) [with T = int [3]; U = void (*)(int)]", "void f(int (&)[3], void (*&&)(int))"),
        ("void f(F) [with F = <lambda(int, int)>]", "void f(<lambda(int, int)>)"),
        ("template<class T> void f(T) [with T = int]", "void f(int)"),
        ("int (&)[3]", "int (&)[3]"),
    ],
)
def test_bindings_are_substituted(text, substituted):
    assert parse(text).text == substituted


def test_packs_that_would_expand_past_the_limit_are_left_as_printed():
    signature = f"void f({', '.join([f'{LONG_WORD}<Ts>...'] * 20)})"
    assert parse(signature, (("Ts", f"{{{', '.join('a' * 100)}}}"),)).text == signature


@pytest.mark.parametrize("ending", [">const &", "> const&", ">  const &"])
def test_const_goes_first_however_it_is_spaced(ending):
    assert short_name(f"Eigen::Matrix<float,-1,-1,0,-1,-1{ending}") == "const MatrixXf&"


def test_an_inherited_constructor_is_named_after_the_class_that_inherits_it():
    assert short_signature("_ZN7DerivedCI14BaseEi") == "Derived::Derived(int)"


def test_a_frames_bindings_reach_its_short_name():
    assert (
        short_name("void std::vector<_Tp, _Alloc>::clear()", (("_Tp", "int"), ("_Alloc", "std::allocator<int>")))
        == "std::vector<int>::clear"
    )


@pytest.mark.parametrize(
    ("arguments", "short"),
    [
        (
            f"F, double, geo::Mesh const*, {STRING} const&, pybind11::name, pybind11::is_method, char [9]",
            "Mesh method: double(const std::string&)",
        ),
        ("int (*&)(int), int, int, pybind11::name, pybind11::scope, pybind11::arg_v", "function: int(int)"),
        (
            "f<pybind11::class_<geo::Mesh> >()::{lambda()#1}, void, pybind11::detail::value_and_holder&, int, pybind11::is_method, pybind11::detail::is_new_style_constructor",
            "Mesh constructor(int)",
        ),
    ],
)
def test_a_pybind11_trampoline_says_what_it_binds(arguments, short):
    text = f"void pybind11::cpp_function::initialize<{arguments}>(F&&)::{{lambda(pybind11::detail::function_call&)#3}}::_FUN(pybind11::detail::function_call&)"
    assert short_name(text) == f"pybind11 {{{short}}}::_FUN"


def test_names_within_a_line():
    line = f"can't pass ‘const {STRING}&’ (to _ZN2ns1fEi+0x1c) if a < b or Box<int> > c"
    assert shorten_text(line) == "can't pass ‘const std::string&’ (to ns::f(int)+0x1c) if a < b or Box<int> > c"
    assert [line[start:end] for start, end, _ in name_spans(line)] == [STRING, "_ZN2ns1fEi"]


@pytest.mark.parametrize("namespace", sorted(namespaces()))
def test_every_table_is_well_formed(namespace):
    table = tomllib.loads((RESOURCES / "libraries" / f"{namespace}.toml").read_text(encoding="utf-8"))
    templates = table.get("templates", {})
    assert set(table.get("aliases", ())) <= set(templates)
    assert all(set(case["templates"]) <= set(templates) for case in table.get("special_defaults", ()))
    for name, declared in templates.items():
        assert len(template_named(f"{namespace}::{name}").parameters) == len(declared)
