name: Sign in and out
start: /sign-in
steps:
  - Enter $EMAIL in the Email field
  - Enter "not-my-password" in the Password field and press Enter
  - I should see "Wrong email or password"
  - skill: Sign in
  - Click "Sign out"
  - I should not see "Hello, Robin"
expect: The "Sign in" link is visible
