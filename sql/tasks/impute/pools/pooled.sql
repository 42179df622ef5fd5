-- How often each value of some columns is known in each decision class, and in all rows: owner 0.
with counted as (
    select decision, attribute, code, number, sum(weight) as weight
    from {{ observed }} as observed
    group by decision, attribute, code, number
{% if fills %}

    union all

    select decision, attribute, code, number, weight
    from {{ fills }} as fills
    where attribute in ({{ attributes | join(', ') }})
{% endif %}
)

select decision as owner, attribute, code, number, weight from counted where decision > 0
union all
select 0, attribute, code, number, weight from counted
