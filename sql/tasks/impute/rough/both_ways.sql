-- From pairs whose y is changed, the pairs in both directions. If x is changed too, the other
-- direction is found when x comes up as y.
select x, y from {{ pairs }} as pairs
union all
select y, x from {{ pairs }} as pairs where x not in (select profile from {{ changed }} as changed)
