-- Each row as a JSON object, from the columns s0, s1, ...
-- DuckDB writes NaN and Infinity as bare words, which JSON lacks. A line that may have one is
-- split into its strings and the rest, so that NaN becomes null and an infinity becomes a string.
{% set pieces = '"(?:[^"\\\\]|\\\\.)*"|-?Infinity|NaN|[^"IN-]+|.' %}
with objects as (
    select cast(json_object(
{% for name in names %}
        {{ name | literal }}, s{{ loop.index0 }}{{ ',' if not loop.last }}
{% endfor %}
    ) as string) as line
    from {{ rows }}
)

select
    case
        when not contains(line, 'NaN') and not contains(line, 'Infinity') then line
        else array_to_string(list_transform(
            regexp_extract_all(line, {{ pieces | literal }}),
            lambda piece: case
                when piece = 'NaN' then 'null'
                when piece in ('Infinity', '-Infinity') then '"' || piece || '"'
                else piece
            end
        ), '')
    end as line
from objects
