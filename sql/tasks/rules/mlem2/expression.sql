{# The voting as one scalar expression, for export. Every factor is a power of two and every vote
   a whole number, so floating point gives the same sums as complete_votes.sql and partial_votes.sql. #}
{% from 'tasks/rules/conditions.sql' import is_lost, meets %}
{% macro label(text) %}
{{ text | literal if model.decision_type == 'string' or is_standard else 'cast(%s as %s)' % (text | literal, model.decision_type) }}
{%- endmacro %}
{# In brackets of 30, since databases limit how deep an expression may be. #}
{% macro total(terms) %}
0{% for some in terms | batch(30) %}

                + ({{ some | join('\n                    + ') }})
{%- endfor %}
{% endmacro %}
{% set places = range(1, labels | length + 1) | list %}
{% if not conditions or places == [1] %}
{{ label(labels[0]) }}
{% else %}
(
    /* The prediction of rough-sql's rules. Use as: select *, (...) as prediction from your_table */
    select case
{% for place in places[:-1] %}
        when {% for rival in places[place:] %}{{ ' and ' if not loop.first }}votes_{{ place }} >= votes_{{ rival }}{% endfor %} then {{ label(labels[place - 1]) }}
{% endfor %}
        else {{ label(labels[-1]) }}
    end
    from (
        /* Partial matches count only if no rule matches in full. */
        select
{% for place in places %}
            case when complete_{{ places | join(' + complete_') }} > 0 then complete_{{ place }} else partial_{{ place }} end as votes_{{ place }}{{ ',' if not loop.last }}
{% endfor %}
        from (
            select
{% for concept_rules in rules %}
    {% set complete, partial = [], [] %}
    {% for vote, factors in concept_rules %}
        {% set product = factors | join(' * ') %}
        {{- complete.append('case when %s = 1 then %de0 else 0 end' % (product, vote)) or '' }}
        {{- partial.append('case when 1 in (%s) then floor(%de0 * %s) else 0 end' % (factors | join(', '), vote, product)) or '' }}
    {%- endfor %}
                {{ total(complete) }} as complete_{{ loop.index }},
                {{ total(partial) }} as partial_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
            from (
                /* For each condition: 1 if it is met, less if the cell is missing, least if it differs. */
                select
{% for condition, on_codes, text in conditions %}
    {% set column = codebook.attributes[condition.attribute] %}
    {% if is_standard %}
        {% set cell = column.name | identifier %}
        {% set fold = 'lower(%s)' if model.ignore_case and column.kind == 'text' else '%s' %}
        {% set value = condition.value | literal if column.kind == 'number' else fold % (text | literal) %}
                    case when {{ cell }} is null then {{ factors.lost }} when {{ fold % cell }} {{ condition.operator }} {{ value }}
        {%- for token, code in model.tokens.codes.items() if code == -1 and column.has_kinds and column.kind == 'text' %} or {{ cell }} = {{ token | literal }}{% endfor %} then 1e0
    {%- else %}
                    case when {{ meets(on_codes, column) }} then 1e0 when {{ is_lost(column) }} then {{ factors.lost }}
    {%- endif %} else {{ factors.contradicted }} end as factor_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
{% if not is_standard %}
                from (
{% include 'table/outer_row_codes.sql' %}

                ) as coded
{% endif %}
            ) as factors
        ) as sums
    ) as votes
)
{% endif %}
