{# A sum for exported SQL. It is in brackets of 30, since databases limit an expression's depth. #}
{% macro total(terms) %}
0{% for some in terms | batch(30) %}

                + ({{ some | join('\n                    + ') }})
{%- endfor %}
{% endmacro %}
