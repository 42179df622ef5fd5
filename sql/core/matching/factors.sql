-- One row per tolerant pair and attribute, with the factor that a graded relation's file gives it.
-- Two known cells of a tolerant pair are equal, so their factor is 1.
{% import relation.file as definition %}
select
    pairs.x,
    pairs.y,
    y.attribute,
    case when x.code > 0 and y.code > 0 then 1e0 else {{ definition.factor() }} end as factor
from {{ pairs }} as pairs
inner join {{ cells }} as y on y.row_id = pairs.y
inner join {{ cells }} as x on x.row_id = pairs.x and x.attribute = y.attribute
inner join {{ domains }} as domains on domains.attribute = y.attribute
