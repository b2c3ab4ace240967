# The journeys of the benchmark. Each runs in two forms: as its steps, which are literal, and as its tasks, which need
# a model and are replayed from a recording. Every action's result is checked, so every breakage is one that the
# journey's words forbid. course.go explains the keys.

- name: buy
  site: shop
  tasks:
    - say: Look for a lamp
      steps:
        - {do: Enter "lamp" in the Search field, on: '[name=q]:not([type=hidden])', line: field "Search", fill: lamp}
        - {do: Press Enter, press: Enter}
        - {do: I should see "2 products", on: .filters p, shows: 2 products, line: '"2 products"'}
    - say: Put the desk lamp in the cart
      steps:
        - {do: Click "Add to cart" in the "Desk lamp" card, on: '[value=desk-lamp] ~ button, button:has(~ [value=desk-lamp])', row: Desk lamp, line: '"Desk lamp" … button "Add to cart"'}
        - {do: I should see "Desk lamp added to your cart", on: '[data-toast]', shows: Desk lamp added to your cart}
    - say: Find out what the cart comes to
      steps:
        - {do: Click the "Cart" link, on: 'a[href="/cart"]', line: link "Cart"}
        - {do: The total should be "$48.00", on: 'dl:has(+ a) dd:last-of-type', shows: $48.00, whole: true, line: '"Total" … "$48.00"'}

