-- Each packed row as a profile of its own, which is the form that a crisp relation tests.
{% from 'macros/packed.sql' import masks %}
select row_id as profile, *, {{ masks(words) }} from {{ packed_rows }} as packed_rows
