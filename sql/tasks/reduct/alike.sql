{{ joins_as_written() }}
-- The labelled profiles that equal one of another decision on a subset of the attributes.
-- `masks` gives the subset's bits in each word. Two rows that know all of the subset and agree on it
-- are related under every relation, so `known_only` finds a part of the boundary without any pairs.
with cut_down as (
    select
        first_row,
        decision
{% for mask in masks %}
        , v{{ loop.index0 }} & {{ mask }} as v{{ loop.index0 }}
{% endfor %}
    from {{ profiles }} as profiles
    where decision > 0
{% for mask in masks if known_only %}
        and (m{{ loop.index0 }} & {{ mask }}) = {{ mask }}
{% endfor %}
),

mixed as (
    select {{ key | join(', ') }}
    from cut_down
    group by {{ key | join(', ') }}
    having min(decision) < max(decision)
)

select first_row from cut_down inner join mixed using ({{ key | join(', ') }})
