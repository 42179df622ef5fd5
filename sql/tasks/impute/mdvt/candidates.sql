-- The ranked values as candidates. An interval is filled with its median in the row's decision
-- class or, if that has none, in all rows.
select
    ranked.row_id,
    ranked.attribute,
    ranked.code,
    {{ 'coalesce(in_class.number, overall.number)' if pools else 'cast(null as double)' }} as number,
    degree,
    chosen,
    'model' as basis
from {{ ranked }} as ranked
{% if pools %}
inner join (select row_id, decision from {{ coded }} as coded) as decided on decided.row_id = ranked.row_id
left join {{ pools }} as overall
    on overall.owner = 0 and overall.attribute = ranked.attribute and overall.code = ranked.code
left join {{ pools }} as in_class
    on in_class.owner = decision and in_class.attribute = ranked.attribute and in_class.code = ranked.code
{% endif %}
order by ranked.row_id
