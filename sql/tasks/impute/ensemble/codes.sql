-- One row per input row, with the columns' codes named by position. A missing cell is 0, and a
-- value that a saved model never saw is `unseen`. A column is none if a batch lacks it.
select
    row_id
{% for column in columns %}
    {% if column is none %}
    , 0 as v{{ loop.index0 }}
    {% else %}
    {% set code = 'decision' if column.index == decision else 'c' ~ column.index %}
    , cast(case when {{ code }} > {{ column.size }} then {{ unseen }} else greatest({{ code }}, 0) end as int) as v{{ loop.index0 }}
    {% endif %}
{% endfor %}
from {{ coded }} as coded
