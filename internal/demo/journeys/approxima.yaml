name: Northlight
variables:
  EMAIL: robin@example.com
  PASSWORD: warm-light-42
  COUPON: WELCOME20
