-- Each pair in both directions.
select x, y{{ ', log_degree' if graded }} from {{ pairs }} as pairs
union all
select y as x, x as y{{ ', log_degree' if graded }} from {{ pairs }} as pairs where pairs.x != pairs.y