- name: order
  site: shop
  start: /products/oak-stool
  tasks:
    - say: Take this stool
      steps:
        - {do: Click "Add to cart", on: '[data-add] button', line: button "Add to cart"}
        - {do: A toast saying "Oak stool added to your cart" appears, on: '[data-toast]', shows: Oak stool added to your cart}
    - say: Have it sent to Robin in Canada by the fast service
      steps:
        - {do: Go to /checkout, open: /checkout}
        - {do: Enter "Robin Vale" in the "Full name" field, on: '[name=name]', line: field "Full name", fill: Robin Vale}
        - {do: Enter "robin@example.com" in the Email field, on: '[name=email]', line: field "Email", fill: robin@example.com}
        - {do: Enter "8 Harbour Road" in the Address field, on: '[name=address]', line: field "Address", fill: 8 Harbour Road}
        - {do: Select "Canada" from the Country dropdown, on: '[name=country]', line: dropdown "Country", select: Canada}
        - {do: Select the "Express" radio button, on: '[value=express]', line: radio "Express", tick: true}
        - {do: Click "Place order", on: '[action="/checkout"] :is(button, [type=submit])', line: button "Place order"}
        - {do: I should see "Thank you for your order", on: h1, shows: Thank you for your order, line: heading "Thank you}
        - {do: 'I should see "8 Harbour Road, Canada"', on: .done > p, shows: '8 Harbour Road, Canada'}
        - {do: The total should be "$84.00", on: .done dd:last-of-type, shows: $84.00, whole: true, line: '"Total" … "$84.00"'}

- name: cart
  site: shop
  start: /?category=Decor
  tasks:
    - say: Take a mug
      steps:
        - {do: Click "Add to cart" in the "Stoneware mug" card, on: '[data-add]:has([value=stoneware-mug]) button', row: Stoneware mug, line: '"Stoneware mug" … button "Add to cart"'}
        - {do: I should see "Stoneware mug added to your cart", on: '[data-toast]', shows: Stoneware mug added to your cart}
    - say: Take a vase too, and look at the cart
      steps:
        - {do: Click "Add to cart" in the "Glass vase" card, on: '[data-add]:has([value=glass-vase]) button', row: Glass vase, line: '"Glass vase" … button "Add to cart"'}
        - {do: Click Cart, on: 'a[href="/cart"]', line: link "Cart"}
        - {do: The subtotal should be "$46.00", on: 'dd:first-of-type', shows: $46.00, whole: true, line: '"Subtotal" … "$46.00"'}
    - say: Make it three mugs
      steps:
        - {do: Enter "3" in the Quantity field in the "Stoneware mug" row, on: 'form:has([value=stoneware-mug]) [name=quantity]', row: Stoneware mug, line: '"Stoneware mug" … field "Quantity"', fill: '3'}
        - {do: Click "Update" in the "Stoneware mug" row, on: '[action$=quantity]:has([value=stoneware-mug]) :is(button, [type=submit])', row: Stoneware mug, line: '"Stoneware mug" … button "Update"'}
        - {do: The Amount column of the "Stoneware mug" row should be "$42.00", on: td, row: Stoneware mug, shows: $42.00, whole: true, line: '"$42.00"'}
    - say: Think better of the vase
      steps:
        - {do: Click "Remove" in the "Glass vase" row, on: '[action$=remove]:has([value=glass-vase]) :is(button, [type=submit])', row: Glass vase, line: '"Glass vase" … button "Remove"'}
        - {do: Accept the confirmation dialog, accept: true}
        - {do: I should see "Item removed", on: '[data-toast]', shows: Item removed}
        - {do: I should not see "Glass vase", on: 'main:has(tbody > :only-child)', lacks: Glass vase}

- name: coupon
  site: shop
  start: /products/lounge-chair
  tasks:
    - say: Take the chair to the cart
      steps:
        - {do: Click "Add to cart", on: '[data-add] button', line: button "Add to cart"}
        - {do: Click the "Cart" link, on: 'a[href="/cart"]', line: link "Cart"}
        - {do: I should see "Summary", on: h2, shows: Summary, line: heading "Summary"}
        - {do: The Price column of the "Lounge chair" row should be "$320.00", on: 'td:nth-child(2)', row: Lounge chair, shows: $320.00, whole: true, line: '"Lounge chair" … "$320.00"'}
    - say: Try a code that does not exist
      steps:
        - {do: Enter "FREE100" in the Coupon field, on: '[name=code]', line: field "Coupon", fill: FREE100}
        - {do: Click "Apply", on: '[action$=coupon] :is(button, [type=submit])', line: button "Apply"}
        - {do: I should see "That code is not valid", on: '[role=alert]', shows: That code is not valid, line: message "That code}
    - say: Use the welcome code
      steps:
        - {do: Enter "WELCOME20" in the Coupon field, on: '[name=code]', line: field "Coupon", fill: WELCOME20}
        - {do: Click "Apply", on: '[action$=coupon] :is(button, [type=submit])', line: button "Apply"}
        - {do: I should see "Coupon applied", on: '[data-toast]', shows: Coupon applied}
        - {do: The total should be "$256.00", on: 'dd:last-of-type', shows: $256.00, whole: true, line: '"Total" … "$256.00"'}

- name: account
  site: shop
  start: /sign-in
  tasks:
    - say: Log in as Robin
      steps:
        - {do: Enter "robin@example.com" in the Email field, on: '[name=email]', line: field "Email", fill: robin@example.com}
        - {do: Enter $PASSWORD in the Password field, on: '[name=password]', line: field "Password", fill: $PASSWORD}
        - {do: Click the "Sign in" button, on: '[action="/sign-in"] :is(button, [type=submit])', line: button "Sign in"}
        - {do: 'I should see "Hello, Robin"', on: nav .muted, shows: 'Hello, Robin', line: '"Hello, Robin"'}
    - say: Find out how the earlier order went
      steps:
        - {do: Click the "Orders" link, on: 'a[href="/orders"]', line: link "Orders"}
        - {do: The Status column of the "Wall clock" row should be "Delivered", on: .status, row: Wall clock, shows: Delivered, whole: true, line: '"Delivered"'}
    - say: End the session
      steps:
        - {do: Click "Sign out", on: '[action="/sign-out"] button', line: button "Sign out"}
        - {do: I should see "You have signed out", on: '[data-toast]', shows: You have signed out}
        - {do: 'I should not see "Hello, Robin"', on: 'nav:has([href="/sign-in"])', lacks: 'Hello, Robin'}

- name: browse
  site: shop
  tasks:
    - say: Narrow the shop to lighting
      steps:
        - {do: Click the "Lighting" link, on: ':is(.filters, .nl-segments) a[href$=Lighting]', line: link "Lighting"}
        - {do: I should see "3 products", on: .filters p, shows: 3 products}
        - {do: I should not see "Oak stool", on: 'main:has([href$=Lighting][aria-current])', lacks: Oak stool}
    - say: Look closer at the tall lamp
      steps:
        - {do: Click the "Floor lamp" link, on: 'a[href$=floor-lamp]', line: link "Floor lamp"}
        - {do: I should see "In stock", on: .product p.muted, shows: In stock}
        - {do: I should see "$129.00", on: .product .price, shows: $129.00, line: '"$129.00"'}

- name: rows
  site: target-rows
  tasks:
    - say: Get rid of Ann's order
      steps:
        - {do: Click Delete in the row for Ann Berg, on: '[data-did="delete 12"]', row: Ann Berg, line: '"Ann Berg" … button "Delete"'}
        - {do: I should see "Saved delete 12", on: '[role=log] p', shows: Saved delete 12}
    - say: Bounce the live server
      steps:
        - {do: Click Restart in the "production" row, on: '[data-did="restart production"]', row: production, line: '"production" … button "Restart"'}
        - {do: I should see "Saved restart production", on: '[role=log] p', shows: Saved restart production}

- name: cards
  site: target-cards
  tasks:
    - say: Buy the plain kettle
      steps:
        - {do: Click "Add to cart" on the "Kettle" card, on: '[data-name=Kettle]', row: Kettle, line: 'heading "Kettle" … link "Add to cart"'}
        - {do: I should see "Saved Kettle", on: '[role=log] p', shows: Saved Kettle}
    - say: Buy the pot as well
      steps:
        - {do: Click Add to cart in the Teapot card, on: '[data-name=Teapot]', row: Teapot, line: 'heading "Teapot" … link "Add to cart"'}
        - {do: I should see "Saved Teapot", on: '[role=log] p', shows: Saved Teapot}

- name: labels
  site: target-labels
  tasks:
    - say: Describe the cook from Oslo
      steps:
        - {do: Type "a@x.test" into Email, on: '[name=email]', line: field "Email, fill: a@x.test}
        - {do: Type "Acme" into the Company field, on: '[name=company]', line: field "Company", fill: Acme}
        - {do: Type "Oslo" into Town, on: '[name=town]', line: field "Town", fill: Oslo}
        - {do: Type "Ro" into Nickname, on: '[name=nickname]', line: field "Nickname", fill: Ro}
        - {do: Click Save, on: button, line: button "Save"}
        - {do: I should see "Saved email=a@x.test", on: '[role=log] p', shows: Saved email=a@x.test}
        - {do: I should see "Saved company=Acme", shows: Saved company=Acme}
        - {do: I should see "Saved town=Oslo", shows: Saved town=Oslo}
        - {do: I should see "Saved nickname=Ro", shows: Saved nickname=Ro}

- name: sections
  site: target-sections
  tasks:
    - say: Bill it to Lima and refresh the security settings
      steps:
        - {do: Type "Lima" into City in the Billing address section, on: '[name=billing]', row: Billing address, line: '"Billing address" … field "City"', fill: Lima}
        - {do: Click Update in the Security section, on: '[data-did=security]', line: '"Security" … button "Update"'}
        - {do: I should see "Saved billing=Lima", shows: Saved billing=Lima}
        - {do: I should see "Saved security", on: '[role=log] p', shows: Saved security}
    - say: Ask for help at the bottom of the page
      steps:
        - {do: Click Help in the footer, on: footer a, line: 'footer … link "Help"'}
        - {do: I should see "Saved footer help", on: '[role=log] p', shows: Saved footer help}

- name: dialogs
  site: target-dialogs
  tasks:
    - say: Call the project Ops
      steps:
        - {do: Click Rename, on: '#rename', line: button "Rename"}
        - {do: Type "Ops" into Name in the dialog, on: dialog input, line: field "Name", fill: Ops}
        - {do: Click Rename in the dialog, on: '#done', line: 'field "Name" … button "Rename"'}
        - {do: I should see "Saved renamed Ops", on: '[role=log] p', shows: Saved renamed Ops}
    - say: Get rid of the project
      steps:
        - {do: Click Delete, on: '#open', line: button "Delete"}
        - {do: Click Delete in the confirmation dialog, on: '#sure', line: 'button "Cancel" … button "Delete"'}
        - {do: I should see "Saved open", shows: Saved open}
        - {do: I should see "Saved deleted", on: '[role=log] p', shows: Saved deleted}

- name: boxes
  site: action-check
  tasks:
    - say: Ask for the news, also on paper
      steps:
        - {do: Check Newsletter, on: '#news', line: checkbox "Newsletter", tick: true}
        - {do: Tick Post, on: '#post', line: checkbox "Post", tick: true}
        - {do: I should see "Saved news=true", on: '[role=log] p', shows: Saved news=true}
        - {do: I should see "Saved post=true", shows: Saved post=true}
    - say: Do without insurance
      steps:
        - {do: Select "No" for Insurance, on: '#cover-no', row: Insurance, line: '"Insurance" … radio "No"', tick: true}
        - {do: I should see "Saved cover-no=true", on: '[role=log] p', shows: Saved cover-no=true}

- name: options
  site: action-select-native
  tasks:
    - say: Have it go to Guinea
      steps:
        - {do: Select "Guinea" from the Country dropdown, on: '#country', line: dropdown "Country", select: Guinea}
        - {do: I should see "Saved gn", on: '[role=log] p', shows: Saved gn}

- name: menus
  site: action-select-custom
  tasks:
    - say: Let them edit
      steps:
        - {do: Select "Editor" from the Role dropdown, on: '#mui', also: '[role=option]', line: dropdown "Role, select: Editor}
        - {do: I should see "Saved Editor", on: '[role=log] p', shows: Saved Editor}

- name: names
  site: target-role-and-name
  tasks:
    - say: Join the list
      steps:
        - {do: Click Subscribe, on: '#subscribe', line: button "Subscribe"}
        - {do: I should see "Saved subscribe", on: '[role=log] p', shows: Saved subscribe}
    - say: Get the data out
      steps:
        - {do: Click the Export button, on: '#button', line: button "}
        - {do: I should see "Saved button", shows: Saved button}

- name: search
  site: action-debounce
  tasks:
    - say: Find the plum and take it
      steps:
        - {do: Type "Plum" into Search, on: input, line: field "Search", fill: Plum}
        - {do: I should not see "Pear", lacks: Pear}
        - {do: Click Pick in the "Plum" item, on: '[value=Plum]', row: Plum, line: 'Plum … button "Pick"'}
        - {do: I should see "Saved Plum", on: '[role=log] p', shows: Saved Plum}

- name: values
  site: check-labelled-values
  tasks:
    - say: Make sure that the order's figures are right
      steps:
        - {do: The status is "Awaiting payment", on: dd, shows: Awaiting payment, whole: true, line: '"Awaiting payment"'}
        - {do: The total should be $22.50, on: td, shows: $22.50, whole: true, line: '"$22.50"'}
        - {do: The shipping should be $4.50, on: td, shows: $4.50, whole: true, line: '"$4.50"'}
        - {do: Signups should be 37, on: div > div > div, shows: '37', whole: true, line: '"37"'}

- name: toast
  site: settle-toasts
  tasks:
    - say: Keep the document
      steps:
        - {do: Click Save, on: '#save', line: button "Save"}
        - {do: I should see "Changes stored", on: '#host p', shows: Changes stored, brief: true}

- name: tasks
  site: settle-rollback
  start: /?works
  tasks:
    - say: Note the cat's dinner
      steps:
        - {do: Click Add, on: '#add', line: button "Add"}
        - {do: The list contains "Feed cat", on: li, shows: Feed cat, line: '"Feed cat"'}
    - say: Show some love
      steps:
        - {do: Click Like, on: '#like', line: button "Like"}
        - {do: Likes should be 5, on: '#likes', shows: '5', line: '"Likes: 5"'}
