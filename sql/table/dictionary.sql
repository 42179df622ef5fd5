-- The code of each distinct cell in the columns that are not cut.
select readings.attribute, spelling, coalesce(missing_code, code) as code
from {{ readings }} as readings
left join {{ values }} as known
    on known.attribute = readings.attribute
    and known.word = readings.word
    and known.number is not distinct from readings.number
where readings.attribute in ({{ (uncut or [-1]) | join(', ') }}) and spelling is not null
