-- The cues of each profile that misses one attribute, and the sum that scales its weights to 1.
{% from 'macros/packed.sql' import code %}
{% set cues = ['cast(0 as bigint)'] %}
{% for other in fields if other != field %}{{ cues.append('%s * %d + %d' % (code(other), stride, other.attribute + 1)) or '' }}{% endfor %}
with cues as (
    select profile, {{ unnest(array(cues)) }} as cue
    from {{ profiles }} as profiles
    where (m{{ field.word }} & {{ field.mask }}) = 0
)

select profile, cues.cue, cast(sum(total) over (partition by profile) as double) as total
from cues
inner join (select cue, sum({{ huge('weight') }}) as total from {{ weights }} group by cue) as totals
    on totals.cue = cues.cue
