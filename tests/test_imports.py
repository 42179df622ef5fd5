"""Imports follow the data's one direction, and make no circle, for types either."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path
from symtable import symtable

PACKAGE = Path(__file__).parent.parent / "rough_sql"

# A module or folder may import only from itself and from the lines above its own.
LAYERS = """
    errors
    wording urls
    settings
    options
    display
    secrets
    engine
    io
    table
    core
    tasks
    jobs sklearn
    commands
"""
LAYER = {name: n for n, line in enumerate(LAYERS.splitlines()) for name in line.split()}

# The package's own __init__ is left out: it only names the public API, and loads it on demand.
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(node):
    """Our modules that are imported anywhere under a node: also in a function, or for a type."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return set().union(*map(imports, ast.iter_child_nodes(node)))
    assert not getattr(node, "level", 0), "Imports are absolute."
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    paths = (prefix + alias.name for alias in node.names)
    ours = [path.removeprefix("rough_sql.") for path in paths if path.startswith("rough_sql.")]
    return {path if path in MODULES else path.rpartition(".")[0] for path in ours} & MODULES.keys()


GRAPH = {name: imports(ast.parse(path.read_bytes())) for name, path in MODULES.items()}


def test_imports_point_one_way():
    edges = {
        (name.partition(".")[0], other.partition(".")[0])
        for name, others in GRAPH.items()
        for other in others
    }
    assert {part for edge in edges for part in edge} == LAYER.keys()
    assert {(a, b) for a, b in edges if a != b and LAYER[a] <= LAYER[b]} == set()


def test_no_module_needs_itself():
    assert set(TopologicalSorter(GRAPH).static_order()) == MODULES.keys()


def test_the_benchmarks_import_only_what_each_other_has():
    """They are too slow to run here."""
    scripts = {path.stem: path.read_text() for path in PACKAGE.parent.glob("benchmarks/*.py")}
    for script in scripts.values():
        for node in ast.walk(ast.parse(script)):
            if isinstance(node, ast.ImportFrom) and node.module in scripts:
                defined = symtable(scripts[node.module], node.module, "exec").get_identifiers()
                assert {alias.name for alias in node.names} <= {*defined}
