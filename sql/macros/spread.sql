{# A rowset's lines, with two more columns for each of the spread's sums, such as `weight`:
   `weight_so_far` over the lines of the same key up to this number, and `total_weight` over all.
   The other shards count by their totals. `are_distinct` promises that no number comes twice. #}
{% macro running(lines, spread, part, are_distinct=false) -%}
{% set key = spread.key | join(', ') %}
(
    select
        lines.*
{% for column in spread.sums %}
        , {{ 'earlier_%s + ' % column if spread.totals }}sum({{ column }}) over up_to as {{ column }}_so_far
        , {{ '' if spread.totals else 'sum(%s) over (partition by %s) as ' % (column, key) }}total_{{ column }}
{% endfor %}
    from {{ lines }} as lines
{% if spread.totals %}
    inner join (
        select
            {{ key }}
{% for column in spread.sums %}
            , sum(case when part < {{ part }} then {{ column }} else 0 end) as earlier_{{ column }}
            , sum({{ column }}) as total_{{ column }}
{% endfor %}
        from {{ spread.totals }}
        group by {{ key }}
    ) as totals using ({{ key }})
{% endif %}
    window up_to as (partition by {{ key }} order by number{{ ' rows unbounded preceding' if are_distinct }})
) as running
{%- endmacro %}
