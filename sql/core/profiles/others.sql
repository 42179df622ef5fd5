-- The profiles that another table lacks.
select * from {{ profiles }} as profiles where profile not in (select profile from {{ present }})
