-- The candidates that donors gave, for each row of their profiles.
select row_id, attribute, code, number, degree, is_best{{ " and basis != 'rough'" if leave_rough }} as chosen, basis
from {{ members }} as members
inner join {{ cells }} as cells on cells.profile = members.profile
order by row_id
