-- From the sample's pairs to the table's: the number of pairs of profiles, and of rows.
{% from 'macros/packed.sql' import with_profiles %}
select
    coalesce(sum({{ huge('case when pairs.x = pairs.y then 0 else x.stands_for end') }} * y.stands_for), 0),
    coalesce(sum(
        {{ huge('x.stands_for * x.weight') }}
        * case when pairs.x = pairs.y then x.weight - 1 else 2 * y.stands_for * y.weight end
    ), 0) / 2
from {{ with_profiles(pairs, sample) }}
