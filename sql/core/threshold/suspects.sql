-- The profiles not yet tried whose bounds leave them the best chance of setting a term of Eq. 20.
select granule as profile
from {{ bounds }} as bounds
where granule not in (select profile from {{ tried }})
    and {{ 'highest < ' if term == 'first' else 'lowest > ' }}{{ best | literal }}
order by {{ 'highest' if term == 'first' else 'lowest desc' }}, granule
limit {{ count }}
