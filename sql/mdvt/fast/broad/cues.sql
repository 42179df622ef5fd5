-- The cues (see weights.sql) of each profile that misses one attribute, and the sum of all their
-- weights, which is the denominator of Eq. 15.
{% from 'macros/cells.sql' import profile_cells %}
with missing as (
    select * from {{ profiles }} as profiles where (m{{ field.word }} & {{ field.mask }}) = 0
),

cues as (
    select profile, cast(code as bigint) * {{ stride }} + attribute as cue
    from {{ profile_cells('missing', ['profile'], fields) }} as cells
)

select profile, cues.cue, cast(sum(total) over (partition by profile) as double) as total
from cues
inner join (select cue, sum(cast(weight as hugeint)) as total from {{ weights }} group by cue) as totals
    on totals.cue = cues.cue
