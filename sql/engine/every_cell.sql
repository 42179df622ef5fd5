-- Reads every cell, so that damage anywhere in the files behind a rowset shows.
select max(hash(columns(*))) from {{ rowset }}
