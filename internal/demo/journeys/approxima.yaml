name: Northlight
variables:
  EMAIL: robin@example.com
  PASSWORD: warm-light-42
  COUPON: WELCOME20
credentials:
  customer:
    login: /sign-in
    username: $EMAIL
    password: $PASSWORD
