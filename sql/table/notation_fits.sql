-- One row per column that may hold numbers or times: how many of its distinct cells each notation
-- reads, and examples of cells that are in doubt. All the cells are tried, never a sample.
{% from 'macros/notations.sql' import read_as %}
with read as (
    select
        attribute,
        text,
        coalesce(number, moment) as plain,
        regexp_extract(text, '[$€£¥%]', 0) as unit
{% for notation in ['point', 'comma', 'day-first', 'month-first', 'clock'] %}
        , {{ read_as('text', notation) if notation in notations else 'cast(null as double)' }} as as_{{ notation | replace('-', '_') }}
{% endfor %}
    from {{ spellings }}
    where attribute in ({{ attributes | join(', ') or 'null' }}) and missing_code is null and not not_available
)

select
    attribute,
    count(*) as spellings,
    count(as_point) as point,
    count(as_comma) as comma,
    count(as_day_first) as day_first,
    count(as_month_first) as month_first,
    count(as_clock) as clock,
    min(nullif(unit, '')) as first_unit,
    max(nullif(unit, '')) as last_unit,
    min(text) filter (where as_point != as_comma or as_day_first != as_month_first) as two_ways,
    min(text) filter (where coalesce(plain, as_point, as_comma, as_day_first, as_month_first, as_clock) is null) as unread,
    min(text) filter (where plain is null) as unplain
from read
group by attribute
