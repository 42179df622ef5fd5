-- As ranked.sql, for several attributes at once, from the plain form of Eq. 14.
select row_id, attribute, code, cast(score as double) / cast(total as double) as degree, place = 1 as chosen
from (
    select
        *,
        sum(score) over (partition by row_id, attribute) as total,
        row_number() over (partition by row_id, attribute order by score desc, k desc, code) as place
    from (select *, k * influence as score from {{ influences }} as influences) as scores
    where attribute in ({{ attributes | join(', ') }})
) as ranked
{{ 'where place = 1' if not audit }}
