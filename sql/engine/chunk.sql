-- The rows whose numbers are in a range.
select * from {{ rowset }} as whole
where row_id between {{ rows.start }} and {{ rows.stop - 1 }}
{{ 'order by row_id' if in_order is defined and in_order }}
