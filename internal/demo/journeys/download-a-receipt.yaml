name: Download a receipt
steps:
  - skill: Sign in
  - Click "Add to cart" in the "Oak stool" card
  - Go to /checkout
  - Click "Place order"
  - I should see "Enter a delivery address"
  - Enter "8 Harbour Road" in the Address field
  - Select "Canada" from the Country dropdown
  - Click the "Express" radio button
  - Click "Place order"
  - The total should be "$84.00"
  - Click the "Orders" link
  - Click "Download receipt" in the "Oak stool" row
  - A file named "receipt-1042.txt" is downloaded
  - The downloaded file should contain "$84.00"
