-- One fold's rows.
select * from {{ coded }} as coded where row_id in (select row_id from {{ with_folds }} where fold = {{ fold }})
