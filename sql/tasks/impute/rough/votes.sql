-- For each missing cell and value: the rows that offer it in the upper round and in the lower.
-- After a round, only the difference is added: the offers as they are, less the offers as they were.
select
    x as profile,
    attribute,
    code,
    cast(sum(weight) as bigint) as upper_rows,
    cast(sum(weight * cast(is_lower as int)) as bigint) as lower_rows
from (
    select x, attribute, code, weight, is_lower from {{ offers }} as offers
{% if withdrawn %}
    union all
    select x, attribute, code, -weight, is_lower from {{ withdrawn }} as withdrawn
{% endif %}
) as offers
group by x, attribute, code
