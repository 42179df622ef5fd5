"""Imports follow the data's one direction, and make no cycle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "rough_sql"

# A module or folder may import only from itself and from the lines above its own.
LAYERS = """
    errors options folders signals chunks
    wording drafts trials
    outputs display
    engine
    sources database
    table
    profiles concepts results provenance
    counts join resuming
    relations
    links
    threshold
    classes
    regions forecast
    pairing querying
    analysis comparison imputation reduction induction
    explanation
    reporting sklearn
    commands
"""
LAYER = {name: n for n, line in enumerate(LAYERS.splitlines()) for name in line.split()}

# The package's own __init__ is left out: it only names the public API, and loads it on demand.
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(node, with_types):
    """Our modules that are imported anywhere under a node, even inside a function."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING" and not with_types:
        return set()
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return set().union(*(imports(child, with_types) for child in ast.iter_child_nodes(node)))
    assert not getattr(node, "level", 0), "Imports are absolute."
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    paths = (prefix + alias.name for alias in node.names)
    ours = [path.removeprefix("rough_sql.") for path in paths if path.startswith("rough_sql.")]
    return {path if path in MODULES else path.rpartition(".")[0] for path in ours} & MODULES.keys()


def graph(with_types):
    return {
        name: imports(ast.parse(path.read_bytes()), with_types) for name, path in MODULES.items()
    }


def test_imports_point_one_way():
    edges = {
        (name.partition(".")[0], other.partition(".")[0])
        for name, others in graph(with_types=True).items()
        for other in others
    }
    assert {part for edge in edges for part in edge} == LAYER.keys()
    assert {(a, b) for a, b in edges if a != b and LAYER[a] <= LAYER[b]} == set()


def test_no_module_needs_itself_to_run():
    assert set(TopologicalSorter(graph(with_types=False)).static_order()) == MODULES.keys()
