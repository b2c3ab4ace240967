# Journeys on one credential share its session, and the shop keeps the cart there, so this one only reads.
name: View an order
credential: customer
start: /orders
steps:
  - I should see "Order history"
  - Go to /orders/1041
expect: I should see "12 Alder Lane"
