import ast

from tests.helpers import ROOT


def test_every_class_says_what_it_is():
    silent = [
        f"{path.name}: {node.name}"
        for folder in ("firmware_py", "hardware")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ClassDef) and not ast.get_docstring(node)
    ]
    assert silent == []
