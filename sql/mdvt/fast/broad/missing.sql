-- The number of profiles that miss an attribute, and of pairs in which both do.
with missing as (
    select profile from {{ profiles }} as profiles where (m{{ field.word }} & {{ field.mask }}) = 0
)

select (select count(*) from missing), count(*)
from {{ pairs }} as pairs
where x in (from missing) and y in (from missing)
