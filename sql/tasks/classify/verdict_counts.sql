-- One row per prediction and way of matching.
select concept, matched, count(*) as weight from {{ verdicts }} group by concept, matched
