"""What every app uses: the one error type, the API's plumbing, and people's text."""
