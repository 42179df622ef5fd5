-- A grid without its empty rows, or its row of totals and all below that, or both.
select {{ cells | join(', ') }}
from {{ rows }}
where {{ 'not is_empty' if drops_empty else 'true' }}{{ ' and number < %d' % total_row if total_row }}
