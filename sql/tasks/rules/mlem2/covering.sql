-- One row per example: whether a certain rule covers it, and a bit for each concept whose rules do.
with covered as (
    select
        first_row,
        bool_or(is_certain) as certainly
{% for word in upper_words %}
        , bit_or(case when word = {{ word }} then bit else 0 end) as concepts{{ word }}
{% endfor %}
    from {{ matches }} as matches
    group by first_row
)

select
    examples.*,
    coalesce(certainly, false) as certainly
{% for word in upper_words %}
    , coalesce(concepts{{ word }}, 0) as covered{{ word }}
{% endfor %}
from {{ examples }} as examples
left join covered on covered.first_row = examples.first_row
