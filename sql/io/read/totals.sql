-- The rows above a last row that may hold totals: how many have its label, whether its figures
-- are their sums, and the most cells other than 0 that go into one sum.
{% macro number(text) %}try_cast(replace({{ text }}, ',', '.') as double){% endmacro %}
select
    count(*) filter (trim(coalesce(s{{ position }}, '')) = {{ label | literal }}) as repeats,
    {{ (figures | length > 0) | literal }}
    {% for column, figure in figures.items() %}
    -- Equal but for the rounding of doubles.
    and abs(sum({{ number('s' ~ column) }}) - {{ number(figure | literal) }})
        <= 1e-9 * abs({{ number(figure | literal) }})
    {% endfor %}
    as has_sums,
    greatest(
        0
        {% for column in figures %}
        , count(*) filter ({{ number('s' ~ column) }} != 0)
        {% endfor %}
    ) as addends
from {{ scan }}
where file_row_number < {{ last }}
