name: Change the cart
start: /
steps:
  - Click "Add to cart" in the "Stoneware mug" card
  - Click "Add to cart" in the "Glass vase" card
  - Click the "Cart" link
  - Enter "3" in the Quantity field in the "Stoneware mug" row
  - Click "Update" in the "Stoneware mug" row
  - The Amount column of the "Stoneware mug" row should be "$42.00"
  - Click "Remove" in the "Glass vase" row
  - Accept the confirmation dialog
  - I should not see "Glass vase"
  - The total should be "$42.00"
