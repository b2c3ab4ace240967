name: Sign in
steps:
  - Go to /sign-in
  - Enter $EMAIL in the Email field
  - Enter $PASSWORD in the Password field
  - Click the "Sign in" button
  - I should see "Hello, Robin"
