-- One row per grouping set and pattern of its features' codes, with the number of rows that have it.
-- An aggregate for each set is several times faster than one over them all.
{% from 'tasks/impute/ensemble/features.sql' import feature_code %}
{% for grouping_set in grouping_sets %}
select
    {{ first + loop.index0 }} as grouping_set,
{% for feature, offset in grouping_set.items() %}
    ({{ feature_code(feature, 'greatest(%s, 0)' % names[feature.column]) }} << {{ offset }}) {{ '|' if not loop.last else 'as pattern,' }}
{% endfor %}
    count(*) as weight
from {{ coded }} as coded
group by 2
{{ 'union all' if not loop.last }}
{% endfor %}
