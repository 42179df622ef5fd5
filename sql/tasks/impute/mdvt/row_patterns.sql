-- The patterns of the rows that miss an attribute, or of those of them in `among`.
-- Pattern -1 is one that every row has.
{% set patterns = ['-1'] %}
{% for group, first in groups %}
    {% set terms = [first] %}
    {% for digit in group %}{% set _ = terms.append('cast(c%d as int) * %d' % (digit.field.attribute, digit.stride)) %}{% endfor %}
    {% set _ = patterns.append(terms | join(' + ')) %}
{% endfor %}
select row_id, unnest([{{ patterns | join(', ') }}]) as pattern
from {{ coded }} as coded
where c{{ attribute }} = 0
{% if among %}
    and row_id in (select row_id from {{ among }} as among)
{% endif %}
