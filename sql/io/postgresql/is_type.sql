-- Whether some text names a type of this database, and is nothing else: no comment, for one.
select case
    when {{ name | literal }} ~ '^("[^"]*"|[\w .]|\([\d,-]+\)|\[\])+$'
        then to_regtype({{ name | literal }}) is not null
end
