"""Django looks for the app's models here. Each kind of play keeps its own."""
