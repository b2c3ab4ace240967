name: Buy a lamp
start: /
steps:
  - Enter "lamp" in the Search field and press Enter
  - Click "Add to cart" in the "Desk lamp" card
  - Click the "Cart" link
  - The total should be "$48.00"
  - Click "Check out"
  - Enter "Robin Vale" in the "Full name" field
  - Enter $EMAIL in the Email field
  - Enter "12 Alder Lane" in the Address field
  - Click "Place order"
  - I should see "Thank you for your order"
