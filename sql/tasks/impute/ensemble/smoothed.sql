-- One row per link of one depth, granule and value seen in it. The granule's counts are smoothed
-- toward its parent's distribution: p = (count + smoothing * p_parent) / (rows + smoothing).
-- `inherited` is the part of the distribution that still comes from the root.
with level as (
    select counts.*, parent, granule >> last_bits as parent_granule, smoothing
    from {{ counts }} as counts
    inner join {{ links }} as links on links.link = counts.link
    where depth = {{ depth }}
),

sizes as (
    select link, granule, cast(sum(weight) as bigint) as size from level group by link, granule
)

select
    level.link,
    level.granule,
    level.code,
    level.weight,
    parents.probability as parent_probability,
    (level.weight + smoothing * parents.probability) / (size + smoothing) as probability,
    parents.inherited * smoothing / (size + smoothing) as inherited
from level
inner join sizes on sizes.link = level.link and sizes.granule = level.granule
inner join {{ smoothed }} as parents
    on parents.link = level.parent and parents.granule = parent_granule and parents.code = level.code
