-- One row per row: the softmax of its scores.
select
    row_id
{% for concept in rule_set.sizes %}
    , odds{{ concept }} / all_odds as p{{ concept }}
{% endfor %}
from {{ scores }} as scores
