"""Drift: how far each column of a batch has moved from the table that a model was fitted to.

`fitting` deals each column's cells into a few bins, which a model saves as its `baseline`.
`counting` counts a batch in the same bins, and `comparison` says what the two counts show.
"""
