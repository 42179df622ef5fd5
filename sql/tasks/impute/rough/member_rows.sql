-- Each row's profile.
select row_id, profile from {{ members }} as members
