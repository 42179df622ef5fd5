-- One row per way of matching: its held-out rows, and how many the rules and the commonest decision get right.
select matched, count(*) as weight, count_if(decision = concept) as by_rules, count_if(decision = {{ commonest }}) as by_commonest
from {{ verdicts }} as verdicts
inner join {{ dealt }} as dealt on dealt.row_id = verdicts.row_id
group by matched
