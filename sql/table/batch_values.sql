-- A saved table's values under a batch's column numbers, and the batch's values that it lacks.
with saved as (
    select positions.attribute, code, label, number, word
    from {{ values }} as known
    inner join {{ positions }} as positions on positions.saved = known.attribute
)

select * from saved

union all

select batch.attribute, unseen as code, label, number, word
from {{ distinct_values }} as batch
inner join {{ positions }} as positions on positions.attribute = batch.attribute
where batch.attribute in ({{ (uncut or [-1]) | join(', ') }}) and not exists (
    select 1 from saved
    where saved.attribute = batch.attribute
        and saved.word = batch.word
        and saved.number is not distinct from batch.number
)
