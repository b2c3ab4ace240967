name: Use a coupon
start: /products/lounge-chair
steps:
  - Click "Add to cart"
  - A toast saying "Lounge chair added to your cart" appears
  - Click the "Cart" link
  - Enter "FREE100" in the Coupon field and press Enter
  - I should see "That code is not valid"
  - Enter $COUPON in the Coupon field
  - Click "Apply"
  - The total should be "$256.00"
