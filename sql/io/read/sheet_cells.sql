-- A sheet's cells, which were staged as text, in their columns' types. A missing token becomes null.
select
{% for type in types %}
    try_cast(s{{ loop.index0 }} as {{ type }}) as s{{ loop.index0 }},
{% endfor %}
from {{ rows }}
