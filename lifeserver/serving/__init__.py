"""`lifeserver serve`: Daphne, and what it lacks."""
