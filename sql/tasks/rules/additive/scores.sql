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

listed as (
    select *, [1e0{% for _ in rule_set.rules %}, met{{ loop.index }}{% endfor %}] as terms from matched
),

-- Written out, the sums would take a buffer for every rule and concept. The weights are whole
-- numbers, so doubles add them exactly.
scored as (
    select
        *
{% for concept in concepts %}
        , list_dot_product(terms, [{{ rule_set.prior[concept - 1] }}e0
        {%- for rule in rule_set.rules %}, {{ rule.weights[concept - 1] }}e0{% endfor %}]) as score{{ concept }}
{% endfor %}
    from listed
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
