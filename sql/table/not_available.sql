-- The tokens such as NA that each column has, and that no option has made missing.
select distinct attribute, text
from {{ spellings }} as spellings
where not_available and missing_code is null
