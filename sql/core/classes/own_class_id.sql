select *, profile as class_id from {{ profiles }} as profiles
