-- The cells in each bin of some columns of a source. Bin 0 has the missing cells, and bin 1 the text
-- among numbers. Then come those below a column's `bounds`, between each two, and above them.
-- A column with no bounds has all its known cells in bin 2.
{% from 'macros/cells.sql' import unpivot %}
{% from 'macros/parse.sql' import interval_code, magnitude, missing_code, missing_magnitude %}
{% set bins = {} %}
{% for column in columns %}
    {% set number, ends = 'm%d' % column.index, bounds[column.index] %}
    {% set bin %}
    {% if column.kind == 'text' %}
        case when {{ missing_code(trimmed('cast(s%d as string)' % column.index), 'cast(null as double)', tokens.of(column)) }} is null
            then 2 else 0 end
    {% else %}
        greatest(0, coalesce(
            {{ missing_magnitude(column, number, tokens, 1) }},
        {% if ends %}
            case when {{ number }} < {{ ends[0] | literal }} then 2 else 2 + {{ interval_code(number, ends[1:]) }} end
        {% else %}
            2
        {% endif %}
        ))
    {% endif %}
    {% endset %}
    {% set _ = bins.update({column.index: bin}) %}
{% endfor %}
with parsed as (
    select
        *
{% for column in columns if column.kind != 'text' %}
        , {{ magnitude(column) }} as m{{ column.index }}
{% endfor %}
    from {{ source }} as source
)

select attribute, code as bin, count(*) as weight
from {{ unpivot('parsed', ['row_id'], bins) }} as cells
group by attribute, code
