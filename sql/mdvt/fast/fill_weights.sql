-- Eq. 15 for `impute --method mdvt`, which fills every missing cell of a table but needs only the
-- likeliest value. The weight k(b,v) * (k(b,v) + the sum of C(a,a(x),b,v)) is split among a row's
-- patterns, and stays an integer so that ties are exact. Pattern -1 is one that every row has.
-- With a `tier`, only the values of those standings are given. Place 0 holds the total over all.
{% set is_in_tier = 'standing between %d and %d' % (tier.start, tier.stop - 1) if tier else 'true' %}
with by_cell as (
    select a, u, place, k * together as weight, {{ is_in_tier }} as is_wanted
    from {{ cooccurrences }} as counts
    inner join {{ choices }} as choices on choices.code = v
    where b = {{ attribute }}

    union all

    select -1, 0, place, k * k, {{ is_in_tier }} from {{ choices }} as choices
),

wanted as (
    select a, u, place, weight from by_cell where is_wanted
{% if not among %}
    union all
    select a, u, 0, cast(sum(weight) as bigint) from by_cell group by a, u
{% endif %}
),

digits as (
    select pattern, attribute, code from {{ digits }} as digits
{% if among %}
    -- Only the patterns of a few rows, whose totals are known already.
    where pattern in (select pattern from {{ among }} as among)
{% endif %}
    union all
    select -1, -1, 0
)

select pattern, place, cast(sum(weight) as bigint) as weight
from digits
inner join wanted on a = attribute and u = code
group by pattern, place
