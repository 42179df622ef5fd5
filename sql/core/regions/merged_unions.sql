-- The union of the classes from every chunk, in the form of eq22_23_approximations.sql.
select profiles.profile, decision, weight, concept, in_lower
from (
    select profile, concept, bool_or(in_lower) as in_lower
    from (select * from {{ unions }} union all select * from {{ own }} as own) as members
    group by profile, concept
) as unions
inner join {{ profiles }} as profiles on profiles.profile = unions.profile
where decision > 0
