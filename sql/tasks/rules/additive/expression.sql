{# The middle of ../expression.sql. The weights are whole numbers, so the sums are exact. #}
{% from 'tasks/rules/total.sql' import total %}
        /* Each decision's prior, plus the weights of the rules that the row meets. */
        select
{% for concept in model.by_size %}
    {% set terms = ['%de0' % model.prior[concept - 1]] %}
    {% for rule, factors in rules %}
        {% set _ = terms.append('%de0 * %s' % (rule.weights[concept - 1], factors | join(' * '))) %}
    {% endfor %}
            {{ total(terms) }} as score_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
        from (
{% include 'tasks/rules/factors.sql' %}

        ) as factors
