-- One row per cover and pattern of its features' codes, with the number of rows that have it.
-- An aggregate for each cover is several times faster than one over them all.
{% from 'tasks/impute/ensemble/features.sql' import feature_code %}
{% for cover in covers %}
select
    {{ first + loop.index0 }} as cover,
{% for feature, offset in cover.items() %}
    ({{ feature_code(feature, 'greatest(%s, 0)' % names[feature.column]) }} << {{ offset }}) {{ '|' if not loop.last else 'as pattern,' }}
{% endfor %}
    count(*) as weight
from {{ coded }} as coded
group by 2
{{ 'union all' if not loop.last }}
{% endfor %}
