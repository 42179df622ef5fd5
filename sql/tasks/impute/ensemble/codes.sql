-- One row per input row, with the columns named by position. A value that the model never saw
-- gets 0, so that it predicts nothing, but is not a hole to fill.
select
    row_id
{% for position, name, size in columns %}
    , case when {{ name }} between 1 and {{ size }} then {{ name }} else 0 end as v{{ position }}
    , {{ name }} < 1 as hole{{ position }}
{% endfor %}
from {{ coded }} as coded
