{# Pawlak: x and y are equal on every attribute, and a missing cell counts as a value. #}

{# -1 has every bit set. #}
{% macro compared(word) %}-1{% endmacro %}
