select * from {{ profiles }} as profiles where profile in (select profile from {{ chosen }})
