-- The union of the classes from every chunk, in the form of singleton.sql.
select profiles.profile, decision, weight, concept, in_lower
from (select profile, concept, bool_or(in_lower) as in_lower from {{ spread }} group by profile, concept) as spread
inner join {{ profiles }} as profiles on profiles.profile = spread.profile
where decision > 0
