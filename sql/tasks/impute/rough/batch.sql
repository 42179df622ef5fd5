-- The changed profiles in a range of places.
select profile from {{ changed }} as changed where place between {{ places.start }} and {{ places.stop - 1 }}
