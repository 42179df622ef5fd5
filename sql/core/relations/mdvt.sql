{# Modified data-driven valued tolerance: a missing cell's probabilities depend on its row. #}

{% macro probabilities(cells, frequencies, agreements) %}
{% include 'mdvt/eq15_probability.sql' %}
{% endmacro %}
