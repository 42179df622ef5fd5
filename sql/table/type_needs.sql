-- One row per column of text that may hold numbers or times: what a type needs to hold them all.
{% from 'macros/parse.sql' import excess_digits, fraction_digits, magnitude, missing_magnitude %}
{% macro significant(text) %}{{ without(without(text, '[eE].*|[^0-9]'), '^0+|0+$') }}{% endmacro %}
with known as (
{% if counted %}
    select attribute, label, number from {{ spread.rowset }} as counted
    where attribute in ({{ counted | join(', ') }})
{% endif %}
{% for column, tokens in scanned %}
    {% set cell = 's' ~ column.index %}
    {{ 'union all' if counted or not loop.first }}
    select {{ column.index }} as attribute, {{ trimmed(cell) }} as label, number
    from (
        select {{ cell }}, {{ magnitude(column) }} as number
        from (
            {# Short integers of one length all need the same, so a column of ids leaves few to parse. #}
            select distinct case
                when {{ (column.kind == 'number') | literal }} and length({{ cell }}) <= 15
                    and cast(try_cast({{ cell }} as bigint) as string) = {{ cell }}
                then repeat('1', length({{ cell }}))
                else {{ cell }}
            end as {{ cell }}
            from {{ source }} as source
        ) as cells
    ) as parsed
    where coalesce({{ missing_magnitude(column, 'number', tokens, 1) }}, 1) = 1
{% endfor %}
),

spelt as (
    select
        *,
        attribute in ({{ times | join(', ') or '-1' }}) as is_time,
        abs(number) < cast('inf' as double) as is_finite,
        -- Not so $12 or 1,5.
        coalesce(try_cast(label as double) = number, false) as is_plain,
        instr(label, 'e') + instr(label, 'E') > 0 as has_exponent,
        instr(label, '.') as point
    from known
),

needs as (
    select
        *,
        is_finite and number = round(number) and not (is_plain and (point > 0 or has_exponent)) as is_whole,
        case
            when is_time or (length(label) <= 15 and not has_exponent) then true
            when cast(number as string) = label or {{ excess_digits('label', 'number') }} = '' then true
            when {{ significant('label') }} = {{ significant('cast(number as string)') }} then true
            -- NumPy writes doubles with an exponent and 19 digits.
            else has_exponent and is_finite and number != 0 and length({{ significant('label') }}) <= 19
        end as fits_double,
        case when is_plain and is_finite and not has_exponent then
            case when point > 0 then point - 1 else length(label) end
        end as digits,
        case when is_time then {{ fraction_digits('label') }} end as fraction,
        case when is_time then {{ matches('label', '.*:[0-9.]+(Z| UTC|[+-][0-9:]+)') }} end as has_zone
    from spelt
)

select
    attribute,
    count(number) = count(*) as are_read,
    max(abs(number)) as largest,
    bool_and(is_whole) as are_whole,
    bool_and(fits_double) as fit_double,
    -- Before the point and after it. The first is null unless a decimal can be cast from every label.
    case when count(digits) = count(*) then max(digits) end as digits,
    max(case when point > 0 then length(label) - point else 0 end) as decimals,
    bool_or(is_time and instr(label, ':') > 0) as have_clock,
    bool_or(has_zone) as any_zoned,
    bool_and(has_zone) as all_zoned,
    -- A timestamp has microseconds, and a double counts them exactly up to 2^53.
    bool_and(fraction = '' or (length(fraction) <= 6 and abs(number) < 9007199254740992)) as fit_timestamp
from needs
group by attribute
