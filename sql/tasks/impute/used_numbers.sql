-- The numbers that some candidate holds.
select distinct attribute, number from {{ candidates }} as candidates where number is not null
