-- For each group of columns, the number of rows that lack them all, and of those that are selected.
select
{% for group in groups %}
    {% set lacks_all %}c{{ group | map(attribute='index') | join(' = 0 and c') }} = 0{% endset %}
    count(*) filter (where {{ lacks_all }}),
    count(*) filter (where {{ lacks_all }}{{ ' and meeting.decision = 1' if among }}){{ ',' if not loop.last }}
{% endfor %}
from {{ coded }} as coded
{% if among %}
inner join {{ among }} as meeting on meeting.row_id = coded.row_id
{% endif %}
