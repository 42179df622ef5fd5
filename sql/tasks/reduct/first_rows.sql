-- Rows under the name that a boundary gives them. The rows that are first in no profile match none.
select row_id as first_row from {{ members }} as members
