select coalesce(sum(weight), 0) from {{ profiles }} as profiles
