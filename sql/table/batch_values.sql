-- A saved table's values, under the column numbers of a batch. Where the batch stores truth
-- values in a type of its own, their labels become that type's.
select
    positions.attribute,
    code,
    case
        when true_text is null then label
        when label = true_label or number = 1 then true_text
        when label = false_label or number = 0 then false_text
        else label
    end as label,
    number,
    word
from {{ values }} as known
inner join {{ positions }} as positions on positions.saved = known.attribute
