"""Loading a folder, a zip or an account's export into the library."""
