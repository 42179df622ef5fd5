-- One row per value of some columns that are not cut, with its number.
select attribute, code, number from {{ values }} as known where attribute in ({{ attributes | join(', ') }})
