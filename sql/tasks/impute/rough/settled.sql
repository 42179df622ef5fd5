-- Candidates with their profile's decision and rows, and their donors' median.
select
    cells.profile,
    decision,
    cells.attribute,
    cells.code,
    {{ 'number' if medians else 'cast(null as double)' }} as number,
    profiles.weight,
    degree,
    is_best,
    basis,
    {{ round }} as round
from {{ profiles }} as profiles
inner join {{ cells }} as cells on cells.profile = profiles.profile
{% if medians %}
left join {{ medians }} as medians
    on owner = cells.profile and medians.attribute = cells.attribute and medians.code = cells.code
{% endif %}
