import pytest

from viewer.ui.log.highlight import token_color
from viewer.ui.log.lexers import make_lexer
from viewer.ui.theme.colors import LIGHT


@pytest.mark.parametrize(
    ("line", "roles"),
    [
        ("E0102 10:00:00.5 7 a.cc:3] no error here", {"E0102": "error", "10:00:00.5": "muted", "a.cc:3": "path"}),
        ("x.cu(12): warning #177-D: unused", {"x.cu(12)": "path", "warning": "warning"}),
        ("ld: fatal error: none", {"fatal error": "error"}),
        ("ValueError after a UserWarning", {"ValueError": "error", "UserWarning": "warning"}),
        (
            "in ns::Box<const ns::T>::open ()",
            {"ns::": "muted", "Box": "type", "const": "keyword", "T": "function", "open": "function"},
        ),
        ("at _ZN1a1bEv from /lib/libc.so.6", {"_ZN1a1bEv": "function", "/lib/libc.so.6": "path"}),
        ("loss=0.25 and 3/4 of km/h at 12", {}),
    ],
)
def test_what_stands_out_in_a_log_line(line, roles):
    colors = {word: token_color(LIGHT, kind) for _, kind, word in make_lexer("log").get_tokens_unprocessed(line)}
    assert {word: color for word, color in colors.items() if color != LIGHT.text} == {
        word: getattr(LIGHT, role) for word, role in roles.items()
    }
