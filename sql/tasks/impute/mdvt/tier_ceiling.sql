-- The highest score that a value of this standing or a later one can have. No row if none is left.
select ceiling from {{ choices }} as choices where standing = {{ standing }}
