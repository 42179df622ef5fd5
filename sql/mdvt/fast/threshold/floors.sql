-- For each attribute b, a floor under ln of the sum of p(x,b,v)^2, whatever x holds.
--
-- With q = k^2, that sum is at least r^2 / (the sum of q^2), where r is the mean of q under p
-- (Cauchy and Schwarz). The weights of p are q itself, plus k * C for each known cell of x. So r is
-- at least t if the weights' sum of q - t stays above 0 when x has the worst value of every attribute.
-- A few shares of the r that a row with no known cell has are tried for t.
{% set steps = 16 %}
with weights as (
    select attribute, code, cast(k as double) as k, power(k, 2) as q from {{ frequencies }}
),

bases as (
    select attribute as b, count(*) as size, sum(q) as total, sum(q * q) as moment from weights group by attribute
),

cues as (
    select b, a, sum(k * together) as total, sum(k * together * q) as moment
    from {{ cooccurrences }} as counts
    inner join weights on attribute = b and code = v
    group by b, a, u
),

worst as (
    select b, share, least(min(cues.moment - share * bases.moment / bases.total * cues.total), 0) as loss
    from cues
    inner join bases using (b)
    cross join (select cast(id as double) / {{ steps }} as share from range({{ steps }}) as steps(id)) as shares
    group by b, a, share
),

held as (
    select b, share
    from worst
    inner join bases using (b)
    group by b, share
    having max(moment) * (1 - share) + sum(loss) > 0
)

-- The sum is also at least 1 / |V_b|. Rounding down leaves room for the error in these sums.
select b, floor(1000 * ln(greatest(1 / size, power(max(share), 2) * moment / power(total, 2))) - 0.5) / 1000
from bases
left join held using (b)
group by b, size, moment, total
