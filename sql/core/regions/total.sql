-- The number of rows of some profiles.
select coalesce(sum(weight), 0) from {{ profiles }} as profiles
