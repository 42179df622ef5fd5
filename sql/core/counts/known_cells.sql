-- The known cells, as Eq. 13 counts them.
select attribute, code, 1 as weight from {{ cells }} as cells where code > 0
