{{ joins_as_written() }}
-- Sends each profile down the tree of splits, to every part that must hold it.
--
-- `elsewhere` gets a bit at each split where the profile takes an earlier branch too. Two profiles
-- that share such a bit both took it, so an earlier part has their pair. Each tolerant pair has just
-- one part in which they share none.
{% set words = range(words | length) %}
{% set values %}{% for word in words %}v{{ word }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
with level_0 as (
    select
        *, 0 as node, cast(0 as bigint) as elsewhere
        {{ ', cast(hash(%s) >> 2 as bigint) + 1 as hashed' % values if hash }}
    from {{ rowset }} as profiles
)
{% for level in range(depth) %}

, level_{{ level + 1 }} as (
    select coded.* exclude (code, digits) replace (child as node, coded.elsewhere | branches.elsewhere as elsewhere)
    from (
        select
            above.*,
            (case word {% for word in words %}when {{ word }} then v{{ word }} {% endfor %}{{ 'when %d then hashed ' % hash if hash }}end >> shift) & mask as code,
            digits
        from level_{{ level }} as above
        inner join {{ splits }} as splits on splits.node = above.node
    ) as coded
    inner join {{ branches }} as branches
        on branches.node * {{ stride }} + digit = coded.node * {{ stride }} + cast((1 + code % digits) * cast(code != 0 as int) as int)
)
{% endfor %}

select profile as first_row, {{ columns | join(', ') }}, {{ origin }} as origin, elsewhere, shard
from level_{{ depth }} as routed
inner join {{ leaves }} as leaves on leaves.node = routed.node
