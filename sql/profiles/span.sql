select * from {{ profiles }} as profiles where profile between {{ span.start }} and {{ span.stop - 1 }}
