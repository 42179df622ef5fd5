-- One row if a column of text has a cell that is blank, or else one that is not.
select 1 from {{ scan }} where coalesce(trim({{ cell }}), '') {{ '=' if blank else '!=' }} '' limit 1
