{{ joins_as_written() }}
-- One row per hole of one column and candidate value: the prior, plus the evidence of every
-- granule that the row falls in. A row that lacks one of a link's features is in none of its granules.
-- `candidate` packs the row and the code in one number, which is faster to group by.
{% from 'tasks/impute/ensemble/features.sql' import feature_code %}
with probes as (
{% set probes = [] %}
{% for link in predictor.links %}
    {% set probe %}{% for feature in link.chain %}{{ feature_code(feature, 'v' ~ feature.column) }} * {{ 2 ** link.offsets[loop.index0] * most_links }} + {% endfor %}{{ loop.index0 }}{% endset %}
    {% set _ = probes.append(probe) %}
{% endfor %}
    select row_id * {{ span }} as hole, {{ unnest(array(probes)) }} as probe
    from {{ codes }} as codes
    where hole{{ predictor.target.column }}
),

summed as (
    select hole + code as candidate, cast({{ 'max' if predictor.is_broad else 'sum' }}(evidence) as bigint) as evidence
    from probes
    inner join (select * from {{ evidence }} where target = {{ predictor.target.column }}) as evidence
        on evidence.probe = probes.probe
    group by 1
)

select
    {{ div('candidate', span) }} as row_id,
    cast(candidate & {{ span - 1 }} as int) as code,
    {{ 'evidence' if predictor.is_broad else 'prior + evidence' }} as score,
    place
from summed
left join (select * from {{ priors }} where target = {{ predictor.target.column }}) as priors
    on priors.code = (candidate & {{ span - 1 }})
