{{ joins_as_written() }}
{{ filters_as_written() }}
-- The tolerant pairs that a crisp relation keeps.
{% from 'macros/differences.sql' import differences %}
{% from 'macros/packed.sql' import with_profiles %}
{% import relation.file as definition %}
select pairs.x, pairs.y
from {{ with_profiles(pairs, profiles) }}
where
{% if relation.by_attribute %}
    {% for word in range(words | length) %}
    {{ 'and ' if not loop.first }}{{ differences(relation, word) }} = 0
    {% endfor %}
{% else %}
    {{ definition.condition(words) }}
{% endif %}
{% if shared_blocks %}

except

{{ definition.outside_blocks(pairs, profiles, places, words, shared_blocks) }}
{% endif %}
