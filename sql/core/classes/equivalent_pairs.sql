select x.profile as x, y.profile as y
from {{ granules }} as x
inner join {{ granules }} as y on y.granule = x.granule
