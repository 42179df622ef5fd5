-- One row per granule and value seen in it: what the granule adds to the value's score. That is
-- ln(p / p_parent), less the same for a value that the granule does not list, so those need no row.
with granules as (
    select smoothed.*, link_weight, smoothing, depth, is_broad
    from {{ smoothed }} as smoothed
    inner join {{ links }} as links on links.link = smoothed.link
),

-- A granule with very many values lists the most frequent, and pools the rest.
placed as (
    select
        *,
        row_number() over (partition by link, granule order by weight desc, code) > {{ most_values }} as is_pooled
    from granules
    where is_broad
),

pools as (
    select
        *,
        sum(case when is_pooled then weight else 0 end) over (partition by link, granule) as pool_weight,
        1 - sum(case when is_pooled then 0 else cast(floor(parent_probability * 1e15) as bigint) end)
            over (partition by link, granule) / 1e15 as pool_probability
    from placed
),

ratios as (
    select link, granule, code, depth, link_weight, 1 + weight / (smoothing * parent_probability) as ratio
    from granules
    where not is_broad

    union all

    select
        link,
        granule,
        code,
        depth,
        link_weight,
        (1 + weight / (smoothing * parent_probability))
        / (1 + pool_weight / (smoothing * greatest(pool_probability, 1e-15))) as ratio
    from pools
    where not is_pooled
)

select
    {{ div('link', most_links) }} as target,
    granule * {{ most_links }} + link % {{ most_links }} as probe,
    code,
    cast(case when depth = 0 then 0 else round({{ scale }} * link_weight * ln(ratio)) end as int) as evidence
from ratios
