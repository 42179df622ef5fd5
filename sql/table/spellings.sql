-- One row per distinct cell of each column, with what it could be read as.
{% from 'macros/parse.sql' import cleaned, missing_code_by_column, number_in, time_in %}
{% if is_small %}
-- Planning an aggregate for each column would take longer than counting all cells in one.
{% set cells %}{% for column in columns %}cast(s{{ column.index }} as string){{ ', ' if not loop.last }}{% endfor %}{% endset %}
with spellings as (
    select attribute, cells[place] as spelling, count(*) as weight
    from (select [{{ cells }}] as cells from {{ source }}) as source
    cross join (values
{% for column in columns %}
        ({{ loop.index }}, {{ column.index }}){{ ',' if not loop.last }}
{% endfor %}
    ) as places(place, attribute)
    group by 1, 2
),
{% else %}
with spellings as (
{% for column in columns %}
    select {{ column.index }} as attribute, cast(s{{ column.index }} as string) as spelling, count(*) as weight
    from {{ source }} group by s{{ column.index }}{{ ', signbit(s%d)' % column.index if column.is_float }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),
{% endif %}

texts as (
    select *, {{ 'spelling' if typed_numbers else cleaned('spelling') }} as text from spellings
),

numbers as (
    select
        *,
{% if typed_numbers %}
        cast(text as double) as number,
        cast(null as double) as moment
{% else %}
        {{ number_in('text') }} as number,
        {{ time_in('text') }} as moment
{% endif %}
    from texts
)

select
    *,
    {{ missing_code_by_column('text', 'number', tokens, own_tokens) }} as missing_code,
    text in ({{ tokens.not_available | map('literal') | join(', ') }}) as not_available
from numbers
