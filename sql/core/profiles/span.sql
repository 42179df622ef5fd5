-- The profiles whose numbers lie in some ranges.
select * from {{ profiles }} as profiles
where {% for span in spans %}{{ ' or ' if not loop.first }}profile between {{ span.start }} and {{ span.stop - 1 }}{% endfor %}
