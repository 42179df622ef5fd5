-- About one profile in `every`, chosen by a hash of its key, so that twins are chosen together.
select {% for word in range(words | length) %}v{{ word }}, {% endfor %}key_hash
from (select *, hash({{ key | join(', ') }}) as key_hash from {{ profiles }} as profiles) as hashed
where key_hash % {{ every }} = 0
