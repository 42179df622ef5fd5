-- One row per row: met1, ... is 1 for each rule that it matches. A concept's score is its prior
-- plus those rules' weights, and its odds are relative to the best concept's.
{% from 'tasks/rules/conditions.sql' import meets_each %}
{% set concepts = rule_set.sizes | list %}
with matched as (
    select
        row_id
{% for rule in rule_set.rules %}
        , cast({{ meets_each(rule.conditions, columns) }} as bigint) as met{{ loop.index }}
{% endfor %}
    from {{ coded }} as coded
),

scored as (
    select
        *
{% for concept in concepts %}
        , {{ rule_set.prior[concept - 1] }}
        {%- for rule in rule_set.rules %} + {{ rule.weights[concept - 1] }} * met{{ loop.index }}{% endfor %} as score{{ concept }}
{% endfor %}
    from matched
),

ranked as (
    select *, greatest(score{{ concepts | join(', score') }}) as best_score from scored
),

odds as (
    select
        *
{% for concept in concepts %}
        , exp((score{{ concept }} - best_score) / {{ unit | literal }}) as odds{{ concept }}
{% endfor %}
    from ranked
)

select *, odds{{ concepts | join(' + odds') }} as all_odds from odds
