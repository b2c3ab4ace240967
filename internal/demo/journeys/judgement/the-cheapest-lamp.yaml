# These steps need judgement. A model did them once, and the lock file beside this one replays them.
name: Pick the cheapest lamp
start: /
steps:
  - Show the lighting, dearest first, and make sure it really is sorted by price
  - Add the cheapest of them to the cart
  - Go to the cart, raise the quantity by one and verify that the total rose by the price
