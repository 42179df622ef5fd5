select * from {{ rowset }} as chosen where attribute in ({{ (attributes or [-1]) | join(', ') }})
