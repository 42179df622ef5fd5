-- How often each value of a column is known in each decision class, and in the whole column: owner 0.
with counted as (
    select decision, code, number, sum(weight) as weight
    from {{ observed }} as observed
    group by decision, code, number
{% if fills %}

    union all

    select decision, code, number, weight from {{ fills }} as fills where attribute = {{ attribute }}
{% endif %}
)

select decision as owner, {{ attribute }} as attribute, code, number, weight from counted where decision > 0
union all
select 0, {{ attribute }}, code, number, weight from counted
