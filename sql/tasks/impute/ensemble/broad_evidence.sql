-- For a target of many values, which has one chain: a row per granule and value among its most
-- probable, with ln(p / inherited). That grows down the chain, and stays as it is where a granule
-- lacks the value, so the highest counts. Code 0 stands for p = 1, and gives the scale.
with placed as (
    select
        smoothed.*,
        row_number() over (partition by smoothed.link, granule order by probability desc, code) as place
    from {{ smoothed }} as smoothed
    inner join {{ links }} as links on links.link = smoothed.link
    where is_broad
),

listed as (
    select link, granule, code, probability / inherited as ratio from placed where place <= {{ most_values }}
    union all
    select link, granule, 0, 1 / inherited from placed where place = 1
)

select
    {{ div('link', most_links) }} as target,
    granule * {{ most_links }} + link % {{ most_links }} as probe,
    code,
    cast(round({{ scale }} * ln(ratio)) as int) as evidence
from listed
