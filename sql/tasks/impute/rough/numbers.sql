-- The numbers that the rows of each profile hold in a discretised column.
select profile, attribute, number, count(*) as weight
from {{ observed }} as observed
inner join {{ members }} as members on members.row_id = observed.row_id
group by profile, attribute, number
