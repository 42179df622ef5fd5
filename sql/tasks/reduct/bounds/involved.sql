-- The profiles of the wanted pairs.
select x as profile from {{ wanted }} as wanted
union
select y from {{ wanted }} as wanted
