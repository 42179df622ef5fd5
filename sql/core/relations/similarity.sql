{# Stefanowski and Tsoukias: y has every known value of x. #}

{% macro compared(word) %}x.m{{ word }}{% endmacro %}
