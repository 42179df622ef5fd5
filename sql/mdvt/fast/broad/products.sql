{{ joins_as_written() }}
-- For each two cues, the sum over v of their weights' product. With these, the chance that two
-- missing cells agree takes no pass over the attribute's values.
select s.cue as low_cue, t.cue as high_cue, sum(cast(s.weight as hugeint) * cast(t.weight as hugeint)) as product
from {{ weights }} as s
inner join {{ weights }} as t on t.v = s.v and s.cue <= t.cue
group by s.cue, t.cue
