-- One row per pattern and known cell that it stands for, with the pattern's number of rows.
select pattern, attribute, code, weight
from (
    select pattern, attribute, cast((pattern - first_pattern) // stride % radix as int) as code, weight
    from {{ pattern_counts }} as pattern_counts
    inner join {{ places }} as places on pattern between first_pattern and last_pattern
) as digits
where code > 0
