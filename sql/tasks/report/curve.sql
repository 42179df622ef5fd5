-- The first and last step of the quality curve in each of `points` equal ranges of the logarithm,
-- with the share of the rows that are alone. The -1e-9 avoids a division by 0 where the only
-- threshold is 1.
with binned as (
    select *, floor(log_threshold / least(min(log_threshold) over (), -1e-9) * {{ points }}) as bin
    from {{ curve }} as curve
)

select min(log_threshold), min(quality), min(alone) / {{ labelled }} from binned group by bin
union
select max(log_threshold), max(quality), max(alone) / {{ labelled }} from binned group by bin
order by 1, 2, 3
