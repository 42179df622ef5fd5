select * from {{ profiles }} as profiles where profile in ({{ numbers | join(', ') }})
