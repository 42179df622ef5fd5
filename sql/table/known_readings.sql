-- The readings of the known cells. Words that look alike have the same digest.
{% from 'macros/parse.sql' import look_of %}
select attribute, number, word, text, weight, missing_code, case when number is null then hash({{ look_of('word') }}) end as digest
from {{ readings }} as readings
where missing_code is null
