{{ joins_as_written() }}
-- For each profile x and each decision: how many rows of other profiles with that decision are in R(x).
-- The degrees are taken over all tolerant pairs, whether or not they reach the threshold.
with partners as (
    select
        pairs.*,
        other.decision{{ ' * cast(other.decision = own.decision as int) as decision' if own_only }},
        other.first_row,
        other.weight as others
    from {{ pairs }} as pairs
    inner join {{ profiles }} as other on other.profile = y
{% if own_only %}
    inner join {{ profiles }} as own on own.profile = x
{% endif %}
)

select
    x as class_id,
    decision,
{% if graded %}
    cast(sum(others * cast(log_degree >= {{ cut | literal }} as int)) as bigint) as weight,
    max(log_degree) as highest,
    min(log_degree) as lowest,
    -- One number that orders partners by degree, to nine digits, and then by earliest row.
    max({{ huge('cast(floor(log_degree * 1e9 + 0.37e0) as bigint)') }} * {{ row_span }} - first_row) as strongest
{% else %}
    cast(sum(others) as bigint) as weight
{% endif %}
{% if fuzzy %}
    -- The sum of ln(1 - R), in integers, which add up to the same in any order.
    , sum({{ huge('cast(floor(%d * case when log_degree < -1e-12 then ln(1 - exp(log_degree)) else %d end + 0.5e0) as bigint)' % (scale, log_of_zero)) }} * others) as log_apart
{% endif %}
from partners
group by x, decision
