-- The lines about some attributes. None has the number -1.
select * from {{ rowset }} as chosen where attribute in ({{ (attributes or [-1]) | join(', ') }})
