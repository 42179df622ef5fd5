select *, profile as granule from {{ profiles }} as profiles
