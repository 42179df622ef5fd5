-- The candidates, from one table or several, for the holes that the user wants filled.
{% for stored in candidates %}
select * from {{ stored }} as candidates
where attribute in ({{ attributes | join(', ') or 'null' }})
{% if rows %}
    and row_id in (select row_id from {{ rows }} as meeting where decision = 1)
{% endif %}
{{ 'union all' if not loop.last }}
{% endfor %}
