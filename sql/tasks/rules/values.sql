-- A rule model's labels, in the form of table/values.sql.
select attribute, code, label, cast(null as double) as number, {{ 'lower(label)' if ignore_case else 'label' }} as word
from {{ labels }} as labels
