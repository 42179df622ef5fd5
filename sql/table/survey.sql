-- One row per column: how many of its known cells read as each kind of thing.
with cells as (
    select *, case when missing_code is null and not not_available then weight else 0 end as known
    from {{ spellings }}
)

select
    attribute,
    sum(known) as known,
    sum(case when number is not null then known else 0 end) as numbers,
    sum(case when moment is not null then known else 0 end) as times,
    -- Cells that start as a number or a date does, and those among them that may be dates.
    sum(case
        when number is not null or moment is not null then known
        when {{ matches('text', '([-−+($€£¥., \u00a0]{0,3}|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}[.]? )[0-9０-９].*') }} then known
        else 0
    end) as numerals,
    count_if(number is null and {{ matches('text', '[^-/. ]+[-/. ]+[^-/. ]+[-/., ]+[0-9].*|[0-9]+:.*') }}) > 0 as has_dates,
    min(text) filter (where missing_code is null and not_available) as not_available,
    min(missing_code) as lowest_missing_code
from cells
group by attribute
