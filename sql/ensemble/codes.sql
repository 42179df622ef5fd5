-- One row per input row, with the columns named by position. A value that the model never saw
-- says nothing about the others, but is no hole.
select
    row_id
{% for name, size in sizes.items() %}
    , case when {{ name }} <= {{ size }} then {{ name }} else 0 end as v{{ loop.index0 }}
    , {{ name }} = 0 as hole{{ loop.index0 }}
{% endfor %}
from {{ coded }} as coded
