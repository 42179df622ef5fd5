-- For each degree: the rows whose strongest conflict has it, and those whose nearest labelled row does.
-- A second line, `slack` lower, asks for the sums of all that reach it. `number` puts the highest first.
with nearest as (
    select max(x.weight) as weight, max(highest) as log_degree
    from {{ tally }} as tally
    inner join {{ profiles }} as x on profile = class_id
    where tally.decision > 0 and x.decision > 0 and highest is not null
    group by profile
),

steps as (
    select log_degree, cast(sum(in_conflict) as bigint) as in_conflict, cast(sum(accompanied) as bigint) as accompanied
    from (
        select log_degree, weight as in_conflict, 0 as accompanied from {{ conflicts }}
        union all select log_degree, 0, weight from nearest
        union all select 0, 0, 0
    ) as degrees
    group by log_degree
)

select 0 as attribute, 0 - log_degree as number, null as log_degree, in_conflict, accompanied from steps
union all
select 0, 0 - (log_degree - {{ slack | literal }}), log_degree, 0, 0 from steps
