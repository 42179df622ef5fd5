-- The most frequent combinations in a tally.
select * from {{ counted }} as counted order by weight desc, {{ key | join(', ') }} limit {{ most }}
