-- One row per column: how many of its known cells read as each kind of thing.
{% from 'macros/parse.sql' import missing_code %}
with cells as (
    select *, case when missing_code is null and not not_available then weight else 0 end as known
    from {{ spellings }}
)

select
    attribute,
    count_if(not_available and missing_code is null) > 0 as has_not_available,
    sum(known) as known,
    sum(case when number is not null then known else 0 end) as numbers,
    sum(case when moment is not null then known else 0 end) as times,
    -- Cells that start as a number or a date does, and those among them that may be dates.
    sum(case
        when number is not null or moment is not null then known
        when {{ matches('text', '([-−+($€£¥., \u00a0]{0,3}|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}[.]? )[0-9０-９].*') }} then known
        else 0
    end) as numerals,
    -- Cells that may be country codes.
    sum(case when length(text) != 2 then 0 when {{ matches('text', '[A-Z]{2}') }} then known else 0 end) as capital_pairs,
    -- Whether a cell is long, or has an exponent or a fraction of a second.
    count_if(length(text) > 15 or text like '%:%.%' or {{ matches('text', '.*[0-9.][eE].*') }}) > 0 as may_exceed_a_double,
    count_if(number is null and {{ matches('text', '[^-/. ]+[-/. ]+[^-/. ]+[-/., ]+[0-9].*|[0-9]+:.*') }}) > 0 as has_dates,
    -- Whether it has an empty cell, or a token that is missing in every column.
    count(case when missing_code is not null then {{ missing_code('text', 'number', tokens) }} end) > 0 as has_common_token,
    min(missing_code) as lowest_missing_code
from cells
group by attribute
