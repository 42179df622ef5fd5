-- The number of pairs in which both profiles miss an attribute.
{% set missing %}(select profile from {{ profiles }} as profiles where (m{{ field.word }} & {{ field.mask }}) = 0){% endset %}
select count(*) from {{ pairs }} as pairs where x in {{ missing }} and y in {{ missing }}
