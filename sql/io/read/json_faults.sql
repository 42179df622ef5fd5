-- The first JSON record, if any, that cannot be a row.
with records as (
    select row_number() over () as number, json_type(object) as type, json_keys(object) as keys
    from {{ objects }}
)

select
    number,
    case
        when type = 'OBJECT' then 'it has one key twice. Rename one of them'
        else 'it is not an object. Write each row as {"column": value, ...}'
    end as problem
from records
where type != 'OBJECT' or len(keys) != list_unique(keys)
order by number
limit 1
