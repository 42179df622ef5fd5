-- The profiles that a table names.
select * from {{ profiles }} as profiles where profile in (select profile from {{ chosen }})
