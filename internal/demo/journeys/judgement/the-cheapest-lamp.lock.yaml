# Recorded plans, written by `approxima run --lock`. Review and commit this file.
version: 1
steps:
  - step: Show the lighting, dearest first, and make sure it really is sorted by price
    key: 169e1262b4b4
    plan:
      - op: click
        target:
          name: Lighting
          quoted: true
          role: link
          signals:
            role: link
            label: Lighting
            section: Good things for quiet rooms
            rivals:
              - Add to cart
              - All products
              - Cart
              - Decor
              - Desk lamp
              - Floor lamp
              - Furniture
              - Glass vase
              - Lounge chair
              - Northlight
              - Oak stool
              - Pendant light
              - Sign in
              - Stoneware mug
              - Wall clock
        why: Showing the lighting
      - op: select
        target:
          name: Sort by
          quoted: true
          role: dropdown
          signals:
            role: dropdown
            label: Sort by
            marks: [id=sort, name=sort]
            section: Lighting
            rivals: [Search]
        values: ['Price: high to low']
        why: Sorting dearest first
      - op: expect
        target: {role: heading}
        check: {subject: text, compare: contains, value: Lighting}
        witness: true
      - op: expect
        target:
          role: amount
          within: {role: item}
        check: {subject: text, compare: descending, every: true}
        witness: true
  - step: Add the cheapest of them to the cart
    key: d740bce396bd
    plan:
      - op: store
        target:
          role: amount
          within: {name: Desk lamp, quoted: true, role: item}
        values: [PRICE]
        check: {subject: text}
        why: Noting the chosen price
      - op: store
        target:
          role: amount
          within: {role: item}
        values: [PRICES]
        check: {subject: text, every: true}
        why: Noting all lighting prices
      - op: click
        target:
          name: Add to cart
          quoted: true
          role: button
          within: {name: Desk lamp, quoted: true, role: item}
          signals:
            role: button
            label: Add to cart
            section: Lighting
            rivals:
              - All products
              - Cart
              - Decor
              - Desk lamp
              - Floor lamp
              - Furniture
              - Lighting
              - Northlight
              - Pendant light
              - Sign in
        why: Adding the desk lamp, the cheapest of the three
      - op: expect
        check: {subject: text, compare: contains, value: Desk lamp added to your cart}
        witness: true
      - op: expect
        target: {name: Cart badge}
        check: {subject: text, compare: equals, value: "1"}
        witness: true
      - op: expect
        target:
          role: amount
          within: {name: Desk lamp, quoted: true, role: item}
        check: {subject: text, compare: equals, value: min($PRICES), formula: true}
  - step: Go to the cart, raise the quantity by one and verify that the total rose by the price
    key: cd806db0f4b0
    plan:
      - op: click
        target:
          name: Cart
          quoted: true
          role: link
          signals:
            role: link
            label: Cart
            marks: [path=/cart]
            rivals:
              - Add to cart
              - All products
              - Decor
              - Desk lamp
              - Floor lamp
              - Furniture
              - Lighting
              - Northlight
              - Pendant light
              - Sign in
        why: Opening the cart
      - op: store
        target: {name: Total, quoted: true}
        values: [BEFORE]
        check: {subject: text}
        why: Noting the total before
      - op: fill
        target:
          name: Quantity
          quoted: true
          role: field
          within: {name: Desk lamp, quoted: true, role: row}
          signals:
            role: field
            label: Quantity
            marks: [name=quantity]
            section: Your cart
            rivals: [Coupon, Search]
        values: ["2"]
        why: Raising the quantity by one
      - op: click
        target:
          name: Update
          quoted: true
          role: button
          within: {name: Desk lamp, quoted: true, role: row}
          signals:
            role: button
            label: Update
            section: Your cart
            rivals: [Apply, Cart, Check out, Desk lamp, Northlight, Remove, Sign in]
        why: Updating the cart
      - op: expect
        target:
          name: Quantity
          quoted: true
          role: field
          within: {name: Desk lamp, quoted: true, role: row}
        check: {subject: value, compare: equals, value: "2"}
        witness: true
      - op: expect
        target: {name: Total, quoted: true}
        check: {subject: text, compare: equals, value: $BEFORE + $PRICE, formula: true}
        witness: true
