-- The alive profiles: those whose prefix some block tolerates. Each has the patterns that are
-- still to be tested.
select profile, path{% for group, _, _ in steps %}, g{{ group }}{% endfor %}

from {{ xs }} as xs
where path >> {{ shift }} in (select prefix from {{ reached }})
