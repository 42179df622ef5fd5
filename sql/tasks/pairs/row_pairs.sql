-- The related pairs of rows, from those of partner_rows.sql.
select row_id as x, y, least(exp(log_degree), 1) as degree
from {{ pairs }} as pairs
inner join {{ members }} as members on members.profile = pairs.x
where row_id {{ '<' if symmetric else '!=' }} y
{# Said twice, so that only one shard's pairs are read. #}
{{ 'and pairs.x between %d and %d' % (rows.start, rows.stop - 1) if rows }}
order by row_id, y
