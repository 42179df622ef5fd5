-- The rows of several rowsets that have the same columns.
{% for rowset in rowsets %}
select * from {{ rowset }} as piece {{ 'union all' if not loop.last }}
{% endfor %}
