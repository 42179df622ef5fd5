{# The middle of ../expression.sql. Every factor is a power of two and every vote a whole number,
   so floating point gives the same sums as complete_votes.sql and partial_votes.sql. #}
{% from 'tasks/rules/total.sql' import total %}
        /* Partial matches count only if no rule matches in full. */
        select
{% for place in places %}
            case when complete_{{ places | join(' + complete_') }} > 0 then complete_{{ place }} else partial_{{ place }} end as score_{{ place }}{{ ',' if not loop.last }}
{% endfor %}
        from (
            select
{% for concept in model.by_size %}
    {% set complete, partial = [], [] %}
    {% for rule, factors in rules if rule.concept == concept %}
        {% set product = factors | join(' * ') %}
        {% set _ = complete.append('case when %s = 1 then %de0 else 0 end' % (product, rule.vote)) %}
        {% set _ = partial.append('case when 1 in (%s) then floor(%de0 * %s) else 0 end' % (factors | join(', '), rule.vote, product)) %}
    {% endfor %}
                {{ total(complete) }} as complete_{{ loop.index }},
                {{ total(partial) }} as partial_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
            from (
{% include 'tasks/rules/factors.sql' %}

            ) as factors
        ) as sums
