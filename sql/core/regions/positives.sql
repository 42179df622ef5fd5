-- Eq. 24: the profiles in some concept's lower approximation.
select {{ 'distinct' if may_overlap }} profile, weight from {{ approximations }} as approximations where in_lower
