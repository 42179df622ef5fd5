{{ joins_as_written() }}
-- A part's results, with each profile replaced by each of its twins, and addressed to its shard.
with everyone as not materialized (
    select profile, first_row, origin from {{ profiles }}
    union all
    select profile, first_row, origin from {{ twins }}
)

select
    results.* replace ({% for column in columns %}of_{{ column }}.first_row as {{ column }}{{ ', ' if not loop.last }}{% endfor %})
{% for column in columns %}
    , of_{{ column }}.origin as {{ 'shard' if loop.first else column ~ '_shard' }}
{% endfor %}
from {{ rowset }} as results
{% for column in columns %}
inner join everyone as of_{{ column }} on of_{{ column }}.profile = results.{{ column }}
{% endfor %}
