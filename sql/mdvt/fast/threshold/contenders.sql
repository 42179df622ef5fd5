-- The profiles not yet tried whose bounds leave them the best chance of setting a term of Eq. 20.
select class_id as profile
from {{ bounds }} as bounds
where class_id not in (select profile from {{ tried }})
    and {{ 'highest < ' if term == 'first' else 'lowest > ' }}{{ best | literal }}
order by {{ 'highest' if term == 'first' else 'lowest desc' }}, class_id
limit {{ count }}
