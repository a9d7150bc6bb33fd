"""Lists and tables of songs, and dragging songs between them."""
