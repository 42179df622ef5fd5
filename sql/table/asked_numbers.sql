-- The numbers whose values one shard asks for.
select attribute, number, {{ asker }} as asker from {{ numbers }} as numbers
