# It rushes with soldier, on 9 workers.
# It scores 0.50 (0.09-0.91) against easy, over 2 games that the search never saw.
id: probed
name: Probed
think: 1

workers: 9
gather: {ore: 81%, wood: 19%}  # in proportion to the work that pays for this plan
rebalance: 270      # workers leave an item that piles up
supplyMargin: 2     # about what it uses while one house goes up
house: house        # the cheapest supply

build:
  - {type: barracks, keep: 2}  # trains soldier

army:
  - {unit: soldier, weight: 1}  # the best for its price; beats knight at equal cost
saveUp: true

defend: true
strikes:
  - {size: 5}
  - {size: 1, when: attacking >= 2}  # reinforcements
waves: [{at: 15:40, size: 5}]  # in case it never has that many
every: 120
growth: 0
assemble: 15        # seconds to wait for stragglers
retarget: 40        # it moves on after this long without progress
