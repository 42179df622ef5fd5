-- One row per value of each target: its score before any evidence is added, and its place by
-- frequency, which breaks ties.
select
    {{ div('smoothed.link', most_links) }} as target,
    code,
    cast(round({{ scale }} * link_weight * ln(probability)) as bigint) as prior,
    row_number() over (partition by smoothed.link order by weight desc, code) as place
from {{ smoothed }} as smoothed
inner join {{ links }} as links on links.link = smoothed.link
where depth = 0
