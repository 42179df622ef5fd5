"""Ways to look at what was loaded, for the tests of input."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rough_sql


def cells(table):
    """Each column's cells as stored, by name."""
    rows = table.engine.execute(f"from {table.source.rowset} order by row_id")
    assert [row[0] for row in rows] == list(range(1, table.rows + 1))
    return {c.name: [row[c.index + 1] for row in rows] for c in table.source.columns}


def codes(table, kinds=False):
    """Each attribute's codes, by name, and the decision's."""
    named = {column.name: f"c{column.index}" for column in table.attributes}
    if table.decision:
        named[table.decision.name] = "decision"
    coded = table.coded_with_kinds if kinds else table.coded
    rows = table.engine.execute(f"select {', '.join(named.values())} from {coded} order by row_id")
    return {name: [row[i] for row in rows] for i, name in enumerate(named)}


def labels(table, name):
    index = table.source.column(name, "").index
    query = f"select label from {table.values} where attribute = {index} order by code"
    return [label for (label,) in table.engine.execute(query)]


def attribute(table, name):
    return next(column for column in table.attributes if column.name == name)


def noticed(table, *words):
    return any(all(word in notice for word in words) for notice in table.notices)


def saved(folder, content, name="t.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def parquet(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)
    return path


def refusal(source, **options):
    with pytest.raises(rough_sql.InputError) as raised:
        rough_sql.load(source, **options)
    return str(raised.value)


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 5, 500])
        junk = bytes([rng.choice(b"\0\xff\n\r\t \"'\\,;{}[]<>%!?9-")])
        data[start:end] = rng.choice([b"", junk, junk, data[max(start - 9, 0) : start]])
    return bytes(data)
