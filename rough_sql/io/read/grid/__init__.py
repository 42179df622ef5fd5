"""Delimited text and workbooks: grids of cells, in which the table must first be found."""
