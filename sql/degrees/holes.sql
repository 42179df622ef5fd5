{{ joins_as_written() }}
{{ filters_as_written() }}
-- The missing cells of some profiles in a batch of attributes. An attribute's cells are numbered
-- on from its codes, so that one number can stand for a known value or for a missing cell.
select
    profile,
    place,
    {{ 'cast(size + row_number() over (partition by place order by profile) as int)' if numbered else 0 }} as cell
from {{ profiles }} as profiles
cross join {{ bases }} as bases
where (case word {% for word in words %}when {{ word }} then m{{ word }} {% endfor %}end & mask) = 0
