-- The related pairs of profiles as pairs of rows.
select x.row_id as x, y.row_id as y, least(exp(log_degree), 1) as degree
from {{ pairs }} as pairs
inner join {{ members }} as x on x.profile = pairs.x
inner join {{ members }} as y on y.profile = pairs.y
where x.row_id {{ '<' if symmetric else '!=' }} y.row_id
order by x.row_id, y.row_id
