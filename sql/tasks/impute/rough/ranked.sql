-- Rough candidates, each with its degree: its share of the rows or, if uniform, of the candidates.
-- The most frequent is best; ties go to the column's more frequent value, and then to sort order.
select *
from (
    select
        offered.*,
        {% if uniform %}
        cast(1 as double) / count(*) over cell as degree,
        {% else %}
        cast(offered.weight as double) / cast(sum(offered.weight) over cell as double) as degree,
        {% endif %}
        row_number() over (
            partition by offered.{{ owner }}, offered.attribute
            order by offered.weight desc, overall.weight desc, offered.code
        ) = 1 as is_best,
        'rough' as basis
    from {{ offered }} as offered
    inner join (select * from {{ pools }} as pools where owner = 0) as overall
        on overall.attribute = offered.attribute and overall.code = offered.code
    window cell as (partition by offered.{{ owner }}, offered.attribute)
) as ranked
{{ 'where is_best' if not audit }}
