{{ joins_as_written() }}
-- The profiles that occur in some pair.
select profiles.*
from {{ profiles }} as profiles
inner join (select x as profile from {{ pairs }} as pairs union select y from {{ pairs }} as pairs) as involved
    on involved.profile = profiles.profile
