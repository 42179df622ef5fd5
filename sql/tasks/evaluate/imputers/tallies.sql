-- One row per column and tenth of degree: its hidden cells, how many were filled with the right
-- code, their degrees in billionths, and how far numbers were off. Unfilled cells count as wrong.
-- An infinite distance is left out, by the test against 1e300.
with compared as (
    select
        truth.attribute,
        coalesce(fills.code = truth.code, false) as is_right,
        cast(round(coalesce(degree, 0) * 1e9) as bigint) as degree,
        abs(fills.number - truth.number) as distance
    from {{ truth }} as truth
    left join (select * from {{ candidates }} as candidates where chosen) as fills
        on fills.row_id = truth.row_id and fills.attribute = truth.attribute
)

select
    attribute,
    least(degree // {{ 10 ** 8 }}, 9) as tenth,
    count(*) as cells,
    count(*) filter (where is_right) as correct,
    sum(degree) as degrees,
    count(*) filter (where distance < 1e300) as measured,
    coalesce(sum(distance) filter (where distance < 1e300), 0) as distance
from compared
group by 1, 2
order by 1, 2
