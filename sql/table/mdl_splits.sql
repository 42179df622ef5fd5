-- Fayyad and Irani's split of each open interval: the cut that leaves the least class entropy, if
-- its gain exceeds (log2(n - 1) + log2(3^k - 2) - k H + k_left H_left + k_right H_right) / n.
-- n H is n log2 n less the sum of the same over the classes. That sum is kept in integer
-- millionths of a bit, so that the order of addition cannot change a cut.
{% macro bits(n) %}cast(round(1e6 * ({{ n }}) * log2(greatest({{ n }}, 1))) as bigint){% endmacro %}
with running as (
    select
        counts.attribute,
        part,
        least_number,
        number,
        weight,
        sum(weight) over (partition by part, decision order by number) as so_far,
        sum(weight) over (partition by part, decision) as in_class
    from {{ counts }} as counts
    inner join {{ parts }} as parts
        on parts.attribute = counts.attribute and number between lowest and highest
),

-- What changes when a value moves from the right of the cut to its left.
steps as (
    select
        attribute,
        part,
        number,
        min(least_number) as least_number,
        sum(weight) as weight,
        sum({{ bits('so_far') }} - {{ bits('so_far - weight') }}) as left_gains,
        sum({{ bits('in_class - so_far + weight') }} - {{ bits('in_class - so_far') }}) as right_loses,
        count_if(so_far = weight) as classes_begun,
        count_if(so_far = in_class) as classes_ended
    from running
    group by attribute, part, number
),

sides as (
    select
        attribute,
        part,
        number,
        lead(least_number) over up_to as next_number,
        sum(weight) over whole as n,
        sum(weight) over up_to as n_left,
        sum(classes_begun) over whole as k,
        sum(classes_begun) over up_to as k_left,
        sum(classes_begun) over whole - sum(classes_ended) over up_to as k_right,
        sum(left_gains) over whole as by_class,
        sum(left_gains) over up_to as by_class_left,
        sum(left_gains) over whole - sum(right_loses) over up_to as by_class_right
    from steps
    window whole as (partition by part), up_to as (partition by part order by number)
),

costs as (
    select
        *,
        {{ bits('n') }} - by_class as cost,
        {{ bits('n_left') }} - by_class_left as cost_left,
        {{ bits('n - n_left') }} - by_class_right as cost_right
    from sides
    where next_number is not null
),

ranked as (
    select *, row_number() over (partition by part order by cost_left + cost_right, number) as place
    from costs
)

select part, number, next_number
from ranked
where place = 1 and k > 1 and (cost - cost_left - cost_right) / 1e6 > (
    log2(n - 1)
    -- log2(3^k - 2), in a form that cannot overflow.
    + k * log2(3) + log2(1 - 2 * power(3, -k))
    - (k * (cost / n) - k_left * (cost_left / n_left) - k_right * (cost_right / (n - n_left))) / 1e6
)
order by part
