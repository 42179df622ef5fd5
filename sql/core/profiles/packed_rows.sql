-- One row per input row, with its codes packed side by side into words. With `kinds`, masks also
-- mark its lost cells (code 0) and its attribute-concept values (code -2).
select
    coded.row_id,
{% for fields in words %}
    {% set word = loop.index0 %}
    {% for field in fields %}
    {{ '+ ' if not loop.first }}cast({{ ('greatest(c%d, 0)' if kinds else 'c%d') % field.attribute }} as bigint) * {{ 2 ** field.shift }}
    {% endfor %}
    as v{{ word }},
    {% for name, kind in ([('lost', 0), ('concept', -2)] if kinds else []) %}
    {% for field in fields %}
    {{ '+ ' if not loop.first }}cast(c{{ field.attribute }} = {{ kind }} as bigint) * {{ field.mask }}
    {% endfor %}
    as {{ name }}{{ word }},
    {% endfor %}
{% endfor %}
{% if kinds %}
    greatest(coded.decision, 0) as class,
{% endif %}
    cast(greatest({{ 'labels' if labels else 'coded' }}.decision, 0) as int) as decision
from {{ coded }} as coded
{% if labels %}
inner join {{ labels }} as labels on labels.row_id = coded.row_id
{% endif %}
