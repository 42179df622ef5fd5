-- Each profile paired with itself.
select profile as x, profile as y from {{ profiles }} as profiles
