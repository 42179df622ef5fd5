{# Turning a row of codes into one row per cell. #}
{% from 'macros/packed.sql' import code %}

{# `kept` (a list of columns), attribute and code. `codes` maps each attribute to the SQL for its code.
   The attribute travels in the low bits of the code, so that there is only one list to unnest. #}
{% macro unpivot(rowset, kept, codes) -%}
{% set bits = (codes | max).bit_length() %}
{% set cells = [] %}
{% for attribute, value in codes.items() %}
    {% set _ = cells.append('cast(%s as bigint) * %d + %d' % (value, 2 ** bits, attribute)) %}
{% endfor %}
(
{% if codes | length == 1 %}
    select {{ kept | join(', ') }}, {{ codes | first }} as attribute, cast({{ codes.values() | first }} as int) as code from {{ rowset }} as unpivoted
{% else %}
    select {{ kept | join(', ') }}, cast(cell & {{ 2 ** bits - 1 }} as int) as attribute, cast(cell >> {{ bits }} as int) as code
    from (select {{ kept | join(', ') }}, unnest([{{ cells | join(', ') }}]) as cell from {{ rowset }} as unpivoted) as cells
{% endif %}
)
{%- endmacro %}

{# The same for packed profiles. #}
{% macro profile_cells(profiles, kept, fields) -%}
{% set codes = {} %}
{% for field in fields %}{% set _ = codes.update({field.attribute: code(field)}) %}{% endfor %}
{{ unpivot(profiles, kept, codes) }}
{%- endmacro %}
