-- One row per column: how many of its cells read as each kind of thing.
select
    attribute,
    coalesce(sum(weight) filter (where missing_code is null), 0) as known,
    coalesce(sum(weight) filter (where missing_code is null and number is not null), 0) as numbers,
    coalesce(sum(weight) filter (where missing_code is null and moment is not null), 0) as times,
    coalesce(sum(weight) filter (where missing_code is null and not_available), 0) as not_available,
    min(text) filter (where missing_code is null and not_available) as not_available_example,
    min(missing_code) as lowest_missing_code
from {{ spellings }}
group by attribute
