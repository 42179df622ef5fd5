{# The innermost part of expression.sql: a factor for each condition. Only MLEM2 has `halvings`. #}
{% from 'tasks/rules/conditions.sql' import is_lost, meets %}
{% macro standard_test(condition, column, text) %}
{% set cell = column.name | identifier %}
{% set fold = 'lower(%s)' if model.ignore_case and column.kind == 'text' else '%s' %}
{% if condition.has_value %}
{{ fold % cell }} {{ '<>' if condition.operator == '!=' else condition.operator }} {{ condition.value | literal if column.kind == 'number' else fold % (text | literal) }}
{%- for token, code in model.tokens.codes.items() if code == -1 and column.has_kinds and column.kind == 'text' %} or {{ cell }} = {{ token | literal }}{% endfor %}
{%- else %}
{{ cell }} is {{ 'null' if condition.operator == 'is missing' else 'not null' }}
{%- endif %}
{% endmacro %}
                /* For each condition: 1 if it is met, {{ 'less if the cell is missing, least if it differs' if halvings else 'and 0 if not' }}. */
                select
{% for condition, on_codes, text in conditions %}
    {% set column = codebook.attributes[condition.attribute] %}
                    case when {{ standard_test(condition, column, text) if is_standard else meets(on_codes, column) }} then 1e0
    {%- if halvings %} when {{ (column.name | identifier) ~ ' is null' if is_standard else is_lost(column) }} then {{ 0.5 ** halvings.lost }}e0{% endif %}
 else {{ 0.5 ** halvings.contradicted if halvings else 0 }}e0 end as factor_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
{% if not is_standard %}
                from (
{% include 'table/outer_row_codes.sql' %}

                ) as coded
{% endif %}
