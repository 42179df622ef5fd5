-- The lines of about one number in `every`.
select attribute, number from {{ lines }} as lines where number is not null and hash(number) % {{ every }} = 0
