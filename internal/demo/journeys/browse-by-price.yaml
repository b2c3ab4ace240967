name: Browse by price
start: /
steps:
  - Click the "Lighting" link
  - I should see "3 products"
  - I should not see "Oak stool"
  - 'Select "Price: high to low" from the "Sort by" dropdown'
  - The first card should contain "Floor lamp"
  - Click the "Floor lamp" link
  - I should see "$129.00"
