-- A cell, if there is one, that another type cannot hold exactly.
select cast({{ cell }} as string)
from {{ rows }}
where {{ cell }} is not null
    and try_cast(try_cast({{ cell }} as {{ common_type }}) as {{ own_type }})
        is distinct from {{ cell }}
limit 1
