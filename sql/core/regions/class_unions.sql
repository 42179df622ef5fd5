-- Subset and concept approximations are unions of classes: where x is in a singleton approximation,
-- all of R(x) is in these. This gives the members y of R(x) or, without `pairs`, x itself.
select {{ 'y' if pairs else 'profile' }} as profile, concept, bool_or(in_lower) as in_lower
from {{ singleton }} as singleton
{% if pairs %}
inner join {{ pairs }} as pairs on x = profile
{% endif %}
{{ 'where decision = concept' if own_concept_only }}
group by {{ 'y' if pairs else 'profile' }}, concept
