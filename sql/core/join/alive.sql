-- Some profiles, each with the patterns that are still to be tested. With `reached`, only the alive
-- ones: those whose prefix some block tolerates.
{% from 'macros/packed.sql' import pattern %}
select profile, path{% for number, _, _ in steps %}, cast({{ pattern(groups[number]) }} as smallint) as g{{ number }}{% endfor %}

from {{ xs }} as xs
{% if reached %}
where path >> {{ shift }} in (select prefix from {{ reached }})
{% endif %}
