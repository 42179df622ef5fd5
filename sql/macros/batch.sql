{# Reading a new batch for a saved model. The codebook and the exported SQL share these. #}

{# A cell of any type as text, spelt as the saved column would spell it. `style` is a LabelStyle. #}
{% macro respelt(cell, column, style) %}
{% set text, type = 'cast(%s as string)' % cell, 'lower(typeof(%s))' % cell %}
case
    when {{ type }} = 'boolean' then case {{ text }}
        when 'true' then {{ style.true_label | literal }} when 'false' then {{ style.false_label | literal }} end
    when {{ type }} in ('double', 'float') and isnan(try_cast({{ text }} as double)) then null
{% if style.is_boolean %}
    when lower({{ trimmed(text) }}) in ('true', '1', '1.0') then {{ style.true_label | literal }}
    when lower({{ trimmed(text) }}) in ('false', '0', '0.0') then {{ style.false_label | literal }}
{% endif %}
{% if column.kind == 'text' and not style.has_point_zero %}
    when {{ type }} in ('double', 'float') then regexp_replace({{ text }}, '[.]0$', '')
{% elif column.notation == 'comma' %}
    when {{ type }} not in ('varchar', 'string') then replace({{ text }}, '.', ',')
{% endif %}
    else {{ text }}
end
{%- endmacro %}

{# Where the saved column had only lost cells, every kind of missing cell counts as lost. #}
{% macro known_kinds(code, column) %}{{ code if column.has_kinds else 'greatest(%s, 0)' % code }}{% endmacro %}
