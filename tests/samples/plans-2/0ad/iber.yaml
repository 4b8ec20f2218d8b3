# Iberian melee infantry are swordsmen, who cost metal.
id: iber
layer: true
gather: {food: 41%, wood: 46%, stone: 1%, metal: 12%}
