-- A floor under each factor of MDVT's P(x,x), which needs no line for each value.
-- The factor is the squared length of the vector p(x,b,v). No projection of a vector is longer than
-- the vector, and the one on k(b,v)^2 is nearly as long.
with missing as (
    select row_id, attribute from {{ cells }} as cells where code = 0
),

terms as (
    select missing.row_id, along, total, b
    from missing
    inner join {{ cells }} as known on known.row_id = missing.row_id
    inner join {{ projections }} as projections on a = known.attribute and u = known.code and b = missing.attribute

    union all

    select row_id, along, total, b
    from missing
    inner join {{ projections }} as projections on a = -1 and b = missing.attribute
)

select row_id, power(sum(along) / sum(total), 2) as factor from terms group by row_id, b
