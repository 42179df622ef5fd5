-- Rows about profiles, each as one cell beside the words that routed.sql reads.
select profiles.profile{% for word in range(words | length) %}, v{{ word }}{% endfor %}, sent
from {{ rowset }} as sent
inner join {{ profiles }} as profiles on profiles.profile = sent.profile
