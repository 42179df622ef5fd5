-- From the sample's pairs to the table's: the number of pairs of profiles, and of rows.
{% from 'macros/packed.sql' import with_profiles %}
select
    coalesce(sum(cast(case when pairs.x = pairs.y then 0 else x.stands_for end as hugeint) * y.stands_for), 0),
    coalesce(sum(
        cast(x.stands_for * x.weight as hugeint)
        * case when pairs.x = pairs.y then x.weight - 1 else 2 * y.stands_for * y.weight end
    ), 0) / 2
from {{ with_profiles(pairs, sample) }}
