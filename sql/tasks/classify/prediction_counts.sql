-- One row per prediction and way of matching.
select concept, matched, count(*) as weight from {{ predictions }} group by concept, matched
