terrain: {height: 60}
features:
  pine: {asset: pine, chance: 5%}
