-- About how many nodes each level of the tree of patterns would have. Paths come in order, so a node
-- starts wherever a profile's prefix is not that of the one before. Every 16th profile is asked.
select {% for shift in shifts %}16 * count(*) filter (this.path >> {{ shift }} != earlier.path >> {{ shift }}){{ ', ' if not loop.last }}{% endfor %}

from (select profile >> 4 as place, path from {{ profiles }} where profile & 15 = 1) as this
inner join (select profile >> 4 as place, path from {{ profiles }} where profile & 15 = 0) as earlier using (place)
