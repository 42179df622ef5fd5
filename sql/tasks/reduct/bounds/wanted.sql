{{ joins_as_written() }}
{{ filters_as_written() }}
-- The pairs whose degrees are wanted: each probe's tolerant pairs on the subset in `masks`, its own
-- included, and the conflicts, under the probe 0. A probe with too many gets only its own.
with partners as (
    select x.profile as x, y.profile as y, count(*) over (partition by x.profile) <= {{ most }} as is_whole
    from {{ profiles }} as y
    cross join (select * from {{ profiles }} as profiles inner join {{ probes }} as probes using (profile)) as x
    where
{% for mask in masks %}
    {% set word = loop.index0 %}
        {{ 'and ' if not loop.first }}(xor(x.v{{ word }}, y.v{{ word }}) & x.m{{ word }} & y.m{{ word }} & {{ mask }}) = 0
{% endfor %}
)

select x as probe, x, y, is_whole from partners where is_whole or x = y
{% if conflicts %}
union all
select 0, x, y, false from {{ conflicts }} as conflicts
{% endif %}
