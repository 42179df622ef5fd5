-- One row per cover and pattern of its features' codes, with the number of rows that have it.
{% from 'ensemble/features.sql' import feature_code %}
with keys as (
{% set keys = [] %}
{% for cover in covers %}
    {% set key %}{% for feature, offset in cover.items() %}{{ feature_code(feature) }} * {{ 2 ** offset * span }} + {% endfor %}{{ loop.index0 }}{% endset %}
    {% set _ = keys.append(key) %}
{% endfor %}
    select {{ unnest(array(keys)) }} as packed from {{ codes }} as codes
)

select
    cast({{ first }} + packed % {{ span }} as int) as cover,
    {{ div('packed', span) }} as pattern,
    count(*) as weight
from keys
group by packed
