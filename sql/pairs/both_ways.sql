-- Each pair in both directions. A profile's pair with itself stays single.
select x, y{{ ', log_degree' if graded }} from {{ pairs }} as pairs
union all
select y as x, x as y{{ ', log_degree' if graded }} from {{ pairs }} as pairs where x != y
