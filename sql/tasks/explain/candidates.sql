-- The likeliest values of each of x's missing cells. Each has its number of donors, and its cue:
-- the known cell of x that goes with it most strongly.
with donors as (
    select attribute, code, count(*) as donors
    from {{ cells }} as cells
    where code > 0 {{ 'and decision = %d' % decision if decision > 0 }}
    group by attribute, code
),

given as (
    select a, b, v, together, sum(together) over (partition by a, b) as known
    from {{ cooccurrences }} as counts
    inner join {{ own_cells }} as own on own.attribute = a and own.code = u
),

-- A cue is as strong as its count is above what chance would give, in standard deviations.
-- The margin of 1e-9 keeps rounding from making a cue of a count that equals chance.
cues as (
    select
        given.*,
        row_number() over (partition by b, v order by (together - known * frequency) / sqrt(known) desc, a) as place
    from given
    inner join {{ frequencies }} as f on f.attribute = b and f.code = v
    where together > known * frequency + 1e-9
),

ranked as (
    select
        p.attribute,
        label,
        probability,
        frequency,
        coalesce(donors, 0) as donors,
        a,
        together,
        cast(known as bigint) as known,
        count(*) over (partition by p.attribute) as candidates,
        row_number() over (partition by p.attribute order by round(probability, 12) desc, p.code) as place
    from {{ probabilities }} as p
    inner join {{ frequencies }} as f on f.attribute = p.attribute and f.code = p.code
    inner join {{ values }} as labels on labels.attribute = p.attribute and labels.code = p.code
    left join donors on donors.attribute = p.attribute and donors.code = p.code
    left join cues on b = p.attribute and v = p.code and cues.place = 1
)

select attribute, candidates, label, probability, frequency, donors, a, together, known
from ranked
where place <= {{ most }}
order by attribute, place
