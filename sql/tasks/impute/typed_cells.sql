-- The candidates, with labels that can be cast to their columns' new types: 1.5 for 1,5.
{% from 'macros/typed.sql' import typed_value %}
select
    row_id,
    attribute,
    chosen,
    case
{% for type, alike in columns | groupby('type') %}
{% for is_long, same in alike | groupby('is_long') %}
        when attribute in ({{ same | map(attribute='read.index') | join(', ') }})
        then cast({{ typed_value(same[0], 'label', 'number') }} as string)
{% endfor %}
{% endfor %}
        else label
    end as label
from {{ cells }} as cells
