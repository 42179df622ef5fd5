-- One row if another type would change some cell of a column.
{% set cell = name | identifier %}
select 1
from {{ rows }} as given
where cast(try_cast(try_cast({{ cell }} as {{ other }}) as {{ own }}) as {{ as_text }})
    is distinct from cast({{ cell }} as {{ as_text }})
limit 1
