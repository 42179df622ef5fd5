-- The candidates of a categorical column. The most probable is chosen.
select
    row_id,
    {{ attribute }} as attribute,
    code,
    cast(null as double) as number,
    mass / total as degree,
    is_best as chosen,
    'model' as basis
from {{ degrees }} as degrees
{{ 'where is_best' if not audit }}
