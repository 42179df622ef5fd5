select {{ columns | join(', ') }} from {{ rowset }} as whole
