-- The profiles whose degree with themselves must be worked out. First, the likeliest to set each
-- term of Eq. 20. Once those are `found`, all others that could still come within `slack` of a term.
-- The second term can only rise, so it is of no interest once it is above the first.
{% set margin = (3 * slack) | literal %}
select * from {{ profiles }} as profiles
where profile in (
{% if found %}
    select class_id
    from {{ bounds }} as bounds
    cross join (select min(highest) as first_term, max(lowest) as second_term from {{ found }}) as terms
    where class_id not in (select class_id from {{ found }})
        and (
            least_highest <= first_term + {{ margin }}
            or (most_lowest >= second_term - {{ margin }} and second_term <= first_term + {{ margin }})
        )
{% else %}
    (select class_id from {{ bounds }} order by least_highest, class_id limit {{ count }})
    union all
    (select class_id from {{ bounds }} order by most_lowest desc, class_id limit {{ count }})
{% endif %}
)
