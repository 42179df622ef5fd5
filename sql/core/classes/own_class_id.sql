-- Under any relation but the equivalence, each profile has a class of its own.
select *, profile as class_id from {{ profiles }} as profiles
