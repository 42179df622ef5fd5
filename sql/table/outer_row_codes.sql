{# What Codebook.encode does, for the row of an outer query, with no table of values.
   It is part of exported SQL. `column_labels` has each attribute's labels, in the order of their codes. #}
{% from 'macros/batch.sql' import known_kinds, respelt %}
{% from 'macros/parse.sql' import cleaned, cut_code, magnitude, missing_code, number_in %}
{% set columns = codebook.attributes %}
{% set fold = 'lower(%s)' if codebook.ignore_case else '%s' %}
/* Each cell as a code: its label's or interval's number from 1, or below 1 if it is missing. */
select
{% for column in columns %}
    {% set read, unseen, tokens = 'm' ~ column.index, column.size + 1, codebook.tokens.of(column) %}
    {% set code -%}
    {% if column.cuts is none %}
        {% set labels %}{% for label in column_labels[column.index] %}{{ fold % (label | literal) }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
        {% set number = number_in(read) if tokens.numbers else 'cast(null as double)' %}
        coalesce({{ missing_code(read, number, tokens) }}, list_position([{{ labels }}], {{ fold % read }}), {{ unseen }})
    {%- else %}
        {{ cut_code(column, read, tokens, unseen) }}
    {%- endif %}
    {% endset %}
    {{ known_kinds(code | trim, column) }} as c{{ column.index }}{{ ',' if not loop.last }}
{% endfor %}
from (
    select
        *
{% for column in columns %}
        , {{ cleaned('s' ~ column.index) if column.cuts is none else magnitude(column) }} as m{{ column.index }}
{% endfor %}
    from (
        select
{% for column in columns %}
            {{ respelt(column.name | identifier, column, codebook.style(column, column_labels[column.index])) }}{{ ',' if not loop.last }}
{% endfor %}
    ) as cells({% for column in columns %}s{{ column.index }}{{ ', ' if not loop.last }}{% endfor %})
) as parsed
