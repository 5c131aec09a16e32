name: Buy a backpack
app: Shop
description: Choose among equal labels, check the amount and confirm a dialog. The order empties the cart.
tags: [demo, dialogs]

steps:
  - launch: Shop
  - tap: { text: Add, right_of: Canvas Backpack }
  - tap: { text: Add, right_of: Desk Lamp }
  - tap: Cart
  - wait_for: $80.50
  - tap: { text: Remove, index: 1 }
  - tap: Checkout
  - assert_visible: Pay $48.00
  - tap: Place Order
  - wait_for: Thank you
  - screenshot: receipt
  - home
