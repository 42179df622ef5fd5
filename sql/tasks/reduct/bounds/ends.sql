-- The emptiest profiles, which may set the first term of Eq. 20, and the fullest, for the second.
(select profile from {{ floors }} as floors order by log_floor, profile limit {{ count }})
union
(select profile from {{ floors }} as floors order by log_floor desc, profile limit {{ count }})
