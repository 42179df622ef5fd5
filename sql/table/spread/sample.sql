-- The lines of about one number in `every`.
select attribute, number from {{ pieces }} as pieces where hash(number) % {{ every }} = 0
