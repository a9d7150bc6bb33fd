"""Small parts that every view is built from. All of them show text as text, never as markup."""
