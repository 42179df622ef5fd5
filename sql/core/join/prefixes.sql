-- One level of the tree of patterns: a row for each distinct start of a path. It is made from the
-- level `below`, or else from the profiles.
select
    prefix,
    cast(prefix & {{ 2 ** bits - 1 }} as smallint) as pattern,
    min(first_profile) as first_profile,
    max(last_profile) as last_profile
from (
{% if below is defined %}
    select prefix >> {{ bits }} as prefix, first_profile, last_profile from {{ below }}
{% else %}
    select path >> {{ shift }} as prefix, profile as first_profile, profile as last_profile from {{ profiles }}
{% endif %}
) as nodes
group by prefix
