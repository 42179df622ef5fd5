{# Kryszkiewicz: x and y agree wherever both are known. #}

{% macro compared(word) %}x.m{{ word }} & y.m{{ word }}{% endmacro %}
