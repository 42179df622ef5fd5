-- The profiles that have more than one row. Of the parts that hold one, only the first gives it.
select * from {{ profiles }} as profiles where weight > 1{{ ' and elsewhere = 0' if is_part }}
