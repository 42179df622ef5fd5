{{ joins_as_written() }}
-- One row per rule and example that meets all its conditions.
{% from 'tasks/rules/mlem2/words.sql' import has_concept, meets_all %}
select
    rule, word, bit, first_row, weight, {% for column in more %}{{ column }}, {% endfor %}

    decision = concept as is_right,
    decision = concept and in_lower = 1 as in_lower,
    {{ has_concept('upper', upper_words) }} as in_upper
from {{ rows }} as examples
cross join {{ rules }} as rules
where {{ meets_all(words) }}
