-- One row per granule and value seen in it: what the granule adds to the value's score.
-- That is ln(p / p_parent), shifted so that a value which the granule lacks gets 0 and needs no row.
-- The softmax cancels the shift. `probe` packs the granule and its link in one join key.
select
    {{ div('smoothed.link', most_links) }} as target,
    granule * {{ most_links }} + smoothed.link % {{ most_links }} as probe,
    code,
    cast(case
        when depth = 0 then 0
        else round({{ scale }} * link_weight * ln(1 + weight / (smoothing * parent_probability)))
    end as int) as evidence
from {{ smoothed }} as smoothed
inner join {{ links }} as links on links.link = smoothed.link
where not is_broad
