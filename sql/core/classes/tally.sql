{{ joins_as_written() }}
-- Eq. 19 and 21 for all profiles at once, as counts, so that no class has to be stored.
-- For each profile x and each decision: `weight` other rows with it are in R(x).
--
-- A graded relation adds three columns, taken over all of x's pairs whether or not they reach the
-- threshold: the `highest` and `lowest` log_degree, and the `strongest` partner.
with partners as (
    select
        pairs.*,
        other.decision{{ ' * cast(other.decision = own.decision as int) as decision' if own_only }},
        other.first_row,
        other.weight - cast(x = y as int) as others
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
    -- One number that orders partners by degree, to nine digits, and then by earliest row. Equal
    -- degrees can differ in their last bits, and must still round alike. The odd offset of 0.37
    -- keeps round numbers, such as the logarithm 0, away from where the rounding changes.
    max(cast(cast(floor(log_degree * 1e9 + 0.37e0) as bigint) as hugeint) * {{ row_span }} - first_row) as strongest
{% else %}
    cast(sum(others) as bigint) as weight
{% endif %}
{% if fuzzy %}
    -- The sum of ln(1 - degree), in integers, which add up to the same in any order.
    -- A log_degree within 1e-12 of 0 is the degree 1.
    , sum(cast(cast(floor({{ scale }} * case when log_degree < -1e-12 then ln(1 - exp(log_degree)) else {{ log_of_zero }} end + 0.5e0) as bigint) as hugeint) * others) as log_apart
{% endif %}
from partners
group by x, decision
