-- One level of the tree of patterns: a row for each distinct start of a path.
select
    path >> {{ shift }} as prefix,
    cast((path >> {{ shift }}) & {{ 2 ** bits - 1 }} as smallint) as pattern,
    min(profile) as first_profile,
    max(profile) as last_profile
from {{ profiles }} as profiles
group by path >> {{ shift }}
