-- One row per concept: the rows of its approximations, and how many of them its rules cover.
{% from 'tasks/rules/mlem2/words.sql' import has_concept %}
{% macro rows_where(condition) %}cast(sum(case when {{ condition }} then weight else 0 end) as bigint){% endmacro %}
select
    concept,
    {{ rows_where('decision = concept and in_lower = 1') }} as lower_rows,
    {{ rows_where('decision = concept and certainly') }} as lower_covered,
    cast(sum(weight) as bigint) as upper_rows,
    {{ rows_where(has_concept('covered', upper_words)) }} as upper_covered
from {{ covering }} as examples
cross join {{ concepts }} as concepts
where {{ has_concept('upper', upper_words) }}
group by concept
