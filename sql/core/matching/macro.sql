{# A query that a relation's own file holds as a macro. #}
{% import relation.file as definition %}
{{ definition[macro](**arguments) }}
