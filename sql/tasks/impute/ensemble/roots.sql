-- One row per value of each target: its share of the known cells, with half a row added to each.
select
    counts.link,
    granule,
    code,
    weight,
    cast(null as double) as parent_probability,
    cast(2 * weight + 1 as double) / sum(2 * weight + 1) over (partition by counts.link) as probability,
    1e0 as inherited
from {{ counts }} as counts
inner join {{ links }} as links on links.link = counts.link
where depth = 0
