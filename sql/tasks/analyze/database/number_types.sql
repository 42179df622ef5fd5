-- One row per column of whole numbers: the type that holds them. Past 2^53 a double drops digits.
select attribute, case when max(abs(number)) < 9007199254740992 then 'bigint' else 'string' end as type
from {{ distinct_values }}
group by attribute
having bool_and(number = round(number))
