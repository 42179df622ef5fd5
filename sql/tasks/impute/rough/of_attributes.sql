select * from {{ relation }} as chosen where attribute in ({{ (attributes or [-1]) | join(', ') }})
