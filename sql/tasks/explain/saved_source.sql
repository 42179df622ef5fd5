-- One row per row of a saved analysis, with its numbers and times as the input spelt them.
select
    stored.row_id
{% for cell in cells %}
    , {{ 'spellings' if cell in spelt else 'stored' }}.{{ cell }}
{% endfor %}
from {{ rows }} as stored(row_id, {{ cells | join(', ') }})
inner join {{ spellings }} as spellings on spellings.row_id = stored.row_id
